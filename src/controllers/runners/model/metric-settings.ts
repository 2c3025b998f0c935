// Upstream: actions-runner-controller/controllers/actions.summerwind.net/autoscaling.go
import type { RunnerScope } from "../../../model/github.js";
import { plainNumber } from "../../../model/numbers.js";
import type { RunnerMetricSpec } from "./spec.js";

export const QUEUE_METRIC = "TotalNumberOfQueuedAndInProgressWorkflowRuns";
export const BUSY_METRIC = "PercentageRunnersBusy";

/** Why upstream refuses a spec, in its words. `path` is relative to the autoscaler's spec; empty for all of it. */
export interface Rejection {
  path: string;
  message: string;
}

/** One direction of `PercentageRunnersBusy`. An adjustment above 0 takes the factor's place. */
export interface BusyStep {
  threshold: number;
  factor: number;
  adjustment: number;
}

export type MetricSettings =
  | { type: typeof BUSY_METRIC; up: BusyStep; down: BusyStep }
  /** `repositories` are `owner/name`; null for all, where the pool names no scope. */
  | { type: typeof QUEUE_METRIC; repositories: readonly string[] | null };

const METRICS_FIELD = "validating autoscaling metrics: spec.autoscaling.metrics[]";

/** NaN for text that is no finite decimal number. */
function parseSetting(text: string | null, fallback: number): number {
  if (!text) return fallback;
  const value = plainNumber(text);
  return Number.isFinite(value) ? value : NaN;
}

function unparsable(path: string, field: string): Rejection {
  return { path: `${path}.${field}`, message: `${METRICS_FIELD}.${field} cannot be parsed into a float64` };
}

function stepRejection(metric: RunnerMetricSpec, path: string, direction: "Up" | "Down"): Rejection | null {
  const adjustment = `scale${direction}Adjustment` as const;
  const factor = `scale${direction}Factor` as const;
  if (metric[adjustment] < 0) {
    return { path: `${path}.${adjustment}`, message: `${METRICS_FIELD}.${adjustment} cannot be lower than 0` };
  }
  if (metric[adjustment] > 0 && metric[factor]) {
    const message = `${METRICS_FIELD}: ${adjustment} and ${factor} cannot be specified together`;
    return { path: `${path}.${adjustment}`, message };
  }
  return Number.isNaN(parseSetting(metric[factor], 1)) ? unparsable(path, factor) : null;
}

function busySettings(metric: RunnerMetricSpec, path: string): MetricSettings | Rejection {
  const up = {
    threshold: parseSetting(metric.scaleUpThreshold, 0.8),
    factor: parseSetting(metric.scaleUpFactor, 1.3),
    adjustment: metric.scaleUpAdjustment,
  };
  const down = {
    threshold: parseSetting(metric.scaleDownThreshold, 0.3),
    factor: parseSetting(metric.scaleDownFactor, 0.7),
    adjustment: metric.scaleDownAdjustment,
  };
  if (Number.isNaN(up.threshold)) return unparsable(path, "scaleUpThreshold");
  if (Number.isNaN(down.threshold)) return unparsable(path, "scaleDownThreshold");
  return stepRejection(metric, path, "Up") ?? stepRejection(metric, path, "Down") ?? { type: BUSY_METRIC, up, down };
}

export function queueSettings(
  scope: RunnerScope | null,
  repositoryNames: readonly string[],
  path: string,
): MetricSettings | Rejection {
  if (scope === null) return { type: QUEUE_METRIC, repositories: null };
  if (scope.kind === "repository") return { type: QUEUE_METRIC, repositories: [scope.name] };
  if (scope.kind === "enterprise") {
    const problem = "spec.template.organization should not be empty on this code path";
    return { path, message: `asserting runner deployment spec to detect bug: ${problem}` };
  }
  if (repositoryNames.length === 0) {
    const problem = "is required and must have one more more entries for organizational runner deployment";
    return { path, message: `${METRICS_FIELD}.repositoryNames ${problem}` };
  }
  return { type: QUEUE_METRIC, repositories: repositoryNames.map((name) => `${scope.name}/${name}`) };
}

/** A metric with its defaults filled in, or upstream's complaint about it. Null for a type that does not exist. */
export function metricSettings(
  scope: RunnerScope | null,
  metric: RunnerMetricSpec,
  path: string,
): MetricSettings | Rejection | null {
  if (metric.type === BUSY_METRIC) return busySettings(metric, path);
  return metric.type === QUEUE_METRIC ? queueSettings(scope, metric.repositoryNames, path) : null;
}
