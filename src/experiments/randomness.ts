import type { Scenario } from "../model/scenario.js";

function holdsNoise(value: unknown): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  if ("noiseKey" in value && "noise" in value && typeof value.noise === "number" && value.noise > 0) return true;
  return Object.values(value).some(holdsNoise);
}

/** Whether its load or its choices are drawn at random, so that one seed is one sample. Ties do not count. */
export function dependsOnSeed({
  jobs,
  metrics,
  workloads,
  runners,
  nodeGroups,
  nodes,
  clusterAutoscaler,
}: Scenario): boolean {
  return (
    jobs.some((job) => job.kind === "arrivals" || (job.kind === "burst" && "medianMs" in job.duration)) ||
    jobs.some((job) => job.kind === "history" && !Number.isInteger(job.scale)) ||
    (nodeGroups.length > 1 && clusterAutoscaler !== null && clusterAutoscaler.expander[0] === "random") ||
    holdsNoise([
      metrics,
      [...workloads, ...runners].map(({ replicas }) => replicas),
      [...nodeGroups, ...nodes].map(({ pricePerHour }) => pricePerHour),
    ])
  );
}
