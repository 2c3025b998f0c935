import { openingValue } from "../../model/metrics.js";
import {
  feeds,
  isOutsideMetric,
  toMilli,
  type HpaMetric,
  type OpeningValues,
  type PodsReading,
  type ValueReading,
} from "../../model/metrics-api.js";
import type { Scenario } from "../../model/scenario.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { PodLoad } from "./pod-load.js";
import { UsageReader } from "./usage-reader.js";

/** What a metric would show at 0s if the workload had that many pods, all ready and reporting. */
export function steadyReading(
  { metrics, seed }: Scenario,
  workload: WorkloadSpec,
  metric: HpaMetric,
  opening?: OpeningValues,
): (pods: number) => PodsReading | ValueReading {
  if (isOutsideMetric(metric)) {
    const values = opening
      ? [opening(metric.name) || 0]
      : metrics.flatMap((spec) => (spec.kind !== "pods" && feeds(spec, metric) ? openingValue(spec, seed) : []));
    const milliValue = values.reduce((sum, value) => sum + toMilli(value), 0);
    return (pods) => ({ milliValue, readyPods: pods, hasPods: true });
  }
  const loads = metrics.flatMap((spec) =>
    spec.kind === "pods" && spec.workload === workload.id && feeds(spec, metric) ? new PodLoad(spec, seed) : [],
  );
  const reader = new UsageReader(metric, workload.template, loads);
  const pod = { sampledReady: true, sampledAgeMs: workload.ageMs };
  // The pods are alike up to each rank at which one of the totals stops reaching them.
  const ranksOf = (pods: number): number[] =>
    [...new Set([0, ...loads.map((load) => load.servingAt(0, pods))])]
      .filter((rank) => rank < pods)
      .sort((a, b) => a - b);
  return (pods) => ({
    samples: ranksOf(pods).map((rank, index, ranks) => ({
      count: (ranks[index + 1] ?? pods) - rank,
      state: "counted",
      milliUsage: reader.milliUsageAt(0, pod, pods, rank),
      milliRequest: reader.milliRequest,
    })),
    withoutRequest: reader.withoutRequest,
  });
}
