import type { PodTemplate } from "../pod-template.js";
import type { Series } from "../series.js";

export interface RunnerScope {
  kind: "repository" | "organization" | "enterprise";
  name: string;
}

/** As written, so that upstream's own checks can be run on it. Thresholds and factors are strings upstream. */
export interface RunnerMetricSpec {
  type: string;
  repositoryNames: readonly string[];
  scaleUpThreshold: string | null;
  scaleDownThreshold: string | null;
  scaleUpFactor: string | null;
  scaleDownFactor: string | null;
  /** 0 means unset. */
  scaleUpAdjustment: number;
  scaleDownAdjustment: number;
}

export interface ScheduledOverride {
  startEpochMs: number;
  endEpochMs: number;
  minReplicas: number | null;
  frequency: "Daily" | "Weekly" | "Monthly" | "Yearly" | null;
  untilEpochMs: number | null;
}

export interface ScaleUpTrigger {
  /** It is a `githubEvent.workflowJob` trigger, the only kind that acts. */
  workflowJob: boolean;
  durationMs: number | null;
}

/** A HorizontalRunnerAutoscaler's spec. */
export interface RunnerAutoscalerSpec {
  minReplicas: number | null;
  maxReplicas: number | null;
  scaleDownDelayMs: number | null;
  metrics: readonly RunnerMetricSpec[];
  scheduledOverrides: readonly ScheduledOverride[];
  scaleUpTriggers: readonly ScaleUpTrigger[];
}

export interface ScaleSetSpec {
  /** The `runs-on` name that reaches it. */
  name: string;
  /** `scaleSetLabels`, which replace the name where there are any. */
  labels: readonly string[];
  minRunners: number;
  maxRunners: number;
}

export interface RunnerPoolSpec {
  id: string;
  name: string;
  /** Null when the scenario names none: the pool then serves every repository. */
  scope: RunnerScope | null;
  /** As declared, without those that GitHub adds. */
  labels: readonly string[];
  ephemeral: boolean;
  /** Null when not given. A series only where nothing else scales the pool. */
  replicas: Series | null;
  template: PodTemplate;
  /** The kind in its pods' controller reference: `Runner`, `EphemeralRunner`, or `StatefulSet` for a RunnerSet. */
  controllerKind: string;
  startupMs: number;
  shutdownMs: number;
  ageMs: number;
  placement: readonly { node: string; count: number }[];
  autoscaler: RunnerAutoscalerSpec | null;
  scaleSet: ScaleSetSpec | null;
}

export interface RunnerControllerSpec {
  syncPeriodMs: number;
  /** Classic rules only; null leaves it to the sync period. */
  cacheDurationMs: number | null;
}

/** Where a job comes from and what it asks for. */
export interface JobRoute {
  /** `owner/name`; null when nothing names one, and then any pool's scope will do. */
  repository: string | null;
  runsOn: readonly string[];
}

export type JobDuration = { fixedMs: number } | { medianMs: number; p95Ms: number };

/** A job history as columns, sorted by arrival. Times count from the run's 0s. */
export interface JobHistory {
  arrivalsMs: Float64Array;
  durationsMs: Float64Array;
  /** Indexes into `routes`. */
  routeIndexes: Uint32Array;
  /** Jobs of one workflow run share a number. */
  runNumbers: Uint32Array;
  routes: readonly JobRoute[];
}

/** `id` is the entry's own, or its index. `scale` multiplies the number of jobs and is not yet applied. */
export type JobSourceSpec = { id: string; scale: number } & (
  | { kind: "burst"; atMs: number; count: number; duration: JobDuration; route: JobRoute }
  | { kind: "arrivals"; perHour: Series; duration: JobDuration; route: JobRoute }
  | { kind: "history"; history: JobHistory }
);
