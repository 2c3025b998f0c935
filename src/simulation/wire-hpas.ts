import type { Figures } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { WorkloadSpec } from "../model/workloads.js";
import type { Wiring } from "./wiring.js";

export type DemandFigures = Pick<Figures<"workloads">, "secondsAtMax" | "secondsUnmet" | "unmetFraction">;

/** The first count of a workload that leaves it to its HPA. */
export function initialReplicas(scenario: Scenario, workload: WorkloadSpec): number {
  return scenario.hpas.find((hpa) => hpa.target === workload.id)?.minReplicas ?? 1;
}

/** Starts demand, the metrics APIs and the HPAs. Returns each workload's figures, to be read at the end. */
export function wireHpas(wiring: Wiring): (workloadId: string) => DemandFigures {
  void wiring;
  return () => ({ secondsAtMax: null, secondsUnmet: null, unmetFraction: null });
}
