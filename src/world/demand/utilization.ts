import { Phase } from "../../engine/clock.js";
import { feeds, type MetricQuery } from "../../model/metrics-api.js";
import type { PodListener } from "../../state/pod.js";
import { PodCohorts } from "./pod-cohorts.js";
import type { DemandContext } from "./context.js";
import { usageReadersFor } from "./usage-reader.js";
import { warmupsOf, type PodLoad } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";

const CPU: MetricQuery = { type: "Resource", name: "cpu", container: null, selector: [] };

function utilizationReader(cohorts: PodCohorts, loads: readonly PodLoad[]): (nowMs: number) => number | null {
  const readerOf = usageReadersFor(CPU, loads);
  return (nowMs) => {
    cohorts.advanceTo(nowMs);
    let usage = 0;
    let requests = 0;
    for (const cohort of cohorts.all) {
      if (!cohort.ready) continue;
      const reader = readerOf(cohort.template);
      usage += cohort.count * reader.milliUsageAt(nowMs, cohort, cohorts.sharingPods);
      requests += cohort.count * reader.milliRequest;
    }
    return loads.length > 0 && requests > 0 ? usage / requests : null;
  };
}

/** Offers a workload's `cpuUtilization`. Returns what to tell of its pods' changes, if the signal is wanted and can move. */
export function offerUtilization(
  { sampling, clock, signals, steps }: DemandContext,
  subject: string,
  owner: OwnedPods,
): PodListener | null {
  const loads = owner.loads.filter(({ spec }) => feeds(spec, CPU));
  const warmupsMs = warmupsOf(loads);
  // The signal shows the pods as they are, where a delayed metrics API shows them as they were.
  const delayed = sampling.metricsDelayMs > 0;
  const cohorts = delayed ? new PodCohorts({ ...sampling, metricsDelayMs: 0 }, warmupsMs) : owner.cohorts;
  const read = utilizationReader(cohorts, loads);
  const source = signals.offer(subject, { cpuUtilization: () => read(clock.nowMs) });
  if (!source.recorded || loads.length === 0) return null;
  for (const { levels } of loads) steps.show(levels, source);
  return (pod, change) => {
    if (delayed) cohorts.podChanged(pod, change, clock.nowMs);
    source.touch();
    if (change !== "bound") return;
    for (const warmupMs of warmupsMs) {
      const endMs = (pod.boundAtMs ?? 0) + warmupMs;
      if (endMs > clock.nowMs) clock.at(endMs, Phase.Completion, source.touch);
    }
  };
}
