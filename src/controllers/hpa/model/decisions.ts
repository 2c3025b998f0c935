import type { CountAction, DecisionOf } from "../../../model/decision-shape.js";
import type { Decision } from "../../../model/decision.js";
import type { ScalingPolicy } from "../../../model/hpa-behavior.js";
import type { HpaMetric, MetricFailure } from "../../../model/metrics-api.js";

/** A decision's reason is the rule that had the last word. Where upstream has a name for it, that is its name. */
export const HPA_REASONS = {
  AboveTarget: "The deciding metric is above its target, and the count is what it asks for",
  BelowTarget: "The deciding metric is below its target, and the count is what it asks for",
  WithinTolerance: "The deciding metric is within the tolerance of its target",
  PodsSetAside: "Allowing for unready pods and pods without a sample leaves no case for a change",
  ScaleUpStabilized: "A lower recommendation in the scale-up window holds the count down",
  ScaleDownStabilized: "A higher recommendation in the scale-down window holds the count up",
  ScaleUpLimit: "The scale-up rate allows no more",
  ScaleDownLimit: "The scale-down rate allows no fewer",
  TooManyReplicas: "The metrics ask for more than maxReplicas",
  TooFewReplicas: "The metrics ask for fewer than minReplicas",
  AboveMaxReplicas: "The count was above maxReplicas, so no metric was read",
  BelowMinReplicas: "The count was below minReplicas, so no metric was read",
  ScalingDisabled: "The workload is at zero replicas, which turns its HPA off",
  FailedGetScale: "The target's scale cannot be read",
  FailedUpdateScale: "The new count could not be written",
  InvalidSelector: "The target has no selector",
  AmbiguousSelector: "Another HPA selects some of the same pods",
  FailedGetResourceMetric: "A Resource metric cannot be read, and no other metric asks for the current count or more",
  FailedGetContainerResourceMetric: "The same for a ContainerResource metric",
  FailedGetPodsMetric: "The same for a Pods metric",
  FailedGetObjectMetric: "The same for an Object metric",
  FailedGetExternalMetric: "The same for an External metric",
} as const;

export type HpaReason = keyof typeof HPA_REASONS;
export type MetricRule = "AboveTarget" | "BelowTarget" | "WithinTolerance" | "PodsSetAside";
export type WindowReason = "ScaleUpStabilized" | "ScaleDownStabilized";
export type LimitReason = "ScaleUpLimit" | "ScaleDownLimit" | "TooManyReplicas" | "TooFewReplicas";
export type MetricFailureReason = `FailedGet${HpaMetric["type"]}Metric`;
export type ScaleFailure = "TargetMissing" | "NotScalable" | "ApiFailure";

export type TargetKind = "Utilization" | "AverageValue" | "Value";

/** One metric's arithmetic. */
export interface Proposal {
  replicas: number;
  rule: MetricRule;
  targetKind: TargetKind;
  /** Both are percent of the request for Utilization, and otherwise in the metric's unit (cores, bytes). */
  value: number;
  target: number;
  ratio: number;
  /** The pods that the ratio stands for: those counted, those ready (Value), or all (External and Object averages). */
  pods: number;
  /** Pods that were set aside. */
  missingPods: number;
  unreadyPods: number;
  /** The second look, with cautious values for pods that were set aside; null when there was none. */
  adjusted: { ratio: number; pods: number } | null;
}

export type MetricReport = Pick<HpaMetric, "type" | "name" | "container"> & (Proposal | MetricFailure);

/** An earlier recommendation that overrode this one. */
export interface WindowHold {
  reason: WindowReason;
  /** The count after stabilising. */
  replicas: number;
  windowMs: number;
  /** The recommendation, and the last time that it was made. It stops counting `windowMs` after that. */
  recommendation: number;
  recommendedAtMs: number;
}

export interface RateLimit {
  reason: LimitReason;
  replicas: number;
  /** For a rate: the policy that decided, `Disabled`, or `Default` (twice the count, at least 4) without `behavior`. */
  policy: ScalingPolicy | "Disabled" | "Default" | null;
}

export interface HpaBounds {
  minReplicas: number;
  maxReplicas: number;
}

export interface MetricDetails extends HpaBounds {
  tolerance: number;
  /** In the order of the spec. */
  metrics: MetricReport[];
}

/** The way from the metrics to the count: the highest proposal, then the window, then the limit. */
export interface ScalingDetails extends MetricDetails {
  /** The highest proposal, and the index in `metrics` of the first metric that made it. */
  recommendation: number;
  decidingMetric: number;
  window: WindowHold | null;
  limit: RateLimit | null;
}

/**
 * `from` is the count before; `to` equals it on a `hold` or a `fail`. Both are null when the scale cannot be read.
 * A `hold` or `fail` is not routine on the pass where the HPA starts being held or failing for a new reason, or
 * where a fault ends.
 */
export type HpaDecision =
  | DecisionOf<"hpa", CountAction, MetricRule | WindowReason | LimitReason, ScalingDetails>
  | DecisionOf<"hpa", CountAction, "AboveMaxReplicas" | "BelowMinReplicas" | "ScalingDisabled", HpaBounds>
  | DecisionOf<"hpa", "fail", MetricFailureReason, MetricDetails>
  | DecisionOf<"hpa", "fail", "FailedGetScale", { cause: ScaleFailure }>
  | DecisionOf<"hpa", "fail", "FailedUpdateScale", { desired: number }>
  | DecisionOf<"hpa", "fail", "InvalidSelector" | "AmbiguousSelector", { rivals: string[] }>;

export type ScalingDecision = Extract<HpaDecision, { details: ScalingDetails }>;
export type MetricsDecision = Extract<HpaDecision, { details: MetricDetails }>;

/** An HPA's pass that read its metrics. */
export function hasMetrics(decision: Decision): decision is MetricsDecision {
  return decision.controller === "hpa" && "metrics" in decision.details;
}

/** An HPA's pass that went from its metrics to a count. */
export function isScaling(decision: Decision): decision is ScalingDecision {
  return decision.controller === "hpa" && "recommendation" in decision.details;
}

export function decidingReport({ details }: ScalingDecision): MetricReport {
  const report = details.metrics[details.decidingMetric];
  if (!report) throw new Error("the deciding metric has no report");
  return report;
}
