import { Phase } from "../../engine/clock.js";
import { remembered } from "../../engine/collections.js";
import { INSTANCE_TYPE_LABEL, labelValue } from "../../model/labels.js";
import type { CpuMeter } from "../../model/run.js";
import type { Node } from "../../state/node.js";
import type { World } from "../world.js";

/** A prime, so that the samples do not fall in step with a daily or hourly load. */
const SAMPLES = 199;

/** Samples the cpu that pods use on nodes of the wanted types. The list fills as the run goes. */
export function meterCpu(
  { scenario, clock, cluster, demand }: World,
  wants: (instanceType: string) => boolean,
): () => CpuMeter[] {
  const meters = new Map<string, CpuMeter>();
  const metered = new Map<Node, string>();
  cluster.onNodeChange((node, change) => {
    const instanceType = change === "added" ? labelValue(node.machine.labels, INSTANCE_TYPE_LABEL) : undefined;
    if (instanceType !== undefined && wants(instanceType)) metered.set(node, instanceType);
    else if (node.gone) metered.delete(node);
  });
  const periodMs = Math.max(1000, Math.floor((scenario.durationMs - scenario.measureFromMs) / SAMPLES));
  const sample = (): void => {
    for (const [node, instanceType] of metered) {
      const subject = node.pool ?? `nodes.${node.name}`;
      const fresh = { subject, instanceType, firstAtMs: clock.nowMs, nodeMs: 0, coreMs: 0 };
      const meter = remembered(meters, [subject, instanceType], () => fresh);
      meter.nodeMs += periodMs;
      meter.coreMs += (demand.milliCpuUsedOn(node) / 1000) * periodMs;
    }
    if (clock.nowMs + periodMs < scenario.durationMs) clock.after(periodMs, Phase.Completion, sample);
  };
  if (scenario.metrics.length > 0)
    clock.at(scenario.measureFromMs + Math.floor(periodMs / 2), Phase.Completion, sample);
  return () => [...meters.values()];
}
