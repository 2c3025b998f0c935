import { ALL_INPUTS } from "../controllers/inputs.js";
import type { Scenario } from "../model/scenario.js";
import { holdsNoise } from "../model/series.js";

/** Whether its load or its choices are drawn at random, so that one seed is one sample. Ties between nodes do not count. */
export function dependsOnSeed(scenario: Scenario): boolean {
  const { metrics, workloads, nodeGroups, nodes } = scenario;
  const prices = [...nodeGroups, ...nodes].map(({ pricePerHour }) => pricePerHour);
  return (
    holdsNoise([metrics, workloads.map(({ replicas }) => replicas), prices]) ||
    ALL_INPUTS.some((input) => input.dependsOnSeed?.(scenario))
  );
}
