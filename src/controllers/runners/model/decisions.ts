import type { CountAction, DecisionOf } from "../../../model/decision-shape.js";
import type { Decision } from "../../../model/decision.js";
import type { JobRoute, PoolMismatch } from "../../../model/github.js";
import type { BUSY_METRIC, QUEUE_METRIC } from "./metric-settings.js";

const AUTOSCALER_REASONS = {
  QueuedAndRunningJobs: "The count of queued and running jobs set the number of runners",
  AboveBusyThreshold: "The busy share of the runners reached scaleUpThreshold",
  BelowBusyThreshold: "The busy share of the runners fell below scaleDownThreshold",
  WithinBusyThresholds: "The busy share of the runners lies between the two thresholds, or there are no runners",
  CapacityReservations: "Reservations made by webhooks added to the count",
  MinReplicas: "Nothing asked for more than minReplicas",
  ScheduledOverride: "Nothing asked for more than the minimum of the active scheduled override",
  MaxReplicas: "More runners were wanted than maxReplicas allows",
  ScaleDownDelay: "Fewer runners would do, but the last scale-out is too recent",
  CachedReplicas: "The count came from the desired-replicas cache (classic rules only)",
  StuckAtZero: "Jobs are queued, yet the autoscaler wants no runner",
};

const SCALE_SET_REASONS = {
  AssignedJobs: "A scale set wants one runner for each assigned job, plus its spares",
  MaxRunners: "Jobs and spares come to more than maxRunners allows",
};

/** Every reason that the `runners` controller gives. */
export const RUNNER_REASONS = {
  ...AUTOSCALER_REASONS,
  ...SCALE_SET_REASONS,
  RunnerAutoscalingFailure: "The autoscaler's pass failed and left everything as it was",
  FixedReplicas: "The scenario set the count",
  JobsNotCounted: "The pool can run these queued jobs, but its autoscaler overlooks them",
  NoMatchingPool: "No pool has the labels and the scope that these jobs need",
  JobLost: "A runner lost its pod while it ran a job, or the job's workflow pod was refused or lost",
  JobCancelled: "A job was cancelled",
  GracefulStop: "A busy runner's pod was deleted, and it waits for its job before it stops",
  JobTimedOut: "GitHub failed jobs that had been queued for 24 hours",
  JobRanTooLong: "GitHub ended a job that had run for 5 days",
};

export type AutoscalerReason = keyof typeof AUTOSCALER_REASONS;

/** What the next queued job needs before it can start. */
export type WaitCause =
  /** An idle runner takes it within this instant. */
  | "nothing"
  | "runner-startup"
  | "node"
  /** A runner is wanted but its pod is held back: by the delay after a webhook, or by a scale set's back-off. */
  | "replacement"
  /** The pool has all the runners that it wants, and they are busy or out of reach. */
  | "free-runner"
  /** The pool wants no runner. */
  | "scale-up";

/** A pool as a decision found it, before the decision took effect. */
export interface PoolState {
  online: number;
  busy: number;
  /** On a node, but not yet registered with GitHub. */
  starting: number;
  /** Without a node. */
  pending: number;
  /** Asked to leave, and still there. */
  leaving: number;
  queued: number;
  /** Both are null when no job is queued. */
  longestWaitMs: number | null;
  waitingFor: WaitCause | null;
}

export interface QueueReading {
  type: typeof QUEUE_METRIC;
  queued: number;
  inProgress: number;
  /** Workflow runs whose jobs could not be listed. Each counts as 0, or as 1 under the classic rules. */
  unlistedRuns: number;
  suggested: number;
}

export interface BusyReading {
  type: typeof BUSY_METRIC;
  busy: number;
  /** What `busy` is divided by and the step is applied to: the wanted count, or the runner objects (classic). */
  base: number;
  scaleUpThreshold: number;
  scaleDownThreshold: number;
  step: "up" | "down" | "none";
  /** A step has one of these two. */
  factor: number | null;
  adjustment: number | null;
  suggested: number;
}

export type MetricReading = QueueReading | BusyReading;

/** The arithmetic of one pass of a HorizontalRunnerAutoscaler. */
export interface AutoscalerWorking {
  /** In the order consulted; the last one decided. */
  metrics: readonly MetricReading[];
  /** From the metrics, the minimum or the cache. */
  suggested: number;
  /** Unexpired reservations. */
  reserved: number;
  /** `suggested` plus `reserved`, before the limits and the delay. */
  wanted: number;
  /** With the active override applied. */
  minReplicas: number;
  maxReplicas: number;
  /** The active entry of `scheduledOverrides`, if it sets a minimum. */
  override: { index: number; untilMs: number } | null;
  /** Set while the scale-down delay keeps the count up. */
  heldUntilMs: number | null;
  cachedUntilMs: number | null;
}

/** Queued jobs that the pool could run, but that add nothing to its wanted count. */
export interface UncountedJobs extends JobRoute {
  count: number;
  cause: "no-queue-metric" | "undeclared-labels" | "no-labels" | "repository-not-listed" | "webhook-goes-elsewhere";
  /** For `undeclared-labels`: those missing from the pool's `labels`. */
  labels: readonly string[];
}

export interface ScaleSetWorking {
  /** Queued and running. */
  assignedJobs: number;
  minRunners: number;
  maxRunners: number;
}

type Of<Action extends string, Reason extends keyof typeof RUNNER_REASONS, Details> = DecisionOf<
  "runners",
  Action,
  Reason,
  Details
>;

export type AutoscalerDecision = Of<
  CountAction,
  AutoscalerReason,
  AutoscalerWorking & { pool: PoolState; uncounted: readonly UncountedJobs[] }
>;

/** The subject is `runners.ID`; for jobs that no pool can run it is `jobs.ID`, their entry in the scenario. */
export type RunnerDecision =
  | AutoscalerDecision
  | Of<CountAction, keyof typeof SCALE_SET_REASONS, ScaleSetWorking & { pool: PoolState }>
  | Of<CountAction, "FixedReplicas", { pool: PoolState }>
  | Of<"fail", "RunnerAutoscalingFailure", { error: string; pool: PoolState }>
  | Of<"hold", "JobsNotCounted", UncountedJobs>
  | Of<"hold", "NoMatchingPool", JobRoute & { mismatches: readonly PoolMismatch[] }>
  | Of<"fail-job", "JobLost", { runner: string; node: string | null; cause: string; ranMs: number }>
  | Of<"cancel-job", "JobCancelled", { afterMs: number; wasRunning: boolean }>
  | Of<"hold", "GracefulStop", { runner: string; node: string | null; waitMs: number; jobLeftMs: number }>
  | Of<"fail-job", "JobTimedOut", { count: number; waitedMs: number }>
  | Of<"fail-job", "JobRanTooLong", { runner: string; ranMs: number }>;

export type PoolDecision = Extract<RunnerDecision, { details: { pool: PoolState } }>;

export function hasPoolState(decision: Decision): decision is PoolDecision {
  return decision.controller === "runners" && "pool" in decision.details;
}
