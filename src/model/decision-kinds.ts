import type { Decision } from "./decision.js";
import type { HpaDecision, MetricDetails, ScalingDetails } from "./hpa/decisions.js";
import type { PoolState, RunnerDecision } from "./runners/decisions.js";

/** The decisions that may give one of these reasons. */
export type DecisionFor<Reason extends Decision["reason"], Each = Decision> = Each extends { reason: infer Own }
  ? [Own & Reason] extends [never]
    ? never
    : Each
  : never;

export type ScalingDecision = Extract<HpaDecision, { details: ScalingDetails }>;
export type MetricsDecision = Extract<HpaDecision, { details: MetricDetails }>;
export type PoolDecision = Extract<RunnerDecision, { details: { pool: PoolState } }>;

/** An HPA's pass that read its metrics. */
export function hasMetrics(decision: Decision): decision is MetricsDecision {
  return decision.controller === "hpa" && "metrics" in decision.details;
}

/** An HPA's pass that went from its metrics to a count. */
export function isScaling(decision: Decision): decision is ScalingDecision {
  return "recommendation" in decision.details;
}

export function hasPoolState(decision: Decision): decision is PoolDecision {
  return "pool" in decision.details;
}
