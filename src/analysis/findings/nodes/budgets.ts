import { selects } from "../../../model/labels.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import type { PdbSpec } from "../../../model/workloads.js";
import { figuresOf } from "../figures.js";
import type { Symptom } from "../symptom.js";

/** Percentages round up, so any `maxUnavailable` above 0 frees a pod, and a `minAvailable` below 100% may free none. */
function needsAll(rule: NonNullable<PdbSpec["rule"]>, pods: number): boolean {
  if ("maxUnavailable" in rule) return Object.values(rule.maxUnavailable).includes(0);
  const { minAvailable } = rule;
  return ("count" in minAvailable ? minAvailable.count : (minAvailable.percent * pods) / 100) > pods - 1;
}

/** Budgets that need every pod even when their workloads are at their largest. */
export function hopelessBudgets(
  { pdbs, workloads, measureFromMs }: Scenario,
  run: Run,
): Symptom<"BudgetAllowsNoEviction">[] {
  return pdbs.flatMap(({ id, namespace, selector, rule }) => {
    const owners = workloads
      .filter(
        ({ kind, template }) =>
          kind !== "DaemonSet" && template.namespace === namespace && selects(selector, template.labels),
      )
      .map((workload) => `workloads.${workload.id}`);
    const pods = owners.reduce((sum, owner) => sum + (figuresOf(run, "workloads", owner).peakReplicas ?? 0), 0);
    const [subject] = owners;
    if (rule === null || subject === undefined || pods === 0 || !needsAll(rule, pods)) return [];
    return { kind: "BudgetAllowsNoEviction", subject, atMs: measureFromMs, lastedMs: 0, id, rule, pods, kept: null };
  });
}
