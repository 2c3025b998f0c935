import { Phase } from "../../../engine/clock.js";
import { settingChanged } from "../../../model/recorder.js";
import type { Scenario } from "../../../model/scenario.js";
import { hasScale, type WorkloadSpec } from "../../../model/workloads.js";
import { steadyReading } from "../../../world/demand/steady-reading.js";
import type { World, ControllerRun } from "../../../world/world.js";
import type { HpaSpec } from "../model/spec.js";
import { listConditions } from "./conditions.js";
import { HpaController } from "./controller.js";
import { firstCount } from "./first-count.js";
import { Forecast } from "./forecast.js";
import { HEALTH_RULES } from "./health.js";
import { ScaleApi } from "./scale-api.js";

/** The first count of a workload that leaves it to its HPA.  */
function initialReplicas(scenario: Scenario, workload: WorkloadSpec): number | undefined {
  const hpa = scenario.hpas.find(({ target }) => target === workload.id);
  return hpa && firstCount(hpa, (metric) => steadyReading(scenario, workload, metric));
}

interface RunningHpa {
  pass(nowMs: number): void;
  setSpec(spec: HpaSpec): void;
  failScaleApi(verb: "get" | "update", forMs: number): void;
}

function startHpa(
  { scenario, clock, workloads, signals, recorder, demand, podAccounts }: World,
  spec: HpaSpec,
): RunningHpa {
  const target = workloads.get(spec.target);
  const scalable = target && hasScale(target.spec) ? target : null;
  const scaleApi = new ScaleApi(clock, target);
  const metricsApi = scalable && scalable.spec.selector.length > 0 ? demand.metricsApiFor(scalable.spec) : null;
  const controller = new HpaController(spec, {
    clock,
    recorder,
    settings: scenario.hpaController,
    scaleApi,
    metricsApi,
  });
  const { conditions } = controller;

  const subject = `workloads.${spec.target}`;
  const ableToScale = signals.offer(subject, { ableToScale: () => conditions.ableToScale });
  const others = signals.offer(subject, {
    scalingActive: () => conditions.scalingActive,
    scalingLimited: () => conditions.scalingLimited,
    health: () => HEALTH_RULES[scenario.rules].judge(listConditions(conditions)).status,
  });

  // A traced HPA makes every pass in full.
  const forecast = recorder.traces(subject) ? null : new Forecast(controller, ableToScale.recorded);
  scalable?.onScale(() => forecast?.invalidate());
  const noteMaximum = (): void => {
    if (scalable) podAccounts.setMaxReplicas(scalable, controller.spec.maxReplicas);
  };
  clock.after(0, Phase.Scenario, noteMaximum);
  return {
    pass(nowMs) {
      if (!forecast) controller.reconcile();
      else if (!forecast.pass(nowMs)) return;
      ableToScale.touch();
      others.touch();
    },
    setSpec(changed) {
      forecast?.catchUp();
      controller.setSpec(changed);
      noteMaximum();
    },
    failScaleApi(verb, forMs) {
      scaleApi.failFor(verb, forMs);
      forecast?.invalidate();
    },
  };
}

function start(world: World): undefined {
  const { scenario, clock, onEvent, recorder } = world;
  const hpas = new Map(scenario.hpas.map((spec) => [spec.target, startHpa(world, spec)]));
  const all = [...hpas.values()];
  if (all.length > 0)
    clock.every(scenario.hpaController.syncPeriodMs, Phase.Hpa, () => {
      for (const hpa of all) hpa.pass(clock.nowMs);
    });
  onEvent("scaleApiFailure", ({ workload, verb, forMs }) => hpas.get(workload)?.failScaleApi(verb, forMs));
  onEvent("setHpa", ({ hpa }) => {
    recorder.record(settingChanged(`workloads.${hpa.target}`, "hpa", hpa.minReplicas, hpa.maxReplicas));
    hpas.get(hpa.target)?.setSpec(hpa);
  });
}

export const HPA_RUN: ControllerRun = { start, initialReplicas };
