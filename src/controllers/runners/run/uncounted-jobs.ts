import { sameName, type JobRoute } from "../../../model/github.js";
import type { UncountedJobs } from "../model/decisions.js";
import { labelsUnknownToWebhook, undeclaredLabels } from "../model/matching.js";
import { QUEUE_METRIC } from "../model/metric-settings.js";
import type { RunnerRules } from "./rules.js";
import { reservationMs, type WebhookServer, type WebhookTarget } from "./webhook-server.js";

type BlindSpot = Pick<UncountedJobs, "cause" | "labels">;

const NO_QUEUE_METRIC: BlindSpot = { cause: "no-queue-metric", labels: [] };

function queueBlindSpot({ pool, spec }: WebhookTarget, rules: RunnerRules, route: JobRoute): BlindSpot | null {
  const checked = rules.check(pool, spec);
  const metrics = "message" in checked ? [] : [checked.metric, checked.fallback];
  const queue = metrics.find((metric) => metric !== null && "type" in metric && metric.type === QUEUE_METRIC);
  if (!queue) return NO_QUEUE_METRIC;
  const { repository, runsOn } = route;
  if (repository !== null && queue.repositories?.every((name) => !sameName(name, repository))) {
    return { cause: "repository-not-listed", labels: [] };
  }
  if (rules.countsJob(pool, runsOn)) return null;
  return { cause: runsOn.length > 0 ? "undeclared-labels" : "no-labels", labels: undeclaredLabels(pool, runsOn) };
}

/** Why neither a metric nor a webhook makes the autoscaler want a runner for such a job; null if one does. */
export function blindSpot(
  autoscaler: WebhookTarget,
  { rules, webhooks }: { rules: RunnerRules; webhooks: WebhookServer },
  route: JobRoute,
): BlindSpot | null {
  if (webhooks.recipient(route) === autoscaler) return null;
  const spot = queueBlindSpot(autoscaler, rules, route);
  if (spot !== NO_QUEUE_METRIC || reservationMs(autoscaler.spec) === null) return spot;
  const labels = labelsUnknownToWebhook(autoscaler.pool, route.runsOn);
  return { cause: labels.length > 0 ? "undeclared-labels" : "webhook-goes-elsewhere", labels };
}
