import {
  mayReachZero,
  PARTITIONED_SCALERS,
  type ScalerSpec,
  type TriggerSpec,
} from "../../controllers/keda/model/spec.js";
import type { DemandEntry } from "./demand.js";
import type { LoadSource } from "./load-source.js";
import { comment, significant } from "../yaml-lines.js";

/** A made-up burst asks for this many pods, where the maximum allows. */
const BURST_PODS = 5;
/** A made-up pod works off its share of a backlog in this time. */
const CLEARING_SECONDS = 30;
/** The run time that init gives every kind of job. */
export const JOB_SECONDS = 60;

export const BURST_LINES = [
  ...comment("EDIT: made-up work for what KEDA may take to zero: none, then a steady stream, then none.", "  "),
  "  burst: { 0s: 0, 10m: 1, 30m: 0 }",
];

export function followsBurst(spec: ScalerSpec, load: LoadSource): boolean {
  return mayReachZero(spec) && !load.fromFile && spec.triggers.some(({ source }) => source.kind === "entry");
}

/** The reading that keeps that many pods busy, and is enough to wake the workload. */
function levelFor(spec: ScalerSpec, trigger: TriggerSpec, pods: number, isBurst: boolean): number {
  const modifiers = spec.kind === "ScaledObject" ? spec.modifiers : null;
  const { target, activation, metricType } = modifiers ?? trigger;
  // More pods do not lower a Value, so above its target it climbs for as long as it lasts.
  const level = metricType === "Value" ? target * (isBurst ? 1.2 : 0.95) : target * pods * 0.95;
  return Math.max(level, isBurst ? 2 * activation : 0) / (modifiers ? spec.triggers.length : 1);
}

/** An entry for each trigger that reads one. */
export function triggerEntries(
  spec: ScalerSpec,
  load: LoadSource,
  guessedTargets: ReadonlyMap<string, number>,
): DemandEntry[] {
  const isBurst = followsBurst(spec, load);
  const pods = isBurst ? Math.min(BURST_PODS, spec.maxReplicas) : Math.max(1, spec.minReplicas);
  const following = (level: number): { use: string; scale: number } => ({
    use: isBurst ? "burst" : load.name,
    scale: significant(level / (isBurst ? 1 : load.usual)),
  });
  return spec.triggers.flatMap((trigger) => {
    const { key, type, source } = trigger;
    if (source.kind !== "entry") return [];
    const level = levelFor(spec, trigger, pods, isBurst);
    const target = guessedTargets.get(source.metricId ?? "");
    const partitions = PARTITIONED_SCALERS.includes(type)
      ? Math.max(spec.maxReplicas, Math.ceil(level / trigger.target))
      : undefined;
    const perJob = Math.ceil(trigger.target);
    const shape =
      spec.kind === "ScaledJob"
        ? { queue: { arrivals: following((0.8 * pods * perJob) / JOB_SECONDS / spec.triggers.length), perJob } }
        : source.isQueue
          ? {
              queue: {
                arrivals: following((0.8 * level) / CLEARING_SECONDS),
                perPod: significant(level / pods / CLEARING_SECONDS),
              },
            }
          : { value: following(level) };
    const what =
      spec.kind === "ScaledJob"
        ? "messages a second, and how many one job takes"
        : source.isQueue
          ? "messages a second, and how many one pod takes each second"
          : "what the trigger reads";
    const note = `EDIT: ${what}, for ${spec.target}'s ${type} trigger.${target ? " Its target is a guess too." : ""}${partitions ? " So are the partitions." : ""}`;
    return {
      key: `${spec.target}:${key}`,
      note,
      fields: { workload: spec.target, name: key, target, partitions, ...shape },
    };
  });
}
