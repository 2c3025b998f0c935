import type { Labels } from "./labels.js";
import type { Series } from "./series.js";

/** Describes a workload's pods. Cpu is in cores and memory in bytes. */
export interface PodMetricSpec {
  kind: "pods";
  id: string;
  name: string;
  workload: string;
  /** Null for the first container. */
  container: string | null;
  labels: Labels;
  total: Series | null;
  perPod: Series | null;
  warmup: { extra: number; forMs: number } | null;
  missingPods: Series | null;
  /** As written; null leaves it to the cpu limit. */
  capacity: number | null;
}

/** Feeds External and Object metrics. */
export interface ValueMetricSpec {
  kind: "value";
  id: string;
  name: string;
  labels: Labels;
  value: Series;
}

/** Feeds External and Object metrics with the backlog that a workload's ready pods drain. Rates are per second. */
export interface QueueMetricSpec {
  kind: "queue";
  id: string;
  name: string;
  labels: Labels;
  arrivals: Series;
  workload: string;
  perPod: number;
}

export type MetricSpec = PodMetricSpec | ValueMetricSpec | QueueMetricSpec;
