import type { DecisionFor } from "../../../model/decision-kinds.js";
import type { Scenario } from "../../../model/scenario.js";
import type { Detector, Symptom } from "../symptom.js";

/** A drain or two may fail by bad luck. */
const ABANDONED_DRAINS = 3;

interface Drain {
  evicted: number;
  refusal: DecisionFor<"EvictionRefused"> | null;
}

/** Nodes that the autoscaler keeps starting to remove, and keeps giving up on. */
export function detectAbandonedDrains({ measureFromMs }: Scenario): Detector {
  const drains = new Map<string, Drain>();
  const symptoms = new Map<string, Symptom<"DrainsAbandoned">>();

  const noteAbort = (decision: DecisionFor<"ScaleDownFailed">, { evicted, refusal }: Drain): void => {
    const { subject, atMs, details } = decision;
    const known = symptoms.get(subject);
    const heading = { subject, variant: details.cause, atMs: known?.atMs ?? atMs };
    const counts = { drains: (known?.drains ?? 0) + 1, evicted: (known?.evicted ?? 0) + evicted };
    const lastedMs = atMs - heading.atMs;
    symptoms.set(subject, { kind: "DrainsAbandoned", ...heading, lastedMs, ...counts, decision, refusal });
  };

  return {
    hears: ["cluster"],
    onDecision(decision) {
      if (decision.action === "drain") drains.set(decision.subject, { evicted: 0, refusal: null });
      const drain = drains.get(decision.subject);
      if (!drain) return;
      if (decision.reason === "EvictionRefused") drain.refusal = decision;
      else if (decision.reason === "PodsEvicted") for (const { pods } of decision.details.pods) drain.evicted += pods;
      else if (decision.reason === "ScaleDownFailed" && decision.atMs >= measureFromMs) noteAbort(decision, drain);
    },
    finish: () => [...symptoms.values()].filter((symptom) => symptom.drains >= ABANDONED_DRAINS),
  };
}
