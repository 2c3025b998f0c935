import { isOutsideMetric } from "../../../model/metrics-api.js";
import type { HpaSpec } from "../model/spec.js";

/** In percent of the request. Null unless the HPA has such a target for the whole pod. */
export function cpuUtilizationTarget({ metrics }: HpaSpec): number | null {
  return metrics.find(({ type, name }) => type === "Resource" && name === "cpu")?.target.averageUtilization ?? null;
}

/** An AverageValue target on an Object or External metric is the only kind that does not look at the pods. */
export function readsPods({ metrics }: HpaSpec): boolean {
  return metrics.some((metric) => !isOutsideMetric(metric) || metric.target.milliValue !== null);
}
