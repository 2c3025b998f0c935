import type { Labels } from "./labels.js";
import { readSeries } from "./series-reader.js";
import type { Series } from "./series.js";
import { signal } from "./signals.js";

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
  /** At most this many of the oldest ready pods share `total`. */
  servingPods: Series | null;
  /** As written; null leaves it to the cpu limit. */
  capacity: number | null;
}

/** Something outside the cluster, which External and Object metrics and KEDA's triggers read. */
interface OutsideMetric {
  id: string;
  name: string;
  labels: Labels;
  /** The workload whose triggers alone read it; null if anything may. */
  reader: string | null;
  /** These two stand in for what a trigger's manifest does not say. */
  target: number | null;
  activation: number | null;
  partitions: number | null;
}

export interface ValueMetricSpec extends OutsideMetric {
  kind: "value";
  value: Series;
}

/** Messages that arrive at once. */
export interface Burst {
  atMs: number;
  count: number;
}

/** A backlog that a workload drains, first in, first out. Rates are per second. */
export interface QueueMetricSpec extends OutsideMetric {
  kind: "queue";
  arrivals: Series;
  /** In order of time. */
  bursts: readonly Burst[];
  workload: string;
  /** Null where jobs take whole messages, each up to `perJob`. Otherwise the queue is a flow. */
  perPod: number | null;
  perJob: number;
  /** Whether triggers also count the messages that jobs hold; null leaves that to the scaler. */
  countInFlight: boolean | null;
}

export type MetricSpec = PodMetricSpec | ValueMetricSpec | QueueMetricSpec;

export const QUEUE_SIGNALS = { wait: signal("seconds", "Age of the oldest message in a queue, or 0") };

export const QUEUE_FIGURES = {
  messages: signal("count", "Messages that arrived in a queue"),
  messagesLeft: signal("count", "Messages that no pod had taken at the end"),
  peakBacklog: signal("count", "The most messages waiting at once"),
  waitMean: signal("seconds", "Mean time from a message's arrival until a pod last took it"),
  waitP50: signal("seconds", "Median wait of a message"),
  waitP95: signal("seconds", "95th percentile of the messages' waits"),
  waitMax: signal("seconds", "Longest wait of a message"),
};

/** Its value at 0s, before any pod has taken anything. */
export function openingValue(spec: ValueMetricSpec | QueueMetricSpec, seed: number): number {
  if (spec.kind === "value") return readSeries(spec.value, seed).heldValueAt(0);
  return spec.bursts.reduce((sum, { atMs, count }) => sum + (atMs === 0 ? count : 0), 0);
}
