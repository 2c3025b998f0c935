import type { Decision } from "../../../../model/decision.js";
import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { lasting, sentences, unmetDemand } from "../../../../wording/phrases.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { allHpas } from "../../../keda/model/index.js";
import { isScaling } from "../../model/decisions.js";

/** A scale-up that comes later than this answers new load, not the write. */
const ANSWER_MS = 5 * MINUTE_MS;

type Reset = Symptom<"ReplicasResetUnderHpa">;

/** The scale-down window may restore a count that the load no longer needs, which shows no harm. */
function isWantedScaleUp(decision: Decision): boolean {
  if (decision.controller !== "hpa" || decision.action !== "scale-up") return false;
  return !isScaling(decision) || decision.details.recommendation > (decision.from ?? 0);
}

/** Writes to `replicas` that cut a workload below what its HPA wants. */
export function detectReplicaResets(scenario: Scenario): Detector {
  const scaled = new Set(allHpas(scenario).map(({ target }) => `workloads.${target}`));
  const recovering = new Map<string, Reset>();
  const deepest = new Map<string, Reset>();

  const confirm = (reset: Reset): void => {
    const known = deepest.get(reset.subject);
    reset.times = 1 + (known?.times ?? 0);
    if (known && known.from - known.to >= reset.from - reset.to) known.times = reset.times;
    else deepest.set(reset.subject, reset);
  };

  return {
    hears: ["hpa", "workload"],
    onDecision(decision) {
      const { subject, reason, atMs, from, to } = decision;
      if (from === null || to === null) return;
      if (reason === "ReplicasSet") recovering.delete(subject);
      if (reason === "ReplicasSet" && to > 0 && to < from && scaled.has(subject) && atMs >= scenario.measureFromMs) {
        const facts = { from, to, recoveredAtMs: null, times: 0 };
        recovering.set(subject, {
          kind: "ReplicasResetUnderHpa",
          subject,
          atMs,
          lastedMs: scenario.durationMs - atMs,
          ...facts,
        });
      }
      const reset = isWantedScaleUp(decision) ? recovering.get(subject) : undefined;
      if (!reset) return;
      if (reset.times === 0 && atMs - reset.atMs > ANSWER_MS) return void recovering.delete(subject);
      if (reset.times === 0) confirm(reset);
      if (to < reset.from * (1 - scenario.hpaController.tolerance)) return;
      Object.assign(reset, { recoveredAtMs: atMs, lastedMs: atMs - reset.atMs });
      recovering.delete(subject);
    },
    finish: () => [...deepest.values()],
  };
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    ReplicasResetUnderHpa: { from: number; to: number; recoveredAtMs: number | null; times: number };
  }
}

export const RESET_FINDINGS: FindingKinds<"ReplicasResetUnderHpa"> = {
  ReplicasResetUnderHpa: {
    rank: 160,
    meaning: "A write to `replicas` took away pods that the HPA then had to bring back",
    explainsWaits: "own",
    words: ({ subject, atMs, lastedMs, from, to, recoveredAtMs, times }, { run }) => ({
      title: `Setting replicas cut ${subjectName(subject)} from ${from} pods to ${to}, in spite of its HPA`,
      evidence: sentences(
        `The write at ${formatDuration(atMs)} took effect at once: an HPA does not guard the field, even below minReplicas, and only puts it right on later passes.`,
        times > 1 && `It happened ${times} times.`,
      ),
      cost: sentences(
        recoveredAtMs === null
          ? `${counted(from - to, "pod")} deleted, and the count never got back to ${from}.`
          : `${counted(from - to, "pod")} deleted; the HPA took ${lasting(lastedMs)} to ask for them again, and then they had to start.`,
        unmetDemand(run, subject),
      ),
      suggestion:
        "Leave replicas out of the manifest. With Argo CD, ignore /spec/replicas and set RespectIgnoreDifferences=true.",
    }),
  },
};
