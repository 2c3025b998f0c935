import { given, refuseKeys } from "../../../input/build/context.js";
import { buildBehavior } from "../../../input/build/hpa-behavior.js";
import type { Place } from "../../../input/place.js";
import { type HpaMetric, type HpaTarget, isOutsideMetric } from "../../../model/metrics-api.js";
import type { HpaControllerSpec, HpaSpec } from "../model/spec.js";
import { hpaController, type HpaInput, type HpaMetricInput } from "./schema.js";

const BLOCKS = {
  Resource: "resource",
  ContainerResource: "containerResource",
  Pods: "pods",
  Object: "object",
  External: "external",
} as const;

export const DEFAULT_CPU_UTILIZATION = 80;

const DEFAULT_METRIC: HpaMetric = {
  type: "Resource",
  name: "cpu",
  container: null,
  selector: [],
  target: {
    type: "Utilization",
    averageUtilization: DEFAULT_CPU_UTILIZATION,
    averageMilliValue: null,
    milliValue: null,
  },
};

function exactlyOne(first: number | null, second: number | null, one: string, other: string): string | null {
  if ((first === null) !== (second === null)) return null;
  return first === null ? `must set either ${one} or ${other}` : `may not set both ${one} and ${other}`;
}

/** In the API server's words, and then by the names of the fields. */
function targetProblem(type: HpaMetric["type"], target: HpaTarget): string | null {
  const { averageUtilization: utilization, averageMilliValue: average, milliValue: whole } = target;
  if (type === "Pods") return average === null ? "must specify a positive target averageValue." : null;
  if (type === "Object") return (average ?? whole) === null ? "must set either a target value or averageValue." : null;
  const problem =
    type === "External"
      ? exactlyOne(whole, average, "a target value for metric", "a per-pod target")
      : exactlyOne(utilization, average, "a target raw value", "a target utilization");
  return problem && `${problem}. Give one of averageValue and ${type === "External" ? "value" : "averageUtilization"}.`;
}

function checkMetricName({ type, name }: HpaMetric, block: Place): void {
  if (type === "ContainerResource" && !/^(cpu|memory|ephemeral-storage)$|^hugepages-|\//.test(name)) {
    block.at("name").error(`"${name}" must be a standard resource for containers, such as cpu or memory.`);
  }
  const forbidden = /[/%]/.exec(name)?.[0];
  if (forbidden && type !== "Resource" && type !== "ContainerResource") {
    block.at("metric", "name").error(`may not contain '${forbidden}'. Metrics adapters write | for a slash.`);
  }
}

function buildMetric(input: HpaMetricInput, place: Place): HpaMetric[] {
  const key = BLOCKS[input.type];
  const others = given(input, ...Object.values(BLOCKS)).filter((other) => other !== key);
  refuseKeys(others, place, `must populate the given metric source only, and type is ${input.type}. Change one.`);
  const block = input[key];
  if (!block) {
    place.at(key).error(`must populate information for the given metric source: type ${input.type} needs this block.`);
    return [];
  }
  const { type, averageUtilization = null, averageValue = null, value = null } = block.target;
  const metric: HpaMetric = {
    type: input.type,
    name: "metric" in block ? block.metric.name : block.name,
    container: input.containerResource?.container ?? null,
    selector: "metric" in block ? (block.metric.selector ?? []) : [],
    target: { type, averageUtilization, averageMilliValue: averageValue, milliValue: value },
  };
  const problem = targetProblem(metric.type, metric.target);
  if (problem) place.at(key, "target").error(problem);
  checkMetricName(metric, place.at(key));
  return [metric];
}

/** Fills in the API server's defaults, and refuses what it refuses. */
export function buildHpa(input: HpaInput, place: Place, target: string, controller: HpaControllerSpec): HpaSpec {
  const { minReplicas = 1, maxReplicas, metrics = [], behavior } = input;
  if (maxReplicas < minReplicas) {
    place
      .at("maxReplicas")
      .error(`must be greater than or equal to minReplicas, but ${maxReplicas} is below ${minReplicas}.`);
  }
  if (minReplicas === 0 && !controller.scaleToZero) {
    place
      .at("minReplicas")
      .error(
        "must be greater than or equal to 1. If the cluster has the HPAScaleToZero gate, set hpaController.scaleToZero.",
      );
  } else if (minReplicas === 0 && !metrics.some(isOutsideMetric)) {
    place
      .at("metrics")
      .error("must specify at least one Object or External metric to support scaling to zero replicas.");
  }

  return {
    target,
    minReplicas,
    maxReplicas,
    metrics:
      metrics.length === 0
        ? [DEFAULT_METRIC]
        : metrics.flatMap((metric, index) => buildMetric(metric, place.at("metrics", index))),
    behavior: behavior ? buildBehavior(behavior, place.at("behavior"), controller.downscaleStabilizationMs) : null,
  };
}

export function buildHpaController(place: Place): HpaControllerSpec {
  const input = (place.tree && place.parse(hpaController())) ?? hpaController().parse({});
  return {
    syncPeriodMs: input.syncPeriod,
    tolerance: input.tolerance,
    scaleToZero: input.scaleToZero ?? false,
    downscaleStabilizationMs: input.downscaleStabilization,
    cpuInitializationPeriodMs: input.cpuInitializationPeriod,
    initialReadinessDelayMs: input.initialReadinessDelay,
    metricsWindowMs: input.metricsWindow,
    metricsDelayMs: input.metricsDelay,
  };
}
