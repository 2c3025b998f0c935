import type { AutoscalerReason, AutoscalerWorking } from "../model/decisions.js";
import type { Rejection } from "../model/metric-settings.js";
import type { CheckedAutoscaler } from "../model/rejection.js";
import { DEFAULT_SCALE_DOWN_DELAY_MS, type RunnerAutoscalerSpec, type RunnerPoolSpec } from "../model/spec.js";
import type { GitHubApi } from "../../../world/github/api.js";

/** What a HorizontalRunnerAutoscaler remembers from one pass to the next. */
export interface AutoscalerStatus {
  desiredReplicas: number | null;
  lastScaleOutMs: number | null;
  cache: { replicas: number; untilMs: number } | null;
}

/** All that one pass sees. */
export interface Pass {
  pool: RunnerPoolSpec;
  spec: RunnerAutoscalerSpec;
  status: AutoscalerStatus;
  nowMs: number;
  /** The wall-clock time at `nowMs`. */
  epochMs: number;
  /** The count that the pool wants now. */
  replicas: number;
  /** Its runners, in any state. */
  runners: number;
  /** Unexpired reservations. */
  reserved: number;
  github: GitHubApi;
}

export interface Evaluation {
  desired: number;
  reason: AutoscalerReason;
  working: AutoscalerWorking;
  cache: AutoscalerStatus["cache"];
}

export interface Failure {
  message: string;
}

/** The part of the autoscaler that differs between rule sets. */
export interface RunnerRules {
  evaluate(pass: Pass): Evaluation | Failure;
  check(pool: RunnerPoolSpec, spec: RunnerAutoscalerSpec): CheckedAutoscaler | Rejection;
  minimumAt(spec: RunnerAutoscalerSpec, epochMs: number): number;
  /** Whether the queue metric counts a job that asks for these labels. */
  countsJob(pool: RunnerPoolSpec, runsOn: readonly string[]): boolean;
  /** How long the controller's HTTP client reuses one of GitHub's answers. */
  answerLifeMs: number;
}

/** -Infinity before the first scale-out. */
export function holdEndMs({ spec, status }: Pass): number {
  return (status.lastScaleOutMs ?? -Infinity) + (spec.scaleDownDelayMs ?? DEFAULT_SCALE_DOWN_DELAY_MS);
}

/** The minimum is tested first, so it wins where it lies above the maximum. */
export function clamp(replicas: number, minReplicas: number, maxReplicas: number): number {
  return replicas < minReplicas ? minReplicas : Math.min(replicas, maxReplicas);
}

/** A scale-in does not restart the delay, and neither does a first count of 1. */
export function nextStatus(status: AutoscalerStatus, { desired, cache }: Evaluation, nowMs: number): AutoscalerStatus {
  const scaledOut = desired > (status.desiredReplicas ?? 1);
  return { desiredReplicas: desired, lastScaleOutMs: scaledOut ? nowMs : status.lastScaleOutMs, cache };
}
