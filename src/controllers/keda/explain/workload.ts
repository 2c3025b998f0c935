import type { Decision } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { rounded } from "../../../model/numbers.js";
import { countOf, present, quote } from "../../../wording/explanation.js";
import type { CountExplanation, SubjectHistory } from "../../../wording/history.js";
import { scalerVersions } from "../model/index.js";
import type { ScalerSpec } from "../model/spec.js";
import { describeTrigger } from "./wording.js";

function specAt({ scenario, subject, atMs }: SubjectHistory): ScalerSpec | undefined {
  return scalerVersions(scenario, atMs).findLast(({ target }) => target === subject.id);
}

/** Null where the count is the HPA's. */
function whyThisCount(spec: ScalerSpec, poll: Decision | undefined, history: SubjectHistory): string | null {
  const pausedReplicas = spec.kind === "ScaledObject" ? spec.pausedReplicas : null;
  if (pausedReplicas !== null) return `KEDA is paused at ${pausedReplicas} by paused-replicas`;
  if (spec.paused) return "KEDA is paused, so nothing scales it";
  if (!poll) return null;
  const isKedas =
    spec.kind === "ScaledJob" ||
    countOf(history, "replicas") === 0 ||
    history.about.all().findLast(({ controller, reason }) => controller === "hpa" || reason === "Activated") === poll;
  return isKedas ? `KEDA's poll at ${formatDuration(poll.atMs)} found: ${history.describe(poll)}` : null;
}

/** KEDA's part in the explanation of a workload that it scales. */
export function explainCount(history: SubjectHistory): CountExplanation | null {
  const spec = specAt(history);
  if (!spec) return null;
  const poll = history.about.latest("Polled", "Activated", "Deactivated", "JobsCreated");
  const why = whyThisCount(spec, poll, history);
  const range = `${spec.kind}, ${spec.minReplicas} to ${spec.maxReplicas}; a poll each ${formatDuration(spec.pollingMs)}`;
  return {
    why,
    notes: present(
      { topic: "keda", text: range },
      why === null && quote("poll", poll, history),
      ...(poll?.details.triggers ?? []).map((each) => ({
        topic: "trigger",
        text: `${describeTrigger(each)}; target ${rounded(each.target, 3)}`,
      })),
      history.signals.get("fallback")?.value === true &&
        quote("fallback", history.about.latest("FallbackStarted"), history),
    ),
  };
}
