import type { RunnerRegistration } from "../../../model/github.js";
import type { Selector } from "../../../model/labels.js";
import type { HpaSpec } from "../../hpa/model/spec.js";

export const KAFKA_SCALERS = ["kafka", "apache-kafka"];
export const PARTITIONED_SCALERS = [...KAFKA_SCALERS, "azure-eventhub", "liiklus"];

/** How a stream's partitions bound the lag that its scaler reports. */
export interface PartitionCap {
  partitions: number;
  /** `ensureEvenDistributionOfPartitions`. */
  evenly: boolean;
  /** Otherwise activity is judged on the whole lag. */
  boundsActivity: boolean;
}

export type TriggerSource =
  | {
      kind: "entry";
      /** Null when no entry of `metrics` describes it, and so it is always out. */
      metricId: string | null;
      cap: PartitionCap | null;
      /** The scaler stops counting here. */
      mostValue: number | null;
      /** Messages that jobs hold are counted once this many are waiting; null if they never are. */
      countsHeldFrom: number | null;
      /** Whether it reads a backlog that the workload drains. */
      isQueue: boolean;
    }
  | { kind: "cron"; start: string; end: string; timeZone: string; desiredReplicas: number }
  | { kind: "pods"; namespace: string; selector: Selector; groupByNode: boolean }
  | { kind: "github"; pool: RunnerRegistration; repositories: readonly string[] | null };

/** Any trigger but cpu and memory, which only the HPA reads. */
export interface TriggerSpec {
  key: string;
  type: string;
  metricType: "AverageValue" | "Value";
  target: number;
  /** It is active strictly above this. */
  activation: number;
  useCachedMetrics: boolean;
  source: TriggerSource;
  /** Where `target` is set, if in the trigger's metadata. */
  targetPath: string | null;
}

export const FALLBACK_BEHAVIORS = [
  "static",
  "currentReplicas",
  "currentReplicasIfHigher",
  "currentReplicasIfLower",
  "scalingModifiers",
] as const;

export interface FallbackSpec {
  failureThreshold: number;
  replicas: number;
  behavior: (typeof FALLBACK_BEHAVIORS)[number];
}

export interface ScalingModifiers extends Pick<TriggerSpec, "metricType" | "target" | "activation"> {
  formula: string;
}

/** The name of the one External metric that a formula leaves the HPA with. */
export const COMPOSITE_METRIC = "composite-metric";

interface Scaler {
  /** The id of its workload. */
  target: string;
  pollingMs: number;
  minReplicas: number;
  maxReplicas: number;
  triggers: readonly TriggerSpec[];
  paused: boolean;
  /** Differs when the spec does, and not when only an annotation does. */
  generation: string;
}

export interface ScaledObjectSpec extends Scaler {
  kind: "ScaledObject";
  cooldownMs: number;
  initialCooldownMs: number;
  idleReplicas: number | null;
  fallback: FallbackSpec | null;
  modifiers: ScalingModifiers | null;
  pausedReplicas: number | null;
  pausedScaleIn: boolean;
  pausedScaleOut: boolean;
  forceActivation: boolean;
  hpa: HpaSpec;
  /** Keys that are set, and that decide nothing in this object. */
  inertKeys: readonly string[];
}

export const JOB_STRATEGIES = ["default", "accurate", "eager", "custom"] as const;
export const CALCULATIONS = ["max", "min", "avg", "sum"] as const;

export interface ScaledJobSpec extends Scaler {
  kind: "ScaledJob";
  /** The most jobs that the triggers may ask for, beside the minimum. */
  room: number;
  strategy: (typeof JOB_STRATEGIES)[number];
  queueLengthDeduction: number;
  runningJobPercentage: number;
  calculation: (typeof CALCULATIONS)[number];
  /** The step of its pod at which a job stops counting as pending. */
  pendingUntil: "bound" | "started";
  /** `rollout.strategy: gradual`. */
  keepsJobsOnChange: boolean;
  idleMs: number | null;
  activeDeadlineMs: number | null;
}

export type ScalerSpec = ScaledObjectSpec | ScaledJobSpec;

export function mayReachZero(spec: ScalerSpec): boolean {
  return (spec.kind === "ScaledObject" ? (spec.idleReplicas ?? spec.minReplicas) : spec.minReplicas) === 0;
}

/** The entries of `metrics` that its triggers read. */
export function metricIdsOf({ triggers }: ScalerSpec): string[] {
  return triggers.flatMap(({ source }) => (source.kind === "entry" ? (source.metricId ?? []) : []));
}
