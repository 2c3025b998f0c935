import type { MetricSpec, PodMetricSpec } from "./metrics.js";
import { runningContainers } from "./pod-template.js";
import { hasUnlimitedCapacity, type WorldSpec } from "./scenario.js";

/** A load that a workload's ready pods share. */
export function isDemand(metric: MetricSpec): metric is PodMetricSpec {
  return metric.kind === "pods" && metric.total !== null;
}

/** Whether a `capacity` or a cpu limit says how much of this demand one pod can serve. */
export function hasOwnBound(metric: MetricSpec, { workloads }: WorldSpec): boolean {
  if (!isDemand(metric)) return false;
  if (metric.capacity !== null) return true;
  const template = workloads.find(({ id }) => id === metric.workload)?.template;
  const containers = template && metric.name === "cpu" ? runningContainers(template) : [];
  const container = containers.find(({ name }) => metric.container === null || name === metric.container);
  return Boolean(container?.limits.cpu);
}

/** Whether ready pods can fall short of this demand. Cpu also ends where their nodes' does. */
export function canGoUnmet(metric: MetricSpec, scenario: WorldSpec): boolean {
  return (
    (isDemand(metric) && metric.name === "cpu" && !hasUnlimitedCapacity(scenario)) || hasOwnBound(metric, scenario)
  );
}
