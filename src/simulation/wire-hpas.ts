import { listConditions, type ConditionReasons } from "../autoscalers/hpa/conditions.js";
import { HpaController } from "../autoscalers/hpa/controller.js";
import { firstCount } from "../autoscalers/hpa/first-count.js";
import { HEALTH_RULES } from "../autoscalers/hpa/health.js";
import { hasScale, ScaleApi } from "../autoscalers/hpa/scale-api.js";
import { Phase } from "../engine/clock.js";
import { Gauge } from "../engine/gauge.js";
import type { SignalSource } from "../engine/signal-recorder.js";
import type { HpaSpec } from "../model/hpa/spec.js";
import type { Figures } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { WorkloadSpec } from "../model/workloads.js";
import { Demand } from "../world/demand/demand.js";
import { steadyReading } from "../world/demand/steady-reading.js";
import type { Wiring } from "./wiring.js";

export type DemandFigures = Pick<Figures<"workloads">, "secondsAtMax" | "secondsUnmet" | "unmetFraction">;

interface WiredHpa {
  controller: HpaController;
  scaleApi: ScaleApi;
  sources: SignalSource[];
  atMax: Gauge;
  checkAtMax(): void;
}

/** The first count of a workload that leaves it to its HPA. It has at least the pods that it places. */
export function initialReplicas(scenario: Scenario, workload: WorkloadSpec): number {
  const hpa = scenario.hpas.find(({ target }) => target === workload.id);
  const fitted = hpa && hasScale(workload) ? firstCount(hpa, (metric) => steadyReading(scenario, workload, metric)) : 1;
  return Math.max(
    fitted,
    workload.placement.reduce((sum, { count }) => sum + count, 0),
  );
}

function wireHpa({ scenario, clock, workloads, signals, log }: Wiring, demand: Demand, spec: HpaSpec): WiredHpa {
  const target = workloads.get(spec.target);
  const scalable = target && hasScale(target.spec) ? target : null;
  const scaleApi = new ScaleApi(clock, target);
  const metricsApi = scalable && scalable.spec.selector.length > 0 ? demand.metricsApiFor(scalable.spec) : null;
  const subject = `workloads.${spec.target}`;
  const ableToScale = signals.offer(subject, { ableToScale: () => conditions.ableToScale });
  const others = signals.offer(subject, {
    scalingActive: () => conditions.scalingActive,
    scalingLimited: () => conditions.scalingLimited,
    health: () => HEALTH_RULES[scenario.rules].judge(listConditions(conditions)).status,
  });
  const settings = scenario.hpaController;
  const controller = new HpaController(spec, {
    clock,
    log,
    settings,
    scaleApi,
    metricsApi,
    showsAbleToScale: ableToScale.recorded,
  });
  const conditions: ConditionReasons = controller.conditions;
  scalable?.onScale(() => controller.disturb());

  const atMax = new Gauge(clock, scenario.measureFromMs);
  const checkAtMax = (): void => atMax.set(scalable && scalable.replicas >= controller.spec.maxReplicas ? 1 : 0);
  scalable?.onScale(checkAtMax);
  clock.after(0, Phase.Scenario, checkAtMax);
  return { controller, scaleApi, sources: [ableToScale, others], atMax, checkAtMax };
}

function passAll(hpas: readonly WiredHpa[], nowMs: number): void {
  for (const { controller, sources } of hpas) {
    if (controller.pass(nowMs)) for (const source of sources) source.touch();
  }
}

/** Starts demand, the metrics APIs and the HPAs. Returns each workload's figures, to be read at the end. */
export function wireHpas(wiring: Wiring): (workloadId: string) => DemandFigures {
  const { scenario, clock, cluster } = wiring;
  const demand = new Demand(wiring);
  const hpas = new Map(scenario.hpas.map((spec) => [spec.target, wireHpa(wiring, demand, spec)]));

  if (hpas.size > 0 || scenario.metrics.length > 0)
    cluster.onPodChange((pod, change) => demand.podChanged(pod, change));
  const all = [...hpas.values()];
  if (hpas.size > 0) clock.every(scenario.hpaController.syncPeriodMs, Phase.Hpa, () => passAll(all, clock.nowMs));
  wiring.onEvent("scaleApiFailure", ({ workload, verb, forMs }) => {
    const wired = hpas.get(workload);
    wired?.scaleApi.failFor(verb, forMs);
    wired?.controller.disturb();
  });
  wiring.onEvent("setHpa", ({ hpa }) => {
    const wired = hpas.get(hpa.target);
    wired?.controller.setSpec(hpa);
    wired?.checkAtMax();
  });
  return (id) => ({ secondsAtMax: hpas.get(id)?.atMax.seconds() ?? 0, ...demand.figures(id) });
}
