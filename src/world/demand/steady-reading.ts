import {
  feeds,
  toMilli,
  type HpaMetric,
  type MetricsAdapter,
  type PodsReading,
  type ValueReading,
} from "../../model/metrics-api.js";
import { openingValue } from "../../model/metrics.js";
import type { Scenario } from "../../model/scenario.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { UsageReader } from "./usage-reader.js";
import { PodLoad } from "./pod-load.js";

/** What a metric would show at 0s if the workload had that many pods, all ready and reporting. */
export function steadyReading(
  { metrics, seed }: Scenario,
  workload: WorkloadSpec,
  metric: HpaMetric,
  adapter?: MetricsAdapter,
): (pods: number) => PodsReading | ValueReading {
  if (metric.type === "Object" || metric.type === "External") {
    const values = adapter
      ? [adapter(metric.name) || 0]
      : metrics.flatMap((spec) => (spec.kind !== "pods" && feeds(spec, metric) ? openingValue(spec, seed) : []));
    const milliValue = values.reduce((sum, value) => sum + toMilli(value), 0);
    return (pods) => ({ milliValue, readyPods: pods, hasPods: true });
  }
  const loads = metrics.flatMap((spec) =>
    spec.kind === "pods" && spec.workload === workload.id && feeds(spec, metric) ? new PodLoad(spec, seed) : [],
  );
  const reader = new UsageReader(metric, workload.template, loads);
  const pod = { sampledReady: true, sampledAgeMs: workload.ageMs };
  return (count) => ({
    samples: [
      { count, state: "counted", milliUsage: reader.milliUsageAt(0, pod, count), milliRequest: reader.milliRequest },
    ],
    withoutRequest: reader.withoutRequest,
  });
}
