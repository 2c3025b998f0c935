import { feeds, toMilli, type HpaMetric, type PodsReading, type ValueReading } from "../../model/metrics-api.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { UsageReader } from "./usage-reader.js";
import { PodLoad } from "./pod-load.js";

/** What a metric would show at 0s if the workload had that many pods, all ready and reporting. */
export function steadyReading(
  { metrics, seed }: Scenario,
  workload: WorkloadSpec,
  metric: HpaMetric,
): (pods: number) => PodsReading | ValueReading {
  if (metric.type === "Object" || metric.type === "External") {
    const milliValue = metrics
      .flatMap((spec) => (spec.kind === "value" && feeds(spec, metric) ? spec.value : []))
      .reduce((sum, series) => sum + toMilli(readSeries(series, seed).heldValueAt(0)), 0);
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
