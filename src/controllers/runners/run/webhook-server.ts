// Upstream: actions-runner-controller/controllers/actions.summerwind.net/horizontal_runner_autoscaler_webhook.go
import { Phase, type Clock } from "../../../engine/clock.js";
import { addTo } from "../../../engine/collections.js";
import type { JobRoute, RunnerScope } from "../../../model/github.js";
import { labelsUnknownToWebhook } from "../model/matching.js";
import type { RunnerAutoscalerSpec, RunnerPoolSpec } from "../model/spec.js";
import type { ReservationChange } from "./reservations.js";

export const WEBHOOK_BATCH_MS = 3000;
const DEFAULT_RESERVATION_MS = 600_000;
const SCOPE_ORDER = ["repository", "organization", "enterprise"];

export interface WebhookTarget {
  readonly pool: RunnerPoolSpec;
  readonly spec: RunnerAutoscalerSpec;
  applyBatch(changes: readonly ReservationChange[]): void;
}

/** Null unless the autoscaler has exactly one trigger, and that one is for `workflowJob`. */
export function reservationMs({ scaleUpTriggers }: RunnerAutoscalerSpec): number | null {
  const [trigger] = scaleUpTriggers;
  if (scaleUpTriggers.length !== 1 || !trigger?.workflowJob) return null;
  return trigger.durationMs !== null && trigger.durationMs > 0 ? trigger.durationMs : DEFAULT_RESERVATION_MS;
}

/** Unlike GitHub, the server looks an autoscaler up by the exact text of the repository or its owner. */
function isIndexedUnder(scope: RunnerScope | null, repository: string | null): boolean {
  if (scope === null || repository === null || scope.kind === "enterprise") return true;
  return scope.name === (scope.kind === "repository" ? repository : repository.split("/")[0]);
}

function scopeRank({ pool }: WebhookTarget): number {
  return SCOPE_ORDER.indexOf(pool.scope?.kind ?? "repository");
}

/** Turns `workflow_job` events into reservations, in batches whose beat starts with the first event. */
export class WebhookServer {
  private readonly targets: WebhookTarget[] = [];
  private readonly matches = new Map<JobRoute, WebhookTarget[]>();
  private readonly batch = new Map<WebhookTarget, ReservationChange[]>();
  private batchDueMs: number | null = null;

  constructor(private readonly clock: Clock) {}

  /** Before the first event. */
  register(target: WebhookTarget): void {
    this.targets.push(target);
  }

  /** One autoscaler gets each event: the first that matches, narrowest scope first. */
  recipient(route: JobRoute): WebhookTarget | null {
    const matches = this.matches.get(route) ?? this.match(route);
    return matches.find(({ spec }) => reservationMs(spec) !== null) ?? null;
  }

  receive(action: "queued" | "completed", route: JobRoute): void {
    const target = this.recipient(route);
    const reserveForMs = target && reservationMs(target.spec);
    if (target === null || reserveForMs === null) return;
    this.applyDueBatch();
    if (this.batch.size === 0) this.openBatch();
    addTo(this.batch, target, action === "queued" ? { reserveForMs } : "release");
  }

  private match(route: JobRoute): WebhookTarget[] {
    const matches = this.targets
      .filter(({ pool }) => isIndexedUnder(pool.scope, route.repository))
      .filter(({ pool }) => labelsUnknownToWebhook(pool, route.runsOn).length === 0)
      .sort((a, b) => scopeRank(a) - scopeRank(b));
    this.matches.set(route, matches);
    return matches;
  }

  private openBatch(): void {
    const { nowMs } = this.clock;
    this.batchDueMs = nowMs + WEBHOOK_BATCH_MS - ((nowMs - (this.batchDueMs ?? nowMs)) % WEBHOOK_BATCH_MS);
    this.clock.at(this.batchDueMs, Phase.Completion, () => this.applyDueBatch());
  }

  private applyDueBatch(): void {
    if (this.batchDueMs !== this.clock.nowMs) return;
    for (const [target, changes] of this.batch) target.applyBatch(changes);
    this.batch.clear();
  }
}
