import type { Place } from "../../../input/place.js";
import { count } from "../../../input/schema/values.js";
import { plainNumber } from "../../../model/numbers.js";
import type { ScaledJobSpec } from "../model/spec.js";
import { kedaFields, scaledJob } from "./schema.js";
import { buildTriggers, type ScalerContext } from "./triggers.js";

/** `entry` is the workload's. */
export function buildScaledJob(entry: Place, context: ScalerContext): ScaledJobSpec | undefined {
  const place = entry.at("keda");
  const input = place.parse(scaledJob());
  if (!input) return undefined;
  const { paused = false, ...spec } = input;
  const { minReplicaCount: min = 0, maxReplicaCount: max, scalingStrategy = {} } = spec;
  const { strategy = "default", pendingPodConditions: conditions = [] } = scalingStrategy;
  const percentage = plainNumber(scalingStrategy.customScalingRunningJobPercentage);
  const { triggers } = buildTriggers(spec.triggers, place.at("triggers"), "ScaledJob", context);
  const deadlineSeconds = entry.at("activeDeadlineSeconds").parse(count().optional());
  if (spec.rollout?.strategy === "default") {
    place
      .at("rollout", "strategy")
      .warn("read as immediate, as older releases did. KEDA 2.20 refuses it: write immediate.");
  }
  if (strategy === "custom" && Number.isNaN(percentage)) {
    place
      .at("scalingStrategy", "strategy")
      .warn("KEDA uses the default strategy while customScalingRunningJobPercentage is not a number.");
  }
  if (context.workload?.runMs === null && !triggers.some(({ source }) => source.kind === "github")) {
    const { name, template } = context.workload;
    const namespace = template.namespace === "default" ? "" : `, namespace: ${template.namespace}`;
    const message = `missing. Say how long one job works: add \`{ name: ${name}${namespace}, runTime: 1m }\` to workloads.`;
    entry
      .at("runTime")
      .lacks(message, { list: "workloads", entry: { name, namespace: template.namespace, runTime: "1m" } });
  }
  return {
    kind: "ScaledJob",
    target: context.id,
    generation: JSON.stringify(spec),
    pollingMs: spec.pollingInterval,
    minReplicas: Math.min(min, max ?? min),
    maxReplicas: max ?? min + 100,
    room: max === undefined ? 100 : min > max ? max : max - min,
    triggers,
    paused,
    strategy: strategy === "custom" && Number.isNaN(percentage) ? "default" : strategy,
    queueLengthDeduction: scalingStrategy.customScalingQueueLengthDeduction ?? 0,
    runningJobPercentage: percentage || 0,
    calculation: scalingStrategy.multipleScalersCalculation ?? "max",
    pendingUntil: conditions.length > 0 && conditions.every((type) => type === "PodScheduled") ? "bound" : "started",
    keepsJobsOnChange: (spec.rolloutStrategy ?? spec.rollout?.strategy) === "gradual",
    idleMs: entry.at("idleTime").parse(kedaFields().idleTime) ?? null,
    activeDeadlineMs: deadlineSeconds === undefined ? null : deadlineSeconds * 1000,
  };
}
