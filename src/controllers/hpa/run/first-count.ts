import type { HpaSpec } from "../model/spec.js";
import type { HpaMetric, MetricReading } from "../../../model/metrics-api.js";
import { isFailure, propose, targetOf } from "./evaluator.js";

/** The most replicas that the API can hold. */
const MOST_PODS = 2 ** 31 - 1;

function fewestPodsFor(metric: HpaMetric, readingWith: (pods: number) => MetricReading, spec: HpaSpec): number {
  const ratioWith = (pods: number): number => {
    const outcome = propose(readingWith(pods), targetOf(metric), { replicas: pods, activePods: pods }, 0);
    return isFailure(outcome) ? 0 : outcome.ratio;
  };
  let low = Math.max(1, spec.minReplicas);
  let high = spec.maxReplicas;
  if (ratioWith(1) === ratioWith(MOST_PODS)) return low;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (ratioWith(middle) > 1) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The smallest count in the HPA's range at which no metric that replicas can move is above its target. */
export function firstCount(spec: HpaSpec, readingOf: (metric: HpaMetric) => (pods: number) => MetricReading): number {
  return Math.max(spec.minReplicas, ...spec.metrics.map((metric) => fewestPodsFor(metric, readingOf(metric), spec)));
}
