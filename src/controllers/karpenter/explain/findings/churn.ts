import { remembered } from "../../../../engine/collections.js";
import type { DecisionFor } from "../../../../model/decision.js";
import { formatDuration, HOUR_MS, MINUTE_MS } from "../../../../model/duration.js";
import { counted } from "../../../../model/numbers.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { inMoney, lasting, sentences } from "../../../../wording/phrases.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { poolSubject } from "../../model/index.js";

/** A removal that is undone this soon, or a node that lives no longer, saved next to nothing. */
const SOON_MS = 15 * MINUTE_MS;
const LEAST_CHURNED = 3;

type Removal = DecisionFor<"Terminated"> & { evicted: number };

export interface Churn {
  /** All that consolidation removed, and those of them that were bought again or were new. */
  removed: number;
  boughtAgain: number;
  shortLived: number;
  /** By those two kinds. */
  evicted: number;
  /** Until the type was bought again. */
  saved: number;
  first: { removal: Removal; boughtAtMs: number | null } | null;
  lastAtMs: number;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    ConsolidationChurn: Churn & { first: object };
  }
}

export function detectChurn({ measureFromMs }: Scenario): Detector {
  const pools = new Map<string, Churn & { recent: Removal[] }>();
  const evictions = new Map<string, number>();
  const poolOf = (name: string): Churn & { recent: Removal[] } =>
    remembered(pools, name, () => ({
      removed: 0,
      boughtAgain: 0,
      shortLived: 0,
      evicted: 0,
      saved: 0,
      first: null,
      lastAtMs: 0,
      recent: [],
    }));
  const count = (churn: Churn, removal: Removal, boughtAtMs: number | null): void => {
    churn[boughtAtMs === null ? "shortLived" : "boughtAgain"]++;
    churn.evicted += removal.evicted;
    churn.first ??= { removal, boughtAtMs };
    churn.lastAtMs = boughtAtMs ?? removal.atMs;
    if (boughtAtMs !== null)
      churn.saved += ((removal.details.pricePerHour ?? 0) * (boughtAtMs - removal.atMs)) / HOUR_MS;
  };
  const age = (churn: Churn & { recent: Removal[] }, nowMs: number): void => {
    const due = churn.recent.filter(({ atMs }) => nowMs - atMs > SOON_MS);
    for (const removal of churn.recent.splice(0, due.length)) {
      if (removal.details.ageMs <= SOON_MS && removal.evicted > 0) count(churn, removal, null);
    }
  };
  return {
    hears: ["karpenter"],
    onDecision(decision) {
      const { reason, details, subject, atMs } = decision;
      if (reason === "Evicted")
        evictions.set(
          subject,
          details.pods.reduce((sum, { pods }) => sum + pods, evictions.get(subject) ?? 0),
        );
      if (reason === "Terminated") {
        if (atMs >= measureFromMs && (details.cause === "Underutilized" || details.cause === "Empty")) {
          poolOf(details.pool).removed++;
          poolOf(details.pool).recent.push({ ...decision, evicted: evictions.get(subject) ?? 0 });
        }
        evictions.delete(subject);
      }
      if (reason !== "Launched" || details.cause !== "pending-pods") return;
      const churn = poolOf(details.pool);
      age(churn, atMs);
      const index = churn.recent.findIndex((removal) => removal.details.instanceType === details.instanceType);
      const [removal] = index < 0 ? [] : churn.recent.splice(index, 1);
      if (removal) count(churn, removal, atMs);
    },
    finish: () =>
      [...pools.values()].flatMap((pool): Symptom[] => {
        age(pool, Infinity);
        const { first, boughtAgain, shortLived, evicted, removed, lastAtMs } = pool;
        const churned = boughtAgain + shortLived;
        if (!first || evicted === 0 || churned < Math.max(LEAST_CHURNED, removed / 4)) return [];
        const { atMs, details } = first.removal;
        return [
          {
            kind: "ConsolidationChurn",
            subject: poolSubject(details.pool),
            atMs,
            lastedMs: Math.max(0, lastAtMs - atMs),
            ...pool,
            first,
          },
        ];
      }),
  };
}

export const CHURN_FINDINGS: FindingKinds<"ConsolidationChurn"> = {
  ConsolidationChurn: {
    rank: 205,
    meaning: "Consolidation evicts pods from nodes that are new, or that are soon bought again",
    words({ subject, removed, boughtAgain, shortLived, evicted, saved, first }, { scenario }) {
      const { removal, boughtAtMs } = first;
      const { node, instanceType, ageMs } = removal.details;
      const sequel =
        boughtAtMs === null
          ? `at the age of ${lasting(ageMs)}`
          : `and another was launched at ${formatDuration(boughtAtMs)}`;
      return {
        title: `${subjectName(subject)} keeps removing nodes that it needs`,
        evidence: `Of ${counted(removed, "node")} consolidated, ${boughtAgain} had their type bought again within ${formatDuration(SOON_MS)}, and ${shortLived} more were no older than that. ${node} (${instanceType}) went at ${formatDuration(removal.atMs)}, ${sequel}.`,
        cost: sentences(
          `Those removals evicted ${counted(evicted, "pod")}.`,
          boughtAgain > 0 &&
            `The nodes that were bought again saved at most ${inMoney(saved, scenario)} while they were gone.`,
        ),
        suggestion: `Raise ${subject}.disruption.consolidateAfter, to 15m or more, or set its consolidationPolicy to WhenEmpty.`,
      };
    },
  },
};
