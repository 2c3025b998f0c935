// Upstream: actions-runner-controller/controllers/autoscaling.go, as of March 2021
import type { AutoscalerReason, AutoscalerWorking, MetricReading } from "../model/decisions.js";
import { BUSY_METRIC, type MetricSettings } from "../model/metric-settings.js";
import { checkClassicAutoscaler } from "../model/rejection.js";
import type { RunnerControllerSpec } from "../model/spec.js";
import { busyReading, metricReason, queueReading, RUNNERS_UNAVAILABLE, RUNS_UNAVAILABLE } from "./metrics.js";
import { clamp, type Evaluation, type Failure, holdEndMs, type Pass, type RunnerRules } from "./rules.js";

const CACHE_MARGIN_MS = 10_000;
const DEFAULT_CACHE_MS = 600_000;

/** The count before reservations. */
interface Base extends Pick<AutoscalerWorking, "metrics" | "suggested" | "heldUntilMs" | "cachedUntilMs"> {
  replicas: number;
  reason: AutoscalerReason;
}

/** Labels are not looked at, only a run's first page of jobs is read, and a run without a list counts as one job. */
function readMetric(metric: MetricSettings, { github, runners, replicas }: Pass): MetricReading | Failure {
  if (metric.type === BUSY_METRIC) {
    const listed = github.listRunners();
    return listed ? busyReading(metric, { busy: listed.busy, base: runners, replicas }) : RUNNERS_UNAVAILABLE;
  }
  const runs = github.listRuns(metric.repositories);
  if (runs === null) return RUNS_UNAVAILABLE;
  const jobs = runs.routes.map(({ firstPage }) => firstPage);
  return queueReading(jobs, runs.unlistedRuns, 1);
}

function fromCache({ status: { cache }, nowMs }: Pass): Base | null {
  if (cache === null || nowMs >= cache.untilMs) return null;
  const { replicas, untilMs } = cache;
  return {
    replicas,
    reason: "CachedReplicas",
    metrics: [],
    suggested: replicas,
    heldUntilMs: null,
    cachedUntilMs: untilMs,
  };
}

/** The metric, then the limits, then the scale-down delay, which still holds in the instant of its end. */
function fromMetric(pass: Pass): Base | Failure {
  const checked = checkClassicAutoscaler(pass.pool, pass.spec);
  if ("message" in checked) return checked;
  const reading = readMetric(checked.metric, pass);
  if ("message" in reading) return reading;
  const { suggested } = reading;
  const allowed = clamp(suggested, checked.minReplicas, checked.maxReplicas);
  const base = { metrics: [reading], suggested, heldUntilMs: null, cachedUntilMs: null };
  const previous = pass.status.desiredReplicas ?? allowed;
  if (previous > allowed && holdEndMs(pass) >= pass.nowMs) {
    return { ...base, replicas: previous, reason: "ScaleDownDelay", heldUntilMs: holdEndMs(pass) };
  }
  if (allowed === suggested) return { ...base, replicas: allowed, reason: metricReason(reading) };
  return { ...base, replicas: allowed, reason: allowed > suggested ? "MinReplicas" : "MaxReplicas" };
}

/** Reservations come last, so those that a held count already includes are counted twice. */
function evaluate(pass: Pass, cacheDurationMs: number): Evaluation | Failure {
  const base = fromCache(pass) ?? fromMetric(pass);
  if ("message" in base) return base;
  const { reserved, spec } = pass;
  const { replicas, reason, ...shown } = base;
  const [minReplicas, maxReplicas] = [spec.minReplicas ?? 0, spec.maxReplicas ?? Infinity];
  const wanted = base.suggested + reserved;
  const uncappedReason = reserved > 0 ? "CapacityReservations" : reason;
  return {
    desired: Math.min(replicas + reserved, maxReplicas),
    reason: replicas + reserved > maxReplicas ? "MaxReplicas" : uncappedReason,
    working: { ...shown, reserved, wanted, minReplicas, maxReplicas, override: null },
    cache: { replicas, untilMs: base.cachedUntilMs ?? pass.nowMs + cacheDurationMs },
  };
}

/** The controller of March 2021. */
export function classicRules({ syncPeriodMs, cacheDurationMs }: RunnerControllerSpec): RunnerRules {
  const askedMs = cacheDurationMs ?? syncPeriodMs - CACHE_MARGIN_MS;
  return {
    evaluate: (pass) => evaluate(pass, askedMs > 0 ? askedMs : DEFAULT_CACHE_MS),
    check: checkClassicAutoscaler,
    minimumAt: (spec) => Math.max(0, spec.minReplicas ?? 1),
    countsJob: () => true,
    answerLifeMs: 0,
  };
}
