import * as z from "zod";
import { inert, list, object, optional, required } from "../../input/schema/structures.js";
import { boolean, count, integer, name, once, oneOf, text } from "../../input/schema/values.js";

const podCondition = once(() =>
  object({
    type: required(name(), "A pod that is evicted, preempted or lost with its node has DisruptionTarget."),
    status: optional(text(), "Default: True."),
  }),
);

const podFailureRule = once(() =>
  object({
    action: required(oneOf("Ignore", "Count", "FailJob", "FailIndex"), "What a failure that matches does."),
    onPodConditions: optional(list(podCondition()), "The rule matches a pod that has any of these."),
    onExitCodes: optional(z.unknown(), "Never matches, since exit codes are not simulated."),
    ...inert("name"),
  }),
);

/** The keys of a Job's spec, and of a CronJob's `jobTemplate.spec`. */
export const jobFields = once(() => ({
  parallelism: optional(count(), "The most pods that a Job runs at once. Default: 1."),
  completions: optional(count(), "The pods that must succeed. Default: none is added once one has."),
  backoffLimit: optional(count(), "A Job fails when it has lost more pods than this. Default: 6."),
  activeDeadlineSeconds: optional(
    integer(0, Number.MAX_SAFE_INTEGER),
    "A Job fails this long after it starts. Default: never.",
  ),
  podFailurePolicy: optional(
    object({ rules: required(list(podFailureRule()), "The first that matches decides.") }),
    "As on a Job.",
  ),
  podReplacementPolicy: optional(
    oneOf("TerminatingOrFailed", "Failed"),
    "With Failed, a lost pod is replaced only once it is gone.",
  ),
  suspend: optional(boolean(), "A suspended Job has no pods, and a suspended CronJob starts no Job."),
}));

export const cronJobFields = once(() => ({
  schedule: optional(text(), "A CronJob's five fields, or a macro such as @hourly. It is read against `start`."),
  timeZone: optional(text(), "The zone of the schedule, such as Europe/Berlin. Default: UTC."),
  concurrencyPolicy: optional(
    oneOf("Allow", "Forbid", "Replace"),
    "What a run does about an unfinished Job. Default: Allow.",
  ),
  startingDeadlineSeconds: optional(
    integer(0, Number.MAX_SAFE_INTEGER),
    "How late a run may start. Default: no limit.",
  ),
}));

export const jobKeys = once(() => Object.keys(jobFields()));
export const cronJobKeys = once(() => Object.keys(cronJobFields()));
