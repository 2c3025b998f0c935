import type { RunnerRegistration } from "../../../model/github.js";
import type { Scenario } from "../../../model/scenario.js";
import { signal } from "../../../model/signals.js";
import type { HpaSpec } from "../../hpa/model/spec.js";
import type { KedaDecision } from "./decisions.js";
import type { ScalerSpec } from "./spec.js";

export const SCALER_SIGNALS = {
  active: signal("boolean", "Whether KEDA's last poll found it active; null before the first"),
  paused: signal("boolean", "Whether one of KEDA's pause annotations is in force"),
};

export const SCALED_OBJECT_SIGNALS = {
  fallback: signal("boolean", "Whether a trigger's failures are past fallback.failureThreshold"),
};

export const SCALED_JOB_SIGNALS = {
  runningJobs: signal("count", "A ScaledJob's jobs that have started"),
  pendingJobs: signal("count", "A ScaledJob's jobs that have not started yet"),
};

export const SCALER_FIGURES = {
  secondsAtZero: signal("seconds", "Time for which KEDA wanted no pod"),
  activations: signal("count", "Times that one of KEDA's polls woke it"),
  secondsInFallback: signal("seconds", "Time for which a trigger was past fallback.failureThreshold"),
};

export const SCALED_JOB_FIGURES = {
  jobs: signal("count", "Jobs that a ScaledJob created"),
  jobsIdle: signal("count", "A ScaledJob's jobs that ended with no work"),
};

declare module "../../../model/controllers.js" {
  interface Controllers {
    keda: {
      spec: {
        /** ScaledObjects and ScaledJobs. */
        scalers: readonly ScalerSpec[];
        /** The workloads whose pods are CI runners, as GitHub knows them. */
        runnerWorkloads: readonly RunnerRegistration[];
      };
      decision: KedaDecision;
    };
  }
  interface Apis {
    keda: { firstCount(workload: string): number | undefined };
  }
}

declare module "../../../model/events.js" {
  interface EventPayloads {
    setScaler: { scaler: ScalerSpec };
  }
}

/** Every HPA that exists at 0s, KEDA's among them. */
export function allHpas({ hpas, scalers }: Scenario): HpaSpec[] {
  return [...hpas, ...scalers.flatMap((spec) => (spec.kind === "ScaledObject" ? spec.hpa : []))];
}

/** Every spec that is in force at some time up to `untilMs`: those of 0s, then those that events set. */
export function scalerVersions({ scalers, events }: Scenario, untilMs = Infinity): ScalerSpec[] {
  return [
    ...scalers,
    ...events.flatMap((event) => (event.kind === "setScaler" && event.atMs <= untilMs ? event.scaler : [])),
  ];
}
