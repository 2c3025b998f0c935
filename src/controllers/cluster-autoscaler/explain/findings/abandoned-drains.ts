import type { DecisionFor } from "../../../../model/decision.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { lasting, sentences } from "../../../../wording/phrases.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { drainFix, unsyncedBudgetFix } from "../fixes.js";
import { quoted } from "../wording.js";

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

declare module "../../../../wording/symptom.js" {
  interface Facts {
    DrainsAbandoned: {
      drains: number;
      evicted: number;
      /** Of the last drain. */
      decision: DecisionFor<"ScaleDownFailed">;
      refusal: DecisionFor<"EvictionRefused"> | null;
    };
  }
}

export const DRAIN_FINDINGS: FindingKinds<"DrainsAbandoned"> = {
  DrainsAbandoned: {
    rank: 220,
    meaning: "The autoscaler keeps starting to remove a node, and giving up",
    words: ({ subject, lastedMs, drains, evicted, decision, refusal }) => ({
      title: `The autoscaler gave up on removing ${subjectName(subject)} ${drains} times in ${lasting(lastedMs)}`,
      evidence: sentences(
        refusal !== null && quoted(refusal),
        refusal?.details.unsynced
          ? `That budget can never sync, and so allows no eviction: it needs a replica count, and ${refusal.details.unsynced.controllerKind} has none.`
          : quoted(decision),
      ),
      cost: sentences(
        "The node stayed all that time.",
        evicted > 0 && `Those drains evicted ${counted(evicted, "pod")} in vain.`,
      ),
      suggestion: refusal?.details.unsynced
        ? unsyncedBudgetFix(refusal.details.unsynced.budget)
        : drainFix(decision.details),
    }),
  },
};
