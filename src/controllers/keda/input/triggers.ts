import type { Place } from "../../../input/place.js";
import { readQuantity } from "../../../input/schema/values.js";
import { type HpaMetric, toMilli } from "../../../model/metrics-api.js";
import type { QueueMetricSpec, ValueMetricSpec } from "../../../model/metrics.js";
import { nearestName } from "../../../model/names.js";
import { plainNumber } from "../../../model/numbers.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import type { TriggerSpec } from "../model/spec.js";
import { Metadata, NEVER_READY, REFUSED } from "./metadata.js";
import type { TriggerInput } from "./schema.js";
import { entrySource, ownSource } from "./sources.js";
import { readThresholds, SCALER_TYPES, type Thresholds } from "./thresholds.js";

/** What a ScaledObject or a ScaledJob is built with. */
export interface ScalerContext {
  id: string;
  /** Undefined where the target is missing: the object is then only checked. */
  workload: WorkloadSpec | undefined;
  /** The entry that a trigger with this key reads. */
  entryFor(key: string): ValueMetricSpec | QueueMetricSpec | undefined;
  /** Its namespace has one, which may give its containers the requests that they lack. */
  hasLimitRange: boolean;
  downscaleStabilizationMs: number;
}

export interface Triggers {
  triggers: TriggerSpec[];
  /** What the cpu and memory triggers become. */
  resourceMetrics: HpaMetric[];
}

/** A formula's own target takes the place of the triggers'. */
type Use = "ScaledObject" | "formula" | "ScaledJob";

const FIXED_METRIC_TYPES = new Map<string, TriggerSpec["metricType"]>([
  ["pulsar", "AverageValue"],
  ["splunk-observability", "Value"],
]);

function checkRequests(resource: string, container: string | null, place: Place, context: ScalerContext): void {
  const lacking =
    context.workload &&
    context.workload.template.containers.find(
      ({ name, requests }) => (container ?? name) === name && !requests[resource],
    );
  if (!lacking || context.hasLimitRange) return;
  place.error(`container ${lacking.name} doesn't have the ${resource} request defined, ${REFUSED} Add the request.`);
}

function resourceMetric(input: TriggerInput, metadata: Metadata, place: Place, context: ScalerContext): HpaMetric {
  const older = metadata.text("type");
  if (older !== undefined) {
    const message =
      "read as metricType, as older releases did. KEDA 2.20 never scales with it: move it to the trigger's metricType.";
    metadata.place.at("type").warn(message, "triggers with metadata.type");
  }
  const type = input.metricType ?? older;
  if (type !== "Utilization" && type !== "AverageValue") {
    place.at("metricType").error(`is ${type ?? "missing"}, ${NEVER_READY} Write Utilization or AverageValue.`);
  }
  const isPercent = type !== "AverageValue";
  const amount = isPercent ? metadata.number("value", true) : readQuantity(metadata.text("value"), 3);
  if (!amount || amount < 0)
    metadata.neverReady("value", "is not a target above 0", `Give ${isPercent ? "a percentage" : "a quantity"}.`);
  const container = metadata.text("containerName") ?? null;
  checkRequests(input.type, container, place, context);
  return {
    type: container === null ? "Resource" : "ContainerResource",
    name: input.type,
    container,
    selector: [],
    target: {
      type: isPercent ? "Utilization" : "AverageValue",
      averageUtilization: isPercent ? (amount ?? 1) : null,
      averageMilliValue: isPercent ? null : Math.ceil(amount ?? 1),
      milliValue: null,
    },
  };
}

function entryToAdd(id: string, key: string, rest: string): string {
  return `\`{ workload: ${id}, name: ${key}, ${rest} }\``;
}

function refuseNoTarget(
  { type }: TriggerInput,
  { targetKey }: Thresholds,
  key: string,
  metadata: Metadata,
  { id, workload }: ScalerContext,
): void {
  const entry = `add ${entryToAdd(id, key, "target: 10, value: 0")} to metrics, with its real target`;
  if (targetKey !== null && metadata.text(`${targetKey}FromEnv`) === undefined) {
    return metadata.neverReady(targetKey, "missing", `Give it; or if a Secret holds it, ${entry}.`);
  }
  const meant = SCALER_TYPES.includes(type) ? null : nearestName(type, SCALER_TYPES);
  const cause = SCALER_TYPES.includes(type)
    ? "the manifest does not hold this trigger's target"
    : `KEDA 2.20 has no scaler "${type}"`;
  if (meant !== null) metadata.place.error(`${cause}, ${NEVER_READY} Did you mean "${meant}"?`);
  else if (workload) {
    // Most scalers of others follow KEDA's own names.
    const [target = 10] = ["targetValue", "threshold", "targetPendingRequests"]
      .map((each) => plainNumber(metadata.text(each)))
      .filter((value) => value > 0);
    metadata.place.lacks(`${cause}. To simulate it, ${entry}.`, {
      list: "metrics",
      entry: { workload: id, name: key, target, value: 0 },
    });
  }
}

function externalTriggers(
  input: TriggerInput,
  ownKey: string,
  metadata: Metadata,
  use: Use,
  context: ScalerContext,
): TriggerSpec[] {
  const { type, useCachedMetrics = false } = input;
  const { id, workload } = context;
  const own = ownSource(type, metadata, id, workload?.template.namespace ?? "default");
  const metricType = FIXED_METRIC_TYPES.get(type) ?? (input.metricType === "Value" ? "Value" : "AverageValue");
  return readThresholds(type, metadata).map((thresholds, index) => {
    const key = index === 0 ? ownKey : `${ownKey}-${thresholds.targetKey}`;
    const entry = context.entryFor(key);
    const source = own ?? entrySource(type, metadata, entry);
    const [target, activation] = [entry?.target ?? thresholds.target, entry?.activation ?? thresholds.activation];
    const needsTarget = use !== "formula" || type === "prometheus";
    if (target === undefined && needsTarget) refuseNoTarget(input, thresholds, key, metadata, context);
    else if (toMilli(target ?? 1) <= 0 && needsTarget)
      metadata.neverReady(thresholds.targetKey ?? "", "is not above 0", "Raise it.");
    else if (activation === undefined) metadata.neverReady(thresholds.activationKey ?? "", "missing", "Give it.");
    else if (source.kind === "entry" && !entry && workload) {
      const load =
        use === "ScaledJob"
          ? "queue: { arrivals: 1 }"
          : source.isQueue
            ? "queue: { arrivals: 10, perPod: 2 }"
            : "value: 10";
      const message = `no entry describes this trigger, so it always fails. Add ${entryToAdd(id, key, load)} to metrics.`;
      metadata.place.warn(message, "triggers with no entry");
    }
    return {
      key,
      type,
      metricType,
      target: toMilli(target ?? 1) / 1000,
      activation: activation ?? 0,
      useCachedMetrics,
      source,
      targetPath: thresholds.targetKey === null || entry?.target ? null : metadata.place.at(thresholds.targetKey).path,
    };
  });
}

function checkTrigger({ type, metricType, useCachedMetrics }: TriggerInput, place: Place, use: Use): void {
  const isResource = type === "cpu" || type === "memory";
  if (useCachedMetrics && (isResource || type === "cron")) {
    place.at("useCachedMetrics").error(`is not supported for "${type}" scaler, ${REFUSED} Remove it.`);
  }
  if (metricType !== undefined && use === "ScaledJob")
    place.at("metricType").error(`a ScaledJob has none, ${NEVER_READY} Remove it.`);
  else if (metricType === "Utilization" && !isResource) {
    place.at("metricType").error(`Utilization is only for cpu and memory, ${NEVER_READY} Write AverageValue or Value.`);
  }
}

export function buildTriggers(
  inputs: readonly TriggerInput[],
  list: Place,
  use: Use,
  context: ScalerContext,
): Triggers {
  const built: Triggers = { triggers: [], resourceMetrics: [] };
  const names = new Set<string>();
  const unnamed = new Map<string, number>();
  inputs.forEach((input, index) => {
    const { type, name } = input;
    const place = list.at(index);
    const metadata = new Metadata(input.metadata ?? {}, place.at("metadata"));
    if (name === undefined) unnamed.set(type, (unnamed.get(type) ?? 0) + 1);
    const key = name ?? (unnamed.get(type) === 1 ? type : `${type}-${unnamed.get(type)}`);
    if (name !== undefined && names.has(name)) place.at("name").error(`must be unique, ${REFUSED} Rename one.`);
    else if (built.triggers.some((other) => other.key === key))
      place.error(`two triggers would read the entry "${key}". Give this one another name.`);
    if (name !== undefined) names.add(name);
    checkTrigger(input, place, use);
    if (type !== "cpu" && type !== "memory")
      built.triggers.push(...externalTriggers(input, key, metadata, use, context));
    else if (use === "ScaledJob") place.warn(`a ScaledJob skips a ${type} trigger.`);
    else built.resourceMetrics.push(resourceMetric(input, metadata, place, context));
    metadata.warnOfNearMisses();
  });
  return built;
}
