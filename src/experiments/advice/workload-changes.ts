import { allHpas } from "../../controllers/keda/model/index.js";
import { hasScale } from "../../model/workloads.js";
import { type Basis, type Change, lifted, steps, weightsOf } from "../../wording/changes.js";
import { figuresOf } from "../../wording/figures.js";
import { looserBudget } from "../../wording/lifts.js";

/** Of workloads that no autoscaler sizes, and of those that a drain left with no pod. */
export function workloadChanges({ scenario, run }: Basis): Change[] {
  const scaled = new Set(allHpas(scenario).map(({ target }) => target));
  return scenario.workloads.filter(hasScale).flatMap((workload): Change[] => {
    const subject = `workloads.${workload.id}`;
    const { secondsUnmet, peakReplicas, scaleUps, scaleDowns, evictions } = figuresOf(run, "workloads", subject);
    const now = peakReplicas ?? 0;
    const isShort = secondsUnmet && !scaleUps && !scaleDowns && !scaled.has(workload.id);
    const weight = weightsOf(run, workload).serve;
    const budget: Change = {
      lever: "Add a disruption budget",
      subject,
      title: `Add a disruption budget for ${workload.id}`,
      edits: looserBudget(scenario, subject, null).edits,
      aim: "serve",
      weight,
    };
    return [
      ...steps(
        { lever: "Raise the replicas", subject, aim: "limit", weight },
        { path: `${subject}.replicas`, field: `${workload.kind} ${workload.id}, spec.replicas`, now },
        isShort ? [Math.ceil(now * 1.5), ...lifted(now)] : [],
      ),
      ...(evictions && run.drainOutages.has(subject) ? [budget] : []),
    ];
  });
}
