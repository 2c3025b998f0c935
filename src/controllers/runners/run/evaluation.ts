// Upstream: actions-runner-controller/controllers/actions.summerwind.net/autoscaling.go
import type { AutoscalerReason, AutoscalerWorking, MetricReading } from "../model/decisions.js";
import { undeclaredLabels } from "../model/matching.js";
import { BUSY_METRIC, type MetricSettings } from "../model/metric-settings.js";
import { checkAutoscaler, type CheckedAutoscaler } from "../model/rejection.js";
import type { RunnerAutoscalerSpec, RunnerPoolSpec } from "../model/spec.js";
import { busyReading, metricReason, queueReading, RUNNERS_UNAVAILABLE, RUNS_UNAVAILABLE } from "./metrics.js";
import { clamp, type Evaluation, type Failure, holdEndMs, type Pass, type RunnerRules } from "./rules.js";
import { activeOverride, scheduleRejection } from "./schedule.js";

function countsJob(pool: RunnerPoolSpec, runsOn: readonly string[]): boolean {
  return runsOn.length > 0 && undeclaredLabels(pool, runsOn).length === 0;
}

function readMetric(metric: MetricSettings, { github, pool, replicas }: Pass): MetricReading | Failure {
  if (metric.type === BUSY_METRIC) {
    const runners = github.listRunners();
    if (runners === null) return RUNNERS_UNAVAILABLE;
    return busyReading(metric, { busy: runners.busy + runners.refusedToLeave, base: replicas, replicas });
  }
  const runs = github.listRuns(metric.repositories);
  if (runs === null) return RUNS_UNAVAILABLE;
  const jobs = runs.routes.filter(({ route }) => countsJob(pool, route.runsOn)).map(({ all }) => all);
  return queueReading(jobs, runs.unlistedRuns, 0);
}

/** `deciding` is null where the minimum stands in. The fallback's answer is used even when it is 0. */
function consultMetrics(
  { metric, fallback }: CheckedAutoscaler,
  pass: Pass,
): { metrics: MetricReading[]; deciding: MetricReading | null } | Failure {
  if (metric === null) return { metrics: [], deciding: null };
  const first = readMetric(metric, pass);
  if ("message" in first) return first;
  if (first.suggested > 0) return { metrics: [first], deciding: first };
  if (fallback === null) return { metrics: [first], deciding: null };
  const second = "message" in fallback ? fallback : readMetric(fallback, pass);
  return "message" in second ? second : { metrics: [first, second], deciding: second };
}

function minimumAt(spec: RunnerAutoscalerSpec, epochMs: number): number {
  const own = spec.minReplicas === null || spec.minReplicas < 0 ? 1 : spec.minReplicas;
  return activeOverride(spec.scheduledOverrides, epochMs)?.minReplicas ?? own;
}

function overrideInForce({ spec, epochMs, nowMs }: Pass): AutoscalerWorking["override"] {
  const active = activeOverride(spec.scheduledOverrides, epochMs);
  if (active === null || active.minReplicas === null) return null;
  return { index: active.index, untilMs: nowMs + active.untilEpochMs - epochMs };
}

/** The rule that had the last word. */
function reasonFor(working: AutoscalerWorking, deciding: MetricReading | null): AutoscalerReason {
  const { wanted, minReplicas, maxReplicas } = working;
  const minimum = working.override ? "ScheduledOverride" : "MinReplicas";
  if (working.heldUntilMs !== null) return "ScaleDownDelay";
  if (wanted < minReplicas) return minimum;
  if (wanted > maxReplicas) return "MaxReplicas";
  if (working.reserved > 0) return "CapacityReservations";
  return deciding ? metricReason(deciding) : minimum;
}

/** The metrics, plus the reservations, then the limits, then the scale-down delay. */
function evaluate(pass: Pass): Evaluation | Failure {
  const { spec, reserved } = pass;
  const checked = scheduleRejection(spec.scheduledOverrides, pass.epochMs) ?? checkAutoscaler(pass.pool, spec);
  if ("message" in checked) return checked;
  const consulted = consultMetrics(checked, pass);
  if ("message" in consulted) return consulted;
  const minReplicas = minimumAt(spec, pass.epochMs);
  const suggested = consulted.deciding?.suggested ?? minReplicas;
  const allowed = clamp(suggested + reserved, minReplicas, checked.maxReplicas);
  const previous = pass.status.desiredReplicas ?? allowed;
  const held = previous > allowed && holdEndMs(pass) > pass.nowMs;
  const working = {
    metrics: consulted.metrics,
    suggested,
    reserved,
    wanted: suggested + reserved,
    minReplicas,
    maxReplicas: checked.maxReplicas,
    override: overrideInForce(pass),
    heldUntilMs: held ? holdEndMs(pass) : null,
    cachedUntilMs: null,
  };
  return { desired: held ? previous : allowed, reason: reasonFor(working, consulted.deciding), working, cache: null };
}

export const CURRENT_RULES: RunnerRules = {
  evaluate,
  check: checkAutoscaler,
  minimumAt,
  countsJob,
  answerLifeMs: 60_000,
};
