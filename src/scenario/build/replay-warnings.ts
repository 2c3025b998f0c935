import type { Place } from "../../input/place.js";
import { textAt } from "../../input/tree/tree.js";
import { formatDuration, MINUTE_MS } from "../../model/duration.js";
import { counted, rounded } from "../../model/numbers.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { Series } from "../../model/series.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { milliLimitOf } from "../../world/demand/usage-reader.js";

/** A sample this close to the limit is a throttled one. */
const NEAR = 0.05;
const LASTING_MS = 5 * MINUTE_MS;

function isFromFile(series: Place, root: Place): boolean {
  return Boolean(series.at("file").tree ?? root.at("series", textAt(series.tree, "use") ?? "", "file").tree);
}

/** How long the series stays at the ceiling; 0 if it ever passes it. */
function timeAtCeilingMs(series: Series, ceiling: number, { seed, durationMs }: Scenario): number {
  const reader = readSeries(series, seed);
  let totalMs = 0;
  for (let atMs = 0; atMs < durationMs;) {
    const value = reader.heldValueAt(atMs);
    const untilMs = Math.min(durationMs, reader.nextChangeAfter(atMs));
    if (value > ceiling * (1 + NEAR)) return 0;
    if (value >= ceiling * (1 - NEAR)) totalMs += untilMs - atMs;
    atMs = untilMs;
  }
  return totalMs;
}

/** The counts of pods at which the real workload may have been stuck. */
function likelyCounts({ id, replicas }: WorkloadSpec, { hpas }: Scenario): number[] {
  const hpa = hpas.find(({ target }) => target === id);
  if (hpa) return [hpa.maxReplicas];
  return replicas?.source.kind === "constant" ? [replicas.source.value] : [];
}

/** An export shows what pods used, and throttled pods wanted more than that. */
export function warnOfThrottledReplays(scenario: Scenario, root: Place): void {
  const places = new Map(
    root
      .at("metrics")
      .items()
      .map((place) => [place.key, place]),
  );
  for (const metric of scenario.metrics) {
    if (metric.kind !== "pods" || metric.name !== "cpu") continue;
    for (const key of ["total", "perPod"] as const) {
      const [series, place] = [metric[key], places.get(metric.id)?.at(key)];
      if (!series || !place || !isFromFile(place, root)) continue;
      const workload = scenario.workloads.find(({ id }) => id === metric.workload);
      const limit = workload ? milliLimitOf(metric, workload.template) / 1000 : Infinity;
      if (!workload || limit === Infinity) continue;
      for (const pods of key === "total" ? likelyCounts(workload, scenario) : [1]) {
        const lastedMs = timeAtCeilingMs(series, pods * limit, scenario);
        if (lastedMs < LASTING_MS) continue;
        const message = `sits at the cpu limit of ${counted(pods, "pod")} (${rounded(pods * limit, 3)}) for ${formatDuration(lastedMs)}, so the true demand was higher. Replay requests instead, scaled to cores.`;
        place.warn(message, "cpu series that sit at the limit");
      }
    }
  }
}
