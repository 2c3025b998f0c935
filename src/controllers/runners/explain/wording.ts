import { formatDuration } from "../../../model/duration.js";
import type { JobRoute, PoolMismatch } from "../../../model/github.js";
import { listed } from "../../../model/names.js";
import { counted, percent } from "../../../model/numbers.js";
import { quoting } from "../../../wording/phrases.js";
import type {
  AutoscalerDecision,
  AutoscalerWorking,
  BusyReading,
  MetricReading,
  PoolState,
  QueueReading,
  RunnerDecision,
  ScaleSetWorking,
  UncountedJobs,
  WaitCause,
} from "../model/decisions.js";
import { BUSY_METRIC, QUEUE_METRIC } from "../model/metric-settings.js";

const WAITING_FOR: Record<Exclude<WaitCause, "nothing">, string> = {
  "runner-startup": "a runner to start",
  node: "a node",
  replacement: "a runner to be replaced",
  "free-runner": "a free runner",
  "scale-up": "a scale-up",
};

const POD_LOSSES = new Map([
  ["evicted", "was evicted from"],
  ["preempted", "was preempted on"],
  ["node-failed", "was deleted from the failed node"],
  ["node-gone", "vanished with"],
]);

const WORKFLOW_POD_LOSSES = new Map([
  ["workflow-pod-no-room", "found no room on"],
  ["workflow-pod-not-admitted", "was refused by a quota or a limit range on its way to"],
  ["workflow-pod-deleted", "was deleted from"],
]);

function clauses(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join("; ");
}

/** Empty unless jobs have already been kept waiting, or are about to be. */
function describeQueue({ queued, longestWaitMs, waitingFor }: PoolState): string {
  if (waitingFor === null || waitingFor === "nothing") return "";
  const longest = longestWaitMs ? ` (${queued > 1 ? "up to " : ""}${formatDuration(longestWaitMs)})` : "";
  return `${counted(queued, "job")} waiting for ${WAITING_FOR[waitingFor]}${longest}`;
}

function describeQueueReading({ queued, inProgress, unlistedRuns, suggested }: QueueReading): string {
  if (unlistedRuns > 0) return `the jobs of ${counted(unlistedRuns, "run")} cannot be listed: counted as ${suggested}`;
  return suggested === 0 ? "no job counted" : `${queued} queued + ${counted(inProgress, "running job")}`;
}

function describeBusyReading(reading: BusyReading): string {
  const { busy, base, step, factor, adjustment, suggested } = reading;
  const [up, down] = [percent(reading.scaleUpThreshold, 1), percent(reading.scaleDownThreshold, 1)];
  const share = `${busy} of ${counted(base, "runner")} busy${base > 0 ? ` (${percent(busy / base, 1)})` : ""}`;
  if (step === "none") return base > 0 ? `${share}, between ${down} and ${up}` : share;
  const change = factor === null ? `${step === "up" ? "+" : "−"} ${adjustment}` : `× ${factor}`;
  return `${share}, ${step === "up" ? `at least ${up}` : `below ${down}`}: ${base} ${change} → ${suggested}`;
}

function describeReading(reading: MetricReading): string {
  return reading.type === QUEUE_METRIC ? describeQueueReading(reading) : describeBusyReading(reading);
}

function describeMinimum({ minReplicas, override }: AutoscalerWorking): string {
  if (override === null) return `minReplicas ${minReplicas}`;
  return `the scheduled minimum of ${minReplicas} (until ${formatDuration(override.untilMs)})`;
}

/** Where `wanted` comes from. */
function describeDemand(working: AutoscalerWorking): string {
  const { metrics, suggested, reserved, cachedUntilMs } = working;
  const parts = metrics.map(describeReading);
  if (cachedUntilMs !== null) parts.push(`${suggested} cached until ${formatDuration(cachedUntilMs)}`);
  else if (metrics.at(-1)?.suggested !== suggested) parts.push(describeMinimum(working));
  const base = parts.join(", so ");
  return reserved > 0 ? `${base} + ${reserved} reserved` : base;
}

/** What came between `wanted` and the count. */
function describeLastWord({ reason, details, to }: AutoscalerDecision): string {
  const { wanted, heldUntilMs, maxReplicas } = details;
  const restraints = [
    heldUntilMs !== null && `held by the scale-down delay until ${formatDuration(heldUntilMs)}`,
    reason === "MaxReplicas" && `limited by maxReplicas ${maxReplicas}`,
  ].filter(Boolean);
  const reading = details.metrics.at(-1);
  const alreadyShown = reading?.type === BUSY_METRIC && reading.step !== "none" && reading.suggested === wanted;
  if (restraints.length > 0) return `${alreadyShown ? "" : `wants ${wanted}, `}${restraints.join(", ")}`;
  return to !== null && wanted < to && wanted < details.minReplicas ? `raised to ${describeMinimum(details)}` : "";
}

function describeRoute({ repository, runsOn }: JobRoute): string {
  return `[${runsOn.join(", ")}]${repository === null ? "" : ` in ${repository}`}`;
}

/** Why the autoscaler wants no runner for these jobs. */
export function describeBlindSpot({ cause, labels, repository }: UncountedJobs): string {
  switch (cause) {
    case "no-queue-metric":
      return "no metric or webhook looks at the queue";
    case "undeclared-labels":
      return `the pool's labels do not include ${listed(labels.map((label) => `"${label}"`))}`;
    case "no-labels":
      return "the queue metric skips jobs without labels";
    case "repository-not-listed":
      return `${repository} is not in the metric's repositoryNames`;
    case "webhook-goes-elsewhere":
      return "another pool's autoscaler gets their webhooks";
  }
}

/** The way from the metrics and reservations to the count. */
export function describeArithmetic(decision: AutoscalerDecision): string {
  const lastWord = describeLastWord(decision);
  return `${describeDemand(decision.details)}${lastWord && `: ${lastWord}`}`;
}

function describePass(decision: AutoscalerDecision): string {
  const { details } = decision;
  const arithmetic = describeArithmetic(decision);
  if (decision.reason !== "StuckAtZero")
    return clauses(arithmetic, decision.action === "hold" && describeQueue(details.pool));
  const causes = [...new Set(details.uncounted.map(describeBlindSpot))];
  return clauses(`stuck at 0 with ${counted(details.pool.queued, "job")} queued: ${arithmetic}`, listed(causes));
}

export function describeScaleSet({ assignedJobs, minRunners, maxRunners }: ScaleSetWorking): string {
  const demand = `${counted(assignedJobs, "job")} queued or running + ${counted(minRunners, "spare")}`;
  const wanted = assignedJobs + minRunners;
  return wanted > maxRunners ? `${demand}: wants ${wanted}, limited by maxRunners ${maxRunners}` : demand;
}

function describeMismatch({ pool, outOfScope, missingLabels }: PoolMismatch): string {
  const faults = [
    outOfScope && "serves other repositories",
    missingLabels.length > 0 && `lacks ${listed(missingLabels)}`,
  ];
  return `${pool} ${faults.filter(Boolean).join(" and ")}`;
}

export function describeRunnerDecision(decision: RunnerDecision): string {
  switch (decision.reason) {
    case "AssignedJobs":
    case "MaxRunners":
      return clauses(
        describeScaleSet(decision.details),
        decision.action === "hold" && describeQueue(decision.details.pool),
      );
    case "FixedReplicas": {
      const { pool } = decision.details;
      return clauses(`replicas is ${decision.to}`, `${pool.busy} of ${pool.online} online busy`, describeQueue(pool));
    }
    case "RunnerAutoscalingFailure":
      return clauses(`the pass failed: ${decision.details.error}`, describeQueue(decision.details.pool));
    case "JobsNotCounted": {
      const jobs = `${counted(decision.details.count, "queued job")} for ${describeRoute(decision.details)}`;
      return `the autoscaler overlooks ${jobs}: ${describeBlindSpot(decision.details)}`;
    }
    case "NoMatchingPool": {
      const why = listed(decision.details.mismatches.map(describeMismatch), 3, "; ") || "there is none";
      return `no pool can run jobs for ${describeRoute(decision.details)}: ${why}`;
    }
    case "JobLost": {
      const { runner, node, cause, ranMs } = decision.details;
      const ofWorkflowPod = WORKFLOW_POD_LOSSES.get(cause);
      const loss = `${ofWorkflowPod ?? POD_LOSSES.get(cause) ?? "was deleted from"} ${node ?? "its node"}`;
      return `a job was lost after ${formatDuration(ranMs)}: the ${ofWorkflowPod ? "workflow " : ""}pod of runner ${runner} ${loss}`;
    }
    case "JobCancelled":
      return `a ${decision.details.wasRunning ? "running" : "queued"} job was cancelled ${formatDuration(decision.details.afterMs)} after it arrived`;
    case "GracefulStop": {
      const { runner, waitMs, jobLeftMs } = decision.details;
      return `runner ${runner} is told to stop, and waits up to ${formatDuration(waitMs)} for its job, which has ${formatDuration(jobLeftMs)} left`;
    }
    case "JobTimedOut":
      return `${counted(decision.details.count, "job")} failed after ${formatDuration(decision.details.waitedMs)} in the queue`;
    case "JobRanTooLong":
      return `GitHub ended the job on runner ${decision.details.runner} after ${formatDuration(decision.details.ranMs)}`;
    default:
      return describePass(decision);
  }
}

/** The setting that would make the autoscaler count the jobs. */
export function blindSpotFix({ cause, labels, repository }: UncountedJobs): string {
  switch (cause) {
    case "no-queue-metric":
      return `Add ${QUEUE_METRIC} as a second metric, or a workflowJob trigger, or set minReplicas to 1.`;
    case "undeclared-labels":
      return `Add ${listed(labels.map((label) => `"${label}"`))} to the pool's labels: the autoscaler does not know those that GitHub adds.`;
    case "no-labels":
      return "Give the jobs a runs-on that has the pool's labels.";
    case "repository-not-listed":
      return `Add ${repository} to the metric's repositoryNames.`;
    case "webhook-goes-elsewhere":
      return "Give each pool a label of its own, and name it in the jobs' runs-on.";
  }
}

export const quoted = quoting(describeRunnerDecision);
