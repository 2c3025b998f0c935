import { selects, type Selector } from "./labels.js";
import type { MetricSpec } from "./metrics.js";

/** As the API server stores it: which field is set decides, not always `type`. Values are whole thousandths. */
export interface HpaTarget {
  type: "Utilization" | "Value" | "AverageValue";
  averageUtilization: number | null;
  averageMilliValue: number | null;
  milliValue: number | null;
}

export interface HpaMetric {
  type: "Resource" | "ContainerResource" | "Pods" | "Object" | "External";
  /** The resource's or the metric's name. */
  name: string;
  /** Only for ContainerResource. */
  container: string | null;
  /** Empty when none is given. */
  selector: Selector;
  target: HpaTarget;
}

export type MetricProblem =
  /** No entry under `metrics` describes it. */
  | "Undescribed"
  | "Outage"
  /** No pod is running, or none reports. */
  | "NoSamples"
  /** All pods with a sample were set aside as unready. */
  | "NoReadyPods"
  | "MissingRequest"
  | "ZeroRequest"
  | "UnknownContainer"
  /** The target lacks the field that this type of metric needs. */
  | "InvalidTarget";

export interface MetricFailure {
  problem: MetricProblem;
  /** The container that has no request, or that the pods lack. */
  culprit: string | null;
}

export type MetricQuery = Pick<HpaMetric, "type" | "name" | "container" | "selector">;

/** Whether a metric is one value for the whole workload, rather than a sample from each pod. */
export function isOutsideMetric({ type }: Pick<HpaMetric, "type">): boolean {
  return type === "Object" || type === "External";
}

/** Whether an entry of `metrics` is part of what an HPA's metric reads, leaving aside whose pods it describes. */
export function feeds(spec: MetricSpec, query: MetricQuery): boolean {
  const { kind, name, labels } = spec;
  if (name !== query.name) return false;
  if (isOutsideMetric(query)) return kind !== "pods" && spec.reader === null && selects(query.selector, labels);
  if (kind !== "pods") return false;
  const isResource = name === "cpu" || name === "memory";
  if (query.type !== "Pods") return isResource;
  // The workload already says which series this is, so it needs labels only to tell several apart.
  return !isResource && (Object.keys(labels).length === 0 || selects(query.selector, labels));
}

/** Pods that look the same to one metric. Amounts are for each pod, in whole thousandths. */
export interface PodSample {
  count: number;
  state: "counted" | "missing" | "unready";
  milliUsage: number;
  milliRequest: number;
}

/** For a Resource, ContainerResource or Pods metric. Pods that are being deleted are left out. */
export interface PodsReading {
  samples: readonly PodSample[];
  /** A container that states no request for the resource. */
  withoutRequest: string | null;
}

/** For an Object or External metric. */
export interface ValueReading {
  milliValue: number;
  readyPods: number;
  /** Whether the selector finds any pod at all. */
  hasPods: boolean;
  /** An External metric's sum is negative, which the HPA takes for an overflow. */
  overflowed?: boolean;
}

export type MetricReading = PodsReading | ValueReading | MetricFailure;

/** One of the values behind an Object or External metric. */
export interface MetricSource {
  /** NaN is a failure. */
  valueAt(timeMs: number): number;
  /** Whether it may be read ahead of the clock. The answer holds until a watcher is called. */
  readonly foreseeable: boolean;
  watch?(watcher: () => void): void;
}

/** Serves one HPA's External metrics by name, in place of the entries of `metrics`. */
export type MetricsAdapter = (name: string) => MetricSource;

/** What an adapter will serve at 0s, by name. */
export type OpeningValues = (name: string) => number;

export const UNDESCRIBED: MetricFailure = { problem: "Undescribed", culprit: null };
export const OUTAGE: MetricFailure = { problem: "Outage", culprit: null };

export function toMilli(value: number): number {
  return Math.round(value * 1000);
}

/** How the metrics APIs sample pods, and when a new pod's cpu is trusted. */
export interface SamplingRules {
  cpuInitializationPeriodMs: number;
  initialReadinessDelayMs: number;
  metricsWindowMs: number;
  metricsDelayMs: number;
}
