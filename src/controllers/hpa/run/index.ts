import { Phase } from "../../../engine/clock.js";
import type { MetricsAdapter } from "../../../model/metrics-api.js";
import { settingChanged } from "../../../model/recorder.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import { steadyReading } from "../../../world/demand/steady-reading.js";
import type { ControllerRun, World } from "../../../world/world.js";
import { firstCount } from "./first-count.js";
import { HpaObject } from "./hpa-object.js";

/** The first count of a workload that leaves it to its HPA.  */
function initialReplicas({ scenario }: World, workload: WorkloadSpec): number | undefined {
  const hpa = scenario.hpas.find(({ target }) => target === workload.id);
  return hpa && firstCount(hpa, (metric) => steadyReading(scenario, workload, metric));
}

function start(world: World): undefined {
  const { scenario, clock, onEvent, recorder } = world;
  const byTarget = new Map<string, HpaObject>();
  const all: HpaObject[] = [];
  // Kept apart from the objects, so that a pass visits only those that are due.
  const dueAtMs: number[] = [];
  const passAll = (): void => {
    const { nowMs } = clock;
    for (let index = 0; index < all.length; index++) if (dueAtMs[index]! <= nowMs) all[index]!.pass(nowMs);
  };
  const own = (target: string, adapter: MetricsAdapter | null): HpaObject => {
    const index = dueAtMs.push(0) - 1;
    const hpa = new HpaObject(world, target, adapter, (timeMs) => (dueAtMs[index] = timeMs));
    byTarget.set(target, hpa);
    if (all.push(hpa) === 1) clock.every(scenario.hpaController.syncPeriodMs, Phase.Hpa, passAll);
    return hpa;
  };
  for (const spec of scenario.hpas) own(spec.target, null).apply(spec);
  world.apis.hpas = {
    own,
    firstCount: (spec, workload, opening) =>
      firstCount(spec, (metric) => steadyReading(scenario, workload, metric, opening)),
  };
  onEvent("scaleApiFailure", ({ workload, verb, forMs }) => byTarget.get(workload)?.failScaleApi(verb, forMs));
  onEvent("setHpa", ({ hpa }) => {
    recorder.record(settingChanged(`workloads.${hpa.target}`, "hpa", hpa.minReplicas, hpa.maxReplicas));
    byTarget.get(hpa.target)?.apply(hpa);
  });
}

export const HPA_RUN: ControllerRun = { start, initialReplicas };
