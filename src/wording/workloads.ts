import { formatDuration } from "../model/duration.js";
import { bytes, counted, rounded } from "../model/numbers.js";
import type { AdmissionRefusal, CronHold, LimitRangeBreach, WorkloadDecision } from "../model/workload-decisions.js";

const HOLDS: Record<CronHold, string> = {
  Forbid: "concurrencyPolicy is Forbid and a Job is unfinished",
  suspend: "the CronJob is suspended",
};

function amountText(resource: string, amount: number): string {
  return /^(memory|ephemeral-storage|hugepages-)/.test(resource) ? bytes(amount) : rounded(amount, 3);
}

function describeBreach({ limitRange, container, resource, rule, bound, amount }: LimitRangeBreach): string {
  const who = container === null ? "the pod" : `container ${container}`;
  const range = `LimitRange ${limitRange}`;
  const [has, allowed] = [amountText(resource, amount ?? 0), amountText(resource, bound)];
  switch (rule) {
    case "default":
      return `${who} requests ${has} of ${resource}, above the limit of ${allowed} that ${range} gives it`;
    case "min":
      return `${who} requests ${amount === null ? "no" : `${has} of`} ${resource}, and ${range} has a min of ${allowed}`;
    case "max":
      return `${who} has ${amount === null ? `no ${resource} limit` : `a ${resource} limit of ${has}`}, and ${range} has a max of ${allowed}`;
    case "maxLimitRequestRatio": {
      const ratio =
        amount === null
          ? `lacks a ${resource} request or limit`
          : `has a ${resource} limit ${rounded(amount)} times its request`;
      return `${who} ${ratio}, and ${range} has a maxLimitRequestRatio of ${rounded(bound)}`;
    }
  }
}

/** Why the API server refuses a pod. */
export function describeRefusal({ reason, details }: AdmissionRefusal): string {
  if (reason === "OutsideLimitRange") return describeBreach(details);
  const quota = `ResourceQuota ${details.quota}`;
  if (reason === "QuotaNeedsAmount")
    return `${quota} counts ${details.key}, which container ${details.container} does not state`;
  const [used, hard, requested] = [details.used, details.hard, details.requested].map((amount) =>
    amountText(details.resource, amount),
  );
  return `${quota} has ${used} of ${hard} ${details.key} in use, and a pod needs ${requested}`;
}

/** What would get such a pod admitted. */
export function refusalFix({ reason, details }: AdmissionRefusal): string {
  if (reason === "QuotaExceeded") return `Raise ${details.key} in the quota, or use less of it in the namespace.`;
  if (reason === "QuotaNeedsAmount") return "State it on the container, or add a LimitRange with a default.";
  return details.rule === "default"
    ? "Give the container a limit of its own."
    : "Change the pod's resources, or the range.";
}

export function describeWorkloadDecision(decision: WorkloadDecision): string {
  const { reason, details, atMs } = decision;
  switch (reason) {
    case "QuotaExceeded":
    case "QuotaNeedsAmount":
    case "OutsideLimitRange":
      return `new pods are refused: ${describeRefusal(decision)}`;
    case "JobStarted": {
      const late = atMs > details.scheduledAtMs ? `, ${formatDuration(atMs - details.scheduledAtMs)} late` : "";
      const replacing = details.replaces === null ? "" : `; the unfinished ${details.replaces} is deleted`;
      return `Job ${details.job} starts with ${counted(details.pods, "pod")}${late}${replacing}`;
    }
    case "JobSkipped": {
      const { startingDeadlineMs: deadlineMs } = details;
      const why =
        deadlineMs === null ? "the next is due" : `its starting deadline of ${formatDuration(deadlineMs)} has passed`;
      return `the run of ${formatDuration(details.scheduledAtMs)} is skipped: ${HOLDS[details.hold]}, and ${why}`;
    }
    case "JobHeld":
      return `a run is due and waits: ${details.job === null ? HOLDS[details.hold] : `concurrencyPolicy is Forbid and ${details.job} is unfinished`}`;
    case "JobCompleted":
      return `Job ${details.job} is complete after ${formatDuration(details.tookMs)}: ${counted(details.succeeded, "pod")} succeeded`;
    case "JobBackOff":
      return `Job ${details.job} lost a pod and its work, and makes none for ${formatDuration(details.waitMs)} (${counted(details.failures, "failure")} counted, backoffLimit ${details.backoffLimit})`;
    case "BackoffLimitExceeded":
      return `Job ${details.job} fails: it lost ${counted(details.failures, "pod")}, and backoffLimit is ${details.backoffLimit}`;
    case "DeadlineExceeded":
      return `Job ${details.job} fails at its activeDeadlineSeconds, after ${formatDuration(details.ranMs)}: ${counted(details.succeeded, "pod")} succeeded`;
    case "PodFailurePolicy":
      return `Job ${details.job} fails: it lost a pod, and its podFailurePolicy says FailJob`;
    case "Suspended":
      return `suspended by an event${details.pods > 0 ? `, which deletes ${counted(details.pods, "pod")}` : ""}`;
    case "Resumed":
      return `resumed by an event${details.pods > 0 ? `, and wants ${counted(details.pods, "pod")}` : ""}`;
  }
}
