import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import type { CountOrPercent } from "../../../../model/workloads.js";
import type { Detector, FindingKinds, Symptom } from "../../../../wording/symptom.js";
import { poolSubject } from "../../model/index.js";
import type { DisruptionReason } from "../../model/spec.js";

const REASONS: readonly DisruptionReason[] = ["Empty", "Underutilized", "Drifted"];

declare module "../../../../wording/symptom.js" {
  interface Facts {
    PoolBudgetNeverBinds: { budget: number; nodes: CountOrPercent; smaller: CountOrPercent };
  }
}

/** At every size of the pool. A count and a percentage take turns, unless one is 0. */
function isStricter(one: CountOrPercent, other: CountOrPercent): boolean {
  const amount = (size: CountOrPercent): number => ("count" in size ? size.count : size.percent);
  return ("count" in one === "count" in other || amount(one) === 0) && amount(one) < amount(other);
}

function spelt(size: CountOrPercent): string {
  return "count" in size ? String(size.count) : `${size.percent}%`;
}

/** A budget meant to allow more has no effect while a smaller one is always active. */
export function detectIdleBudgets({ nodePools }: Scenario): Detector {
  const symptoms = nodePools.flatMap(({ name, disruption: { budgets } }) =>
    budgets.flatMap(({ nodes, reasons }, budget): Symptom[] => {
      const [smaller, ...others] = (reasons ?? REASONS).map((reason) =>
        budgets.find(
          (other) =>
            other.window === null && (other.reasons ?? REASONS).includes(reason) && isStricter(other.nodes, nodes),
        ),
      );
      if (!smaller || others.includes(undefined)) return [];
      return [
        {
          kind: "PoolBudgetNeverBinds",
          subject: poolSubject(name),
          atMs: 0,
          lastedMs: 0,
          budget,
          nodes,
          smaller: smaller.nodes,
        },
      ];
    }),
  );
  return { hears: [], finish: () => symptoms };
}

export const IDLE_BUDGET_FINDINGS: FindingKinds<"PoolBudgetNeverBinds"> = {
  PoolBudgetNeverBinds: {
    rank: 410,
    meaning: "A pool's budget is never the smallest, so it has no effect",
    words: ({ subject, budget, nodes, smaller }) => ({
      title: `A budget of ${subjectName(subject)} never applies`,
      evidence: `budgets.${budget} allows ${spelt(nodes)}, but one of ${spelt(smaller)} is always active, and the smallest active budget holds.`,
      cost: "Nodes go no faster than the smaller budget allows, whatever the larger was meant for.",
      suggestion: `Give the smaller budget a schedule or reasons that leave room for it, or remove ${subject}.disruption.budgets.${budget}.`,
    }),
  },
};
