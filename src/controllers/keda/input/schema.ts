import * as z from "zod";
import { hpaBehavior } from "../../../input/build/hpa-behavior.js";
import {
  defaulted,
  inert,
  labels,
  list,
  object,
  optional,
  parsedApart,
  required,
} from "../../../input/schema/structures.js";
import {
  boolean,
  count,
  duration,
  integer,
  name,
  once,
  oneOf,
  type Parsed,
  period,
  text,
} from "../../../input/schema/values.js";
import { CALCULATIONS, FALLBACK_BEHAVIORS, JOB_STRATEGIES } from "../model/spec.js";

const trigger = once(() =>
  object({
    type: required(name(), "One of KEDA's scalers, such as prometheus, aws-sqs-queue or cron."),
    name: optional(name(), "The name of the `metrics` entry that it reads. Default: its type."),
    metadata: optional(labels(), "The scaler's settings. Only the keys that decide something are read."),
    metricType: optional(oneOf("AverageValue", "Value", "Utilization"), "Default: AverageValue."),
    useCachedMetrics: optional(boolean(), "The HPA reads what the last poll got."),
    ...inert("authenticationRef"),
  }),
);

const scalerFields = once(() => ({
  pollingInterval: defaulted(period(), 30, "Between polls of the triggers."),
  minReplicaCount: optional(count(), "Default: 0."),
  maxReplicaCount: optional(integer(1), "Default: 100."),
  triggers: required(
    list(trigger()).min(1, "the API server refuses an empty list. Add a trigger."),
    "What it scales on.",
  ),
  paused: optional(boolean(), "The annotation autoscaling.keda.sh/paused."),
}));

const advanced = once(() =>
  object({
    horizontalPodAutoscalerConfig: optional(
      object({
        name: optional(name(), "The name of the HPA that KEDA writes."),
        behavior: optional(hpaBehavior(), "Passed on to the HPA. Without it the HPA takes its older path."),
      }),
      "Settings of the HPA that KEDA writes.",
    ),
    scalingModifiers: optional(
      object({
        formula: optional(text(), "Makes one value of the named triggers."),
        target: optional(text(), "The target for that value."),
        activationTarget: optional(text(), "It is active strictly above this. Default: 0."),
        metricType: optional(oneOf("AverageValue", "Value"), "Default: AverageValue."),
      }),
      "Scales on a formula over the triggers.",
    ),
    ...inert("restoreToOriginalReplicaCount"),
  }),
);

export const scaledObject = once(() =>
  object(
    {
      ...scalerFields(),
      cooldownPeriod: defaulted(duration(), 300, "From the last active poll until it goes to zero."),
      initialCooldownPeriod: defaulted(duration(), 0, "The cooldown while no poll has been active."),
      idleReplicaCount: optional(count(), "The count while it is not active."),
      fallback: optional(
        object({
          failureThreshold: required(count(), "Failures in a row that are tolerated."),
          replicas: required(count(), "The count that a failing trigger then asks for."),
          behavior: optional(oneOf(...FALLBACK_BEHAVIORS), "Default: static."),
        }),
        "What stands in for a failing trigger.",
      ),
      advanced: optional(advanced(), "The HPA's behavior, and a formula."),
      pausedReplicas: optional(count(), "The annotation autoscaling.keda.sh/paused-replicas."),
      pausedScaleIn: optional(boolean(), "The annotation autoscaling.keda.sh/paused-scale-in."),
      pausedScaleOut: optional(boolean(), "The annotation autoscaling.keda.sh/paused-scale-out."),
      forceActivation: optional(boolean(), "The annotation autoscaling.keda.sh/force-activation."),
    },
    {
      scaleTargetRef: "Remove it: the target is the workload that holds this.",
      scalingStrategy: "Only a ScaledJob has it. Remove it, or give the workload kind: ScaledJob.",
    },
  ),
);

const rolloutStrategy = once(() =>
  optional(oneOf("immediate", "gradual", "default"), "With gradual, a change to the spec leaves the jobs."),
);

export const scaledJob = once(() =>
  object(
    {
      ...scalerFields(),
      scalingStrategy: optional(
        object({
          strategy: optional(oneOf(...JOB_STRATEGIES), "How unfinished jobs are taken off. Default: default."),
          customScalingQueueLengthDeduction: optional(integer(), "For custom: jobs that are taken off."),
          customScalingRunningJobPercentage: optional(text(), "For custom: the fraction of unfinished jobs taken off."),
          pendingPodConditions: optional(list(name()), "A job is pending until its pod has all of these."),
          multipleScalersCalculation: optional(oneOf(...CALCULATIONS), "How triggers combine. Default: max."),
        }),
        "How many jobs a poll creates.",
      ),
      rollout: optional(object({ strategy: rolloutStrategy(), ...inert("propagationPolicy") }), "What a change does."),
      rolloutStrategy: rolloutStrategy(),
      ...inert("successfulJobsHistoryLimit failedJobsHistoryLimit envSourceContainerName"),
    },
    {
      jobTargetRef: "Remove it: the job's pod is that of the workload that holds this.",
      ...Object.fromEntries(
        ["cooldownPeriod", "fallback", "advanced", "idleReplicaCount"].map((key) => [
          key,
          "Only a ScaledObject has it, and the API server refuses it on a ScaledJob. Remove it.",
        ]),
      ),
    },
  ),
);

export const kedaFields = once(() => ({
  keda: optional(
    parsedApart(() => z.union([scaledObject(), scaledJob()])),
    "A ScaledObject's spec without scaleTargetRef, or a ScaledJob's without jobTargetRef.",
  ),
  idleTime: optional(duration(), "How long a ScaledJob's started job waits for work. Default: for ever."),
}));

export type TriggerInput = Parsed<typeof trigger>;
export type ScaledObjectInput = Parsed<typeof scaledObject>;
