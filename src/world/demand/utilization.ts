import { Phase } from "../../engine/clock.js";
import { feeds, type MetricQuery } from "../../model/hpa/feeds.js";
import type { PodListener } from "../../state/pod.js";
import { Census } from "./census.js";
import type { DemandContext } from "./context.js";
import { metersFor } from "./meter.js";
import { warmupsOf, type PodLoad } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";

const CPU: MetricQuery = { type: "Resource", name: "cpu", container: null, selector: [] };

function utilizationReader(census: Census, loads: readonly PodLoad[]): (nowMs: number) => number | null {
  const meterOf = metersFor(CPU, loads);
  return (nowMs) => {
    census.advanceTo(nowMs);
    let usage = 0;
    let requests = 0;
    for (const cohort of census.cohorts) {
      if (!cohort.ready) continue;
      const meter = meterOf(cohort.template);
      usage += cohort.count * meter.milliUsageAt(nowMs, cohort, census.sharingPods);
      requests += cohort.count * meter.milliRequest;
    }
    return loads.length > 0 && requests > 0 ? usage / requests : null;
  };
}

/** Offers a workload's `cpuUtilization`. Returns what to tell of its pods' changes, if the signal is wanted and can move. */
export function offerUtilization(
  { scenario, clock, signals, steps }: DemandContext,
  subject: string,
  owner: OwnedPods,
): PodListener | null {
  const loads = owner.loads.filter(({ spec }) => feeds(spec, CPU));
  const warmupsMs = warmupsOf(loads);
  // The signal shows the pods as they are, where a delayed metrics API shows them as they were.
  const delayed = scenario.hpaController.metricsDelayMs > 0;
  const census = delayed ? new Census({ ...scenario.hpaController, metricsDelayMs: 0 }, warmupsMs) : owner.census;
  const read = utilizationReader(census, loads);
  const source = signals.offer(subject, { cpuUtilization: () => read(clock.nowMs) });
  if (!source.recorded || loads.length === 0) return null;
  for (const { levels } of loads) steps.show(levels, source);
  return (pod, change) => {
    if (delayed) census.podChanged(pod, change, clock.nowMs);
    source.touch();
    if (change !== "bound") return;
    for (const warmupMs of warmupsMs) {
      const endMs = (pod.boundAtMs ?? 0) + warmupMs;
      if (endMs > clock.nowMs) clock.at(endMs, Phase.Completion, source.touch);
    }
  };
}
