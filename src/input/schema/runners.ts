import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { podOwnerFields } from "./pod.js";
import { fileOptions, series } from "./series.js";
import { checkedBy, labels, list, object, oneOrMore, optional, passedOver, required } from "./structures.js";
import {
  amount,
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
} from "./values.js";
import { countOrSeries } from "./workloads.js";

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
        ...passedOver("checkRun pullRequest push"),
      }),
      "The webhook event. Only workflowJob acts.",
    ),
    duration: optional(duration(), "How long a reservation lasts. Default: 10m."),
    ...passedOver("amount"),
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
      ...passedOver("githubAPICredentialsFrom capacityReservations"),
    },
    { scaleTargetRef: "Remove it: the target is the pool that holds this autoscaler." },
  ),
);

const scaleSet = once(() =>
  object({
    minRunners: optional(count(), "Idle runners kept on top of demand. Default: 0."),
    maxRunners: optional(count(), "The most runners. Default: no limit."),
    runnerScaleSetName: optional(name(), "The runs-on name that reaches it. Default: the pool's name."),
    scaleSetLabels: optional(list(name()), "runs-on labels that reach it instead of its name."),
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
    labels: optional(list(name()), "runs-on labels. GitHub adds self-hosted, linux and x64."),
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

const jobDuration = once(() => {
  const spread = object({
    median: required(period(), "Half of the jobs take less."),
    p95: required(period(), "95% of the jobs take less."),
  }).transform(({ median, p95 }, context) => {
    if (p95 < median) context.addIssue("p95 is below median. Swap them.");
    return { medianMs: median, p95Ms: p95 };
  });
  return checkedBy(
    () => z.union([duration(), spread]),
    (value, parse) => (isRecord(value) ? parse(spread, value) : { fixedMs: parse(duration(), value) }),
  );
});

const jobColumns = once(() =>
  object({
    at: optional(text(), "The field that holds when a job arrives."),
    duration: optional(text(), "The field that holds how long it runs."),
    end: optional(text(), "The field that holds when it ends."),
    runsOn: optional(text(), "The field that holds its labels."),
    repository: optional(text(), "The field that holds its repository."),
  }),
);

export const jobSource = once(() =>
  object({
    id: optional(name(), "Names the entry in paths. Default: its index."),
    at: optional(duration(), "When one workflow run arrives."),
    count: optional(count(), "The jobs in that run. Default: 1."),
    perHour: optional(series(), "The rate of random arrivals."),
    duration: optional(jobDuration(), "How long each job runs: a duration, or { median, p95 }."),
    file: optional(name(), "A history: GitHub's job or run lists, workflow_job webhooks, or any CSV or JSON list."),
    columns: optional(jobColumns(), "The file's own names for its fields."),
    ...fileOptions(),
    repository: optional(name(), "owner/name. Default: the file's, else the only pool's."),
    runsOn: optional(oneOrMore(name()), "The labels that a runner needs. Default: the file's, else the only pool's."),
    scale: optional(amount(), "Multiplies the number of jobs. Default: 1."),
  }),
);

export type RunnerPoolInput = Parsed<typeof runnerPool>;
export type RunnerAutoscalerInput = Parsed<typeof runnerAutoscaler>;
export type JobSourceInput = Parsed<typeof jobSource>;
