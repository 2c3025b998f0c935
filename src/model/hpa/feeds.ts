import { selects } from "../labels.js";
import type { MetricSpec } from "../metrics.js";
import type { HpaMetric } from "./spec.js";

export type MetricQuery = Pick<HpaMetric, "type" | "name" | "container" | "selector">;

/** Whether an entry of `metrics` is part of what an HPA's metric reads, leaving aside whose pods it describes. */
export function feeds({ kind, name, labels }: MetricSpec, query: MetricQuery): boolean {
  if (name !== query.name) return false;
  if (query.type === "Object" || query.type === "External") return kind !== "pods" && selects(query.selector, labels);
  if (kind !== "pods") return false;
  const isResource = name === "cpu" || name === "memory";
  if (query.type !== "Pods") return isResource;
  // The workload already says which series this is, so it needs labels only to tell several apart.
  return !isResource && (Object.keys(labels).length === 0 || selects(query.selector, labels));
}
