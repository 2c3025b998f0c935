import * as z from "zod";
import { podOwnerFields } from "../../../input/schema/pod.js";
import { countOrSeries } from "../../../input/schema/series.js";
import { inert, labels, list, object, optional, required, resources } from "../../../input/schema/structures.js";
import {
  boolean,
  count,
  duration,
  integer,
  name,
  once,
  oneOf,
  period,
  text,
  timestamp,
  type Parsed,
} from "../../../input/schema/values.js";

const runnerMetric = once(() =>
  object({
    type: required(text(), "TotalNumberOfQueuedAndInProgressWorkflowRuns or PercentageRunnersBusy."),
    repositoryNames: optional(list(name()), "The repositories whose jobs an organization's pool counts."),
    scaleUpThreshold: optional(text(), "Scale up at this busy fraction or above. Default: 0.8."),
    scaleDownThreshold: optional(text(), "Scale down below this busy fraction. Default: 0.3."),
    scaleUpFactor: optional(text(), "Multiplies the count on the way up. Default: 1.3."),
    scaleDownFactor: optional(text(), "Multiplies the count on the way down. Default: 0.7."),
    scaleUpAdjustment: optional(integer(), "Runners to add, instead of the factor."),
    scaleDownAdjustment: optional(integer(), "Runners to remove, instead of the factor."),
  }),
);

const scheduledOverride = once(() =>
  object({
    startTime: required(timestamp(), "When it first begins."),
    endTime: required(timestamp(), "When it first ends."),
    minReplicas: optional(count(), "The minimum meanwhile."),
    recurrenceRule: optional(
      object({
        frequency: optional(oneOf("Daily", "Weekly", "Monthly", "Yearly"), "How often it begins again."),
        untilTime: optional(timestamp(), "The latest time at which it begins."),
      }),
      "Repeats it.",
    ),
  }),
);

const scaleUpTrigger = once(() =>
  object({
    githubEvent: optional(
      object({
        workflowJob: optional(z.unknown(), "Write {} to reserve a runner for each queued job."),
        ...inert("checkRun pullRequest push"),
      }),
      "The webhook event. Only workflowJob acts.",
    ),
    duration: optional(duration(), "How long a reservation lasts. Default: 10m."),
    ...inert("amount"),
  }),
);

export const runnerAutoscaler = once(() =>
  object(
    {
      minReplicas: optional(integer(), "The fewest runners."),
      maxReplicas: optional(count(), "The most runners."),
      scaleDownDelaySecondsAfterScaleOut: optional(count(), "How long a scale-out holds. Default: 600."),
      metrics: optional(list(runnerMetric()), "What is polled: one metric, or two as a fallback pair."),
      scheduledOverrides: optional(list(scheduledOverride()), "Other minimums at set times. The first active wins."),
      scaleUpTriggers: optional(list(scaleUpTrigger()), "Webhook scaling."),
      ...inert("githubAPICredentialsFrom capacityReservations"),
    },
    { scaleTargetRef: "Remove it: the target is the pool that holds this autoscaler." },
  ),
);

const scaleSet = once(() =>
  object({
    minRunners: optional(count(), "Idle runners kept on top of demand. Default: 0."),
    maxRunners: optional(count(), "The most runners. Default: no limit."),
    runnerScaleSetName: optional(name(), "The runs-on name that reaches it. Default: the pool's name."),
    scaleSetLabels: optional(list(name()), "runs-on labels that reach it beside its name."),
  }),
);

export const runnerPool = once(() =>
  object({
    ...podOwnerFields(),
    replicas: optional(countOrSeries(), "Runners at 0s; a series where nothing else scales the pool."),
    podLabels: optional(labels(), "Labels of its pods. Default: app: NAME."),
    repository: optional(name(), "The one repository that it serves, as owner/name."),
    organization: optional(name(), "The organization that it serves."),
    enterprise: optional(name(), "The enterprise that it serves."),
    labels: optional(list(name()), "runs-on labels. GitHub adds self-hosted, the system and the architecture."),
    gracefulStopTimeout: optional(
      duration(),
      "How long a busy runner whose pod is deleted waits for its job. Default: 0s.",
    ),
    workflowPod: optional(
      object({
        requests: optional(resources(), "Default: the limits."),
        limits: optional(resources(), "The most that it may use."),
      }),
      "For containerMode kubernetes: the pod that a runner makes on its own node for each job.",
    ),
    ephemeral: optional(boolean(), "Whether a runner ends after one job. Default: true."),
    autoscaler: optional(runnerAutoscaler(), "A HorizontalRunnerAutoscaler's spec, without scaleTargetRef."),
    scaleSet: optional(scaleSet(), "Makes it a runner scale set."),
  }),
);

export const runnerController = once(() =>
  object({
    syncPeriod: optional(period(), "Time between passes. Default: 1m, or 10m under the classic rules."),
    cacheDuration: optional(duration(), "Classic rules only: how long a computed count is reused."),
  }),
);

export type RunnerPoolInput = Parsed<typeof runnerPool>;
export type RunnerAutoscalerInput = Parsed<typeof runnerAutoscaler>;
