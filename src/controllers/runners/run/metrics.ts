// Upstream: actions-runner-controller/controllers/actions.summerwind.net/autoscaling.go
import type { AutoscalerReason, BusyReading, MetricReading, QueueReading } from "../model/decisions.js";
import { BUSY_METRIC, type BusyStep, QUEUE_METRIC } from "../model/metric-settings.js";
import type { JobCounts } from "../../../world/github/activity.js";
import type { Failure } from "./rules.js";

export const RUNS_UNAVAILABLE: Failure = { message: "GitHub's API failed to list the workflow runs" };
export const RUNNERS_UNAVAILABLE: Failure = { message: "GitHub's API failed to list the runners" };

export function queueReading(jobs: readonly JobCounts[], unlistedRuns: number, perUnlistedRun: number): QueueReading {
  const queued = jobs.reduce((sum, counts) => sum + counts.queued, 0);
  const inProgress = jobs.reduce((sum, counts) => sum + counts.inProgress, 0);
  const suggested = queued + inProgress + unlistedRuns * perUnlistedRun;
  return { type: QUEUE_METRIC, queued, inProgress, unlistedRuns, suggested };
}

type Step = Pick<BusyReading, "step" | "factor" | "adjustment" | "suggested">;

function takeStep(step: "up" | "down", { factor, adjustment }: BusyStep, base: number): Step {
  const up = step === "up";
  if (adjustment > 0) return { step, factor: null, adjustment, suggested: up ? base + adjustment : base - adjustment };
  return { step, factor, adjustment: null, suggested: up ? Math.ceil(base * factor) : Math.trunc(base * factor) };
}

/** Plain doubles, as upstream: 50 × 1.1 rounds up to 56, and 0 of 0 is NaN, which passes neither threshold. */
export function busyReading(
  { up, down }: { up: BusyStep; down: BusyStep },
  { busy, base, replicas }: { busy: number; base: number; replicas: number },
): BusyReading {
  const fraction = busy / base;
  let step: Step = { step: "none", factor: null, adjustment: null, suggested: replicas };
  if (fraction >= up.threshold) step = takeStep("up", up, base);
  else if (fraction < down.threshold) step = takeStep("down", down, base);
  return { type: BUSY_METRIC, busy, base, scaleUpThreshold: up.threshold, scaleDownThreshold: down.threshold, ...step };
}

const BUSY_REASONS = { up: "AboveBusyThreshold", down: "BelowBusyThreshold", none: "WithinBusyThresholds" } as const;

export function metricReason(reading: MetricReading): AutoscalerReason {
  return reading.type === QUEUE_METRIC ? "QueuedAndRunningJobs" : BUSY_REASONS[reading.step];
}
