// Upstream: actions-runner-controller/controllers/actions.summerwind.net/autoscaling.go
import { DAY_MS, HOUR_MS } from "../../../model/duration.js";
import type { RuleSet } from "../../../model/scenario.js";
import {
  BUSY_METRIC,
  metricSettings,
  QUEUE_METRIC,
  queueSettings,
  type MetricSettings,
  type Rejection,
} from "./metric-settings.js";
import type { RunnerAutoscalerSpec, RunnerMetricSpec, RunnerPoolSpec, ScheduledOverride } from "./spec.js";

/** A spec that has passed the checks made at the start of every pass. */
export interface CheckedAutoscaler {
  minReplicas: number;
  maxReplicas: number;
  metric: MetricSettings | null;
  /** Consulted when `metric` yields nothing, and only then does a fault in it show. */
  fallback: MetricSettings | Rejection | null;
}

export type Frequency = NonNullable<ScheduledOverride["frequency"]>;

const LONGEST_PERIOD_DAYS = { Daily: 1, Weekly: 7, Monthly: 31, Yearly: 366 };

function checkBounds(
  pool: RunnerPoolSpec,
  { minReplicas, maxReplicas }: RunnerAutoscalerSpec,
): { minReplicas: number; maxReplicas: number } | Rejection {
  if (minReplicas !== null && maxReplicas !== null) return { minReplicas, maxReplicas };
  const field = minReplicas === null ? "minReplicas" : "maxReplicas";
  const message = `horizontalrunnerautoscaler ${pool.template.namespace}/${pool.name} is missing ${field}`;
  return { path: field, message };
}

function checkFirstMetric(pool: RunnerPoolSpec, metric: RunnerMetricSpec, verb: string): MetricSettings | Rejection {
  const message = `${verb} autoscaling metrics: unsupported metric type ${JSON.stringify(metric.type)}`;
  return metricSettings(pool.scope, metric, "metrics.0") ?? { path: "metrics.0.type", message };
}

function checkFallback(
  pool: RunnerPoolSpec,
  first: RunnerMetricSpec,
  second: RunnerMetricSpec,
): MetricSettings | Rejection {
  if (first.type === BUSY_METRIC && second.type === QUEUE_METRIC) {
    return queueSettings(pool.scope, second.repositoryNames, "metrics.1");
  }
  const message =
    `invalid HRA Spec: Metrics[0] of ${first.type} cannot be combined with Metrics[1] of ${second.type}: ` +
    `The only allowed combination is 0=${BUSY_METRIC} and 1=${QUEUE_METRIC}`;
  return { path: "metrics.1", message };
}

export function checkAutoscaler(pool: RunnerPoolSpec, spec: RunnerAutoscalerSpec): CheckedAutoscaler | Rejection {
  const bounds = checkBounds(pool, spec);
  if ("message" in bounds) return bounds;
  if (spec.metrics.length > 2) {
    const message = `too many autoscaling metrics configured: It must be 0 to 2, but got ${spec.metrics.length}`;
    return { path: "metrics", message };
  }
  const [first, second] = spec.metrics;
  const metric = first ? checkFirstMetric(pool, first, "validating") : null;
  if (metric && "message" in metric) return metric;
  const fallback = first && second ? checkFallback(pool, first, second) : null;
  return { metric, fallback, ...bounds };
}

/** The classic controller reads only the first metric, and the queue when there is none. */
export function checkClassicAutoscaler(
  pool: RunnerPoolSpec,
  spec: RunnerAutoscalerSpec,
): (CheckedAutoscaler & { metric: MetricSettings }) | Rejection {
  const bounds = checkBounds(pool, spec);
  if ("message" in bounds) return bounds;
  const [first] = spec.metrics;
  const metric = first ? checkFirstMetric(pool, first, "validting") : queueSettings(pool.scope, [], "metrics");
  return "message" in metric ? metric : { metric, fallback: null, ...bounds };
}

/** As Go prints an hour or more: `25h0m0s`. */
function goDuration(durationMs: number): string {
  return `${Math.floor(durationMs / HOUR_MS)}h${Math.floor(durationMs / 60_000) % 60}m${(durationMs % 60_000) / 1000}s`;
}

/** The first recurring override that outlasts one period of its recurrence. */
export function overlongOverride(
  overrides: readonly ScheduledOverride[],
  periodMsOf: (frequency: Frequency) => number,
): Rejection | null {
  for (const [index, { startEpochMs, endEpochMs, frequency }] of overrides.entries()) {
    const lengthMs = endEpochMs - startEpochMs;
    if (frequency === null || lengthMs <= periodMsOf(frequency)) continue;
    const message =
      `override's duration ${goDuration(lengthMs)} must be equal to sor shorter than ` +
      `the duration implied by freq "${frequency}" (${goDuration(periodMsOf(frequency))})`;
    return { path: `scheduledOverrides.${index}.endTime`, message };
  }
  return null;
}

/** What upstream would reject on every pass. A fault that shows only on some passes is left to the run. */
export function autoscalerRejection(pool: RunnerPoolSpec, rules: RuleSet): Rejection | null {
  const spec = pool.autoscaler;
  if (spec === null) return null;
  const verdict =
    rules === "classic"
      ? checkClassicAutoscaler(pool, spec)
      : (overlongOverride(spec.scheduledOverrides, (frequency) => LONGEST_PERIOD_DAYS[frequency] * DAY_MS) ??
        checkAutoscaler(pool, spec));
  return "message" in verdict ? verdict : null;
}
