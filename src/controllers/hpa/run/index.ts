import { Phase } from "../../../engine/clock.js";
import { settingChanged } from "../../../model/recorder.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import type { MetricsAdapter } from "../../../model/metrics-api.js";
import { steadyReading } from "../../../world/demand/steady-reading.js";
import type { World, ControllerRun } from "../../../world/world.js";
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
  const passAll = (): void => {
    for (const hpa of all) hpa.pass(clock.nowMs);
  };
  const own = (target: string, adapter: MetricsAdapter | null): HpaObject => {
    const hpa = new HpaObject(world, target, adapter);
    byTarget.set(target, hpa);
    if (all.push(hpa) === 1) clock.every(scenario.hpaController.syncPeriodMs, Phase.Hpa, passAll);
    return hpa;
  };
  for (const spec of scenario.hpas) own(spec.target, null).apply(spec);
  world.apis.hpas = {
    own,
    firstCount: (spec, workload, adapter) =>
      firstCount(spec, (metric) => steadyReading(scenario, workload, metric, adapter)),
  };
  onEvent("scaleApiFailure", ({ workload, verb, forMs }) => byTarget.get(workload)?.failScaleApi(verb, forMs));
  onEvent("setHpa", ({ hpa }) => {
    recorder.record(settingChanged(`workloads.${hpa.target}`, "hpa", hpa.minReplicas, hpa.maxReplicas));
    byTarget.get(hpa.target)?.apply(hpa);
  });
}

export const HPA_RUN: ControllerRun = { start, initialReplicas };
