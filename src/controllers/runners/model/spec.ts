import type { RunnerRegistration } from "../../../model/github.js";
import type { PodTemplate } from "../../../model/pod-template.js";
import type { Series } from "../../../model/series.js";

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

export const DEFAULT_SCALE_DOWN_DELAY_MS = 600_000;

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
  /** Other labels that reach it. */
  labels: readonly string[];
  minRunners: number;
  maxRunners: number;
}

export interface RunnerPoolSpec extends RunnerRegistration {
  name: string;
  ephemeral: boolean;
  /** Null when not given. A series only where nothing else scales the pool. */
  replicas: Series | null;
  template: PodTemplate;
  /** The kind in its pods' controller reference: `Runner`, `EphemeralRunner`, or `StatefulSet` for a RunnerSet. */
  controllerKind: string;
  startupMs: number;
  shutdownMs: number;
  /** How long a busy runner whose pod is deleted waits for its job. */
  gracefulStopMs: number;
  /** The pod that a runner makes on its own node for each job, in `containerMode: kubernetes`. */
  workflowPod: PodTemplate | null;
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
