import { isFailure, propose, targetOf } from "../controllers/hpa/run/evaluator.js";
import {
  toMilli,
  type HpaTarget,
  type MetricProblem,
  type MetricReading,
  type PodSample,
} from "../model/metrics-api.js";
import { suggestion } from "../model/names.js";

/** Amounts are in any one unit, such as cores or bytes, and count to a thousandth. */
export interface GatheredPod {
  /** Leave it out for a pod that has no sample. */
  usage?: number;
  /** Needed for an `averageUtilization` target. */
  request?: number;
  /** False sets the pod aside as unready. */
  ready?: boolean;
}

/** One metric's target, and what was measured. */
export type GatheredMetric =
  | {
      type: "Resource" | "ContainerResource";
      target: { averageUtilization: number } | { averageValue: number };
      pods: readonly GatheredPod[];
    }
  | { type: "Pods"; target: { averageValue: number }; pods: readonly GatheredPod[] }
  | {
      type: "Object" | "External";
      target: { value: number } | { averageValue: number };
      value: number;
      /** What a `value` target's ratio multiplies. By default, the current count. */
      readyPods?: number;
    };

/** Replaces the rule for one type of metric. It returns a whole number of replicas, or throws if it has none. */
export type MetricEvaluator<Type extends GatheredMetric["type"] = GatheredMetric["type"]> = (
  metric: GatheredMetric & { type: Type },
  currentReplicas: number,
  options: { tolerance: number },
) => number;

export interface EvaluateOptions {
  /** How far from 1 the ratio to the target may be before the count changes. 0.1 by default. */
  tolerance?: number;
  /** By type of metric. A type that is left out keeps the HPA's rule. */
  evaluators?: { [Type in GatheredMetric["type"]]?: MetricEvaluator<Type> };
}

/** One metric gives no proposal. */
export class MetricError extends Error {
  override readonly name = "MetricError";
}

/** Some or all of a list of metrics give no proposal. */
export class MultiMetricError extends Error {
  override readonly name = "MultiMetricError";

  constructor(
    /** In the order of the metrics. */
    readonly errors: readonly MetricError[],
    /** Whether any metric gave a proposal. */
    readonly partial: boolean,
    /** The highest of those proposals, or 0. */
    readonly replicas: number,
  ) {
    super(`evaluator multi metric error: ${errors.length} errors, first error is ${errors[0]?.message ?? ""}`);
  }
}

const METRIC_TYPES: readonly string[] = ["Resource", "ContainerResource", "Pods", "Object", "External"];

const PROBLEMS: Partial<Record<MetricProblem, string>> = {
  InvalidTarget: "the target has no field that this type of metric takes",
  MissingRequest: "an averageUtilization target needs every pod's request",
  ZeroRequest: "the pods' requests add up to 0",
};

function milliOf(amount: number, field: string, least = 0): number {
  const milli = typeof amount === "number" && amount >= Math.min(0, least) ? toMilli(amount) : NaN;
  if (Number.isFinite(milli) && milli >= toMilli(least)) return milli;
  throw new MetricError(`${field} must be a number${least === -Infinity ? "" : `, ${least} or more`}`);
}

function storedTarget({ target }: GatheredMetric): HpaTarget {
  return {
    type: "averageValue" in target ? "AverageValue" : "Value",
    averageUtilization:
      "averageUtilization" in target
        ? Math.round(milliOf(target.averageUtilization, "averageUtilization", 1) / 1000)
        : null,
    averageMilliValue: "averageValue" in target ? milliOf(target.averageValue, "averageValue", 0.001) : null,
    milliValue: "value" in target ? milliOf(target.value, "the target's value", 0.001) : null,
  };
}

function sampleOf({ usage, request = 0, ready = true }: GatheredPod): PodSample {
  const state = usage === undefined ? "missing" : "counted";
  const milliUsage = milliOf(usage ?? 0, "usage");
  return { count: 1, state: ready ? state : "unready", milliUsage, milliRequest: milliOf(request, "request") };
}

function readingOf(metric: GatheredMetric, currentReplicas: number): MetricReading {
  const { type } = metric;
  switch (type) {
    case "Resource":
    case "ContainerResource":
    case "Pods": {
      const lacksRequest = metric.pods.some(({ request }) => request === undefined);
      return { samples: metric.pods.map(sampleOf), withoutRequest: lacksRequest ? "" : null };
    }
    case "Object":
    case "External": {
      const readyPods = milliOf(metric.readyPods ?? currentReplicas, "readyPods") / 1000;
      return { milliValue: milliOf(metric.value, "value", -Infinity), readyPods, hasPods: true };
    }
    default:
      throw new MetricError(`unknown metric source type ${JSON.stringify(type)}`);
  }
}

function evaluateAsHpa(metric: GatheredMetric, replicas: number, { tolerance }: { tolerance: number }): number {
  const reading = readingOf(metric, replicas);
  const target = targetOf({ type: metric.type, target: storedTarget(metric) });
  const outcome = propose(reading, target, { replicas, activePods: replicas }, tolerance);
  if (isFailure(outcome)) throw new MetricError(PROBLEMS[outcome.problem] ?? "no ready pod has a sample");
  // Rounding a small negative count up gives -0.
  return outcome.replicas + 0;
}

function evaluatorFor<Type extends GatheredMetric["type"]>(
  type: Type,
  evaluators: { [Each in GatheredMetric["type"]]?: MetricEvaluator<Each> },
): MetricEvaluator<Type> {
  const unknown = Object.keys(evaluators).find((key) => !METRIC_TYPES.includes(key));
  if (unknown !== undefined)
    throw new RangeError(`evaluators has the key ${unknown}. ${suggestion(unknown, METRIC_TYPES)}`);
  const own = METRIC_TYPES.includes(type) ? evaluators[type] : undefined;
  if (own === undefined) return evaluateAsHpa;
  if (typeof own !== "function") throw new TypeError(`evaluators.${type} must be a function`);
  return (...inputs) => {
    try {
      return own(...inputs);
    } catch (cause) {
      throw cause instanceof MetricError
        ? cause
        : new MetricError(cause instanceof Error ? cause.message : String(cause), { cause });
    }
  };
}

/** The count that one metric asks for, with no bounds, window or rate limit. Throws `MetricError`. */
export function evaluateMetric(metric: GatheredMetric, currentReplicas: number, options: EvaluateOptions = {}): number {
  const { tolerance = 0.1, evaluators = {} } = options;
  if (!Number.isInteger(currentReplicas) || currentReplicas < 0)
    throw new RangeError("currentReplicas must be a whole number, 0 or more");
  if (typeof tolerance !== "number" || !(tolerance >= 0)) throw new RangeError("tolerance must be a number, 0 or more");
  const replicas = evaluatorFor(metric.type, evaluators)(metric, currentReplicas, { tolerance });
  if (!Number.isInteger(replicas)) throw new RangeError(`evaluators.${metric.type} must return a whole number`);
  return replicas;
}

/** The highest count that any of the metrics asks for; 0 for none. Throws `MultiMetricError` if any fails. */
export function evaluateMetrics(
  metrics: readonly GatheredMetric[],
  currentReplicas: number,
  options: EvaluateOptions = {},
): number {
  const errors: MetricError[] = [];
  let replicas = 0;
  for (const [index, metric] of metrics.entries()) {
    try {
      const proposal = evaluateMetric(metric, currentReplicas, options);
      // As in k8shorizmetrics, only the first metric can take the result below 0.
      replicas = index === 0 ? proposal : Math.max(replicas, proposal);
    } catch (error) {
      if (!(error instanceof MetricError)) throw error;
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new MultiMetricError(errors, errors.length < metrics.length, replicas);
  return replicas;
}
