import { listed } from "../../../../model/names.js";
import { counted } from "../../../../model/numbers.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { type CountOrPercent, type PdbSpec, workloadFinder } from "../../../../model/workloads.js";
import { figuresOf } from "../../../../wording/figures.js";
import { during, nodeWaste, sentences } from "../../../../wording/phrases.js";
import type { FindingKinds, Symptom } from "../../../../wording/symptom.js";
import type { KeptNodes } from "./waste.js";

/** Percentages round up, so any `maxUnavailable` above 0 frees a pod, and a `minAvailable` below 100% may free none. */
function needsAll(rule: NonNullable<PdbSpec["rule"]>, pods: number): boolean {
  if ("maxUnavailable" in rule) return Object.values(rule.maxUnavailable).includes(0);
  const { minAvailable } = rule;
  return ("count" in minAvailable ? minAvailable.count : (minAvailable.percent * pods) / 100) > pods - 1;
}

/** Budgets that need every pod even when their workloads are at their largest. */
export function hopelessBudgets(
  { pdbs, workloads, measureFromMs, durationMs }: Scenario,
  run: Run,
): Symptom<"BudgetAllowsNoEviction">[] {
  const selectedBy = workloadFinder(workloads);
  return pdbs.flatMap(({ id, namespace, selector, rule }) => {
    const owners = selectedBy(namespace, selector)
      .filter(({ kind }) => kind !== "DaemonSet")
      .map((workload) => `workloads.${workload.id}`);
    const pods = owners.reduce((sum, owner) => sum + (figuresOf(run, "workloads", owner).peakReplicas ?? 0), 0);
    const [subject] = owners;
    if (rule === null || subject === undefined || pods === 0 || !needsAll(rule, pods)) return [];
    const spans = [{ fromMs: measureFromMs, toMs: durationMs }];
    return {
      kind: "BudgetAllowsNoEviction",
      subject,
      atMs: measureFromMs,
      lastedMs: 0,
      spans,
      id,
      rule,
      pods,
      kept: null,
    };
  });
}

function amount(value: CountOrPercent): string {
  return "count" in value ? String(value.count) : `${value.percent}%`;
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    BudgetAllowsNoEviction: { rule: NonNullable<PdbSpec["rule"]>; id: string; pods: number; kept: KeptNodes | null };
  }
}

export const BUDGET_FINDINGS: FindingKinds<"BudgetAllowsNoEviction"> = {
  BudgetAllowsNoEviction: {
    rank: 210,
    meaning: "A PodDisruptionBudget can never allow an eviction",
    words: ({ id, rule, pods, kept }, { scenario }) => ({
      title: `Disruption budget ${id} can never allow an eviction`,
      evidence: sentences(
        "minAvailable" in rule
          ? `Its minAvailable is ${amount(rule.minAvailable)}, and it never covers more than ${counted(pods, "pod")}.`
          : `Its maxUnavailable is ${amount(rule.maxUnavailable)}.`,
        kept !== null &&
          `It kept ${kept.nodes[0]} ${during(kept.spans)}${kept.nodes.length > 1 ? `, and ${listed(kept.nodes.slice(1))} too` : ""}.`,
      ),
      cost: sentences(
        kept !== null && nodeWaste(kept, scenario),
        "No node with one of its pods can be drained, for a scale-down or for an upgrade.",
      ),
      suggestion: "Use maxUnavailable: 1, or run more replicas than minAvailable.",
    }),
  },
};
