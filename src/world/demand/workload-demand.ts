import { Phase, type Clock } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import type { SignalRecorder, SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import type { Pod, PodChange } from "../../state/pod.js";
import type { Backlog } from "./backlog.js";
import { Census } from "./census.js";
import { feeds, metersFor, type PodQuery } from "./meter.js";
import { PodLoad } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";
import { Service } from "./service.js";
import type { StepTimer } from "./step-timer.js";

export interface DemandContext {
  scenario: Scenario;
  clock: Clock;
  signals: SignalRecorder;
}

export type UnmetFigures = Pick<Figures<"workloads">, "secondsUnmet" | "unmetFraction">;

const CPU: PodQuery = { type: "Resource", name: "cpu", container: null, selector: [] };

function worst(fractions: readonly number[]): number | null {
  return fractions.length === 0 ? null : Math.max(...fractions);
}

/** The load on one owner's pods, and how well they serve it. */
export class WorkloadDemand implements OwnedPods {
  readonly loads: readonly PodLoad[];
  readonly census: Census;
  /** The queues that its ready pods drain. */
  readonly backlogs: Backlog[] = [];
  /** The pods as they are, where the metrics APIs show them as they were. */
  private liveCensus: Census;
  private readonly warmupsMs: readonly number[];
  private readonly services: readonly Service[];
  private readonly anyUnmet: Gauge;
  private sources: SignalSource[] = [];
  private utilizationSource: SignalSource | null = null;

  constructor(
    private readonly context: DemandContext,
    specs: readonly PodMetricSpec[],
  ) {
    const { scenario, clock } = context;
    this.loads = specs.map((spec) => new PodLoad(spec, scenario.seed));
    this.warmupsMs = specs.flatMap(({ warmup }) => warmup?.forMs ?? []).sort((a, b) => a - b);
    this.census = this.liveCensus = new Census(scenario.hpaController, this.warmupsMs);
    this.services = this.loads.flatMap((load) => (load.total ? new Service(load, clock, scenario.measureFromMs) : []));
    this.anyUnmet = new Gauge(clock, scenario.measureFromMs);
  }

  /** Offers its signals under `subject`, and starts its series. */
  start(subject: string, steps: StepTimer): void {
    const unmetFraction = (): number | null =>
      worst(this.services.map(({ unmet, demand }) => (unmet.value > 0 ? unmet.value / demand.value : 0)));
    this.sources = [
      this.offerUtilization(subject),
      this.context.signals.offer(subject, { unmetFraction }),
      ...this.loads.map((load) => this.offerLoad(load)),
    ].filter(({ recorded }) => recorded);
    for (const level of this.loads.flatMap(({ levels }) => levels)) steps.follow(level, () => this.update());
    this.update();
  }

  podChanged(pod: Pod, change: PodChange): void {
    const { nowMs } = this.context.clock;
    this.census.podChanged(pod, change, nowMs);
    if (this.liveCensus !== this.census) this.liveCensus.podChanged(pod, change, nowMs);
    if (change === "bound") this.watchWarmups(pod);
    if (change !== "ready" && change !== "unready") return;
    const readyChange = change === "ready" ? 1 : -1;
    for (const service of this.services) service.addReadyPods(readyChange, pod.template);
    for (const backlog of this.backlogs) backlog.addReadyPods(readyChange, nowMs);
    this.update();
  }

  figures(): UnmetFigures {
    const used = this.services.filter(({ demand }) => demand.seconds() > 0);
    return {
      secondsUnmet: this.services.length === 0 ? null : this.anyUnmet.seconds(),
      unmetFraction: worst(used.map(({ unmet, demand }) => Math.min(1, unmet.seconds() / demand.seconds()))),
    };
  }

  private update(): void {
    let anyUnmet = 0;
    for (const service of this.services) {
      service.update();
      if (service.unmet.value > 0) anyUnmet = 1;
    }
    if (anyUnmet !== this.anyUnmet.value) this.anyUnmet.set(anyUnmet);
    for (const source of this.sources) source.touch();
  }

  private offerLoad(load: PodLoad): SignalSource {
    const { clock, signals } = this.context;
    const service = this.services.find((candidate) => candidate.load === load);
    return signals.offer(`metrics.${load.spec.id}`, {
      value: () => (load.inOutageAt(clock.nowMs) ? null : (load.total?.value ?? null)),
      unmet: () => service?.unmet.value ?? null,
    });
  }

  private offerUtilization(subject: string): SignalSource {
    const { scenario, clock, signals } = this.context;
    const loads = this.loads.filter(({ spec }) => feeds(spec, CPU));
    const meterOf = metersFor(CPU, loads);
    const cpuUtilization = (): number | null => {
      if (loads.length === 0) return null;
      this.liveCensus.advanceTo(clock.nowMs);
      let usage = 0;
      let requests = 0;
      for (const cohort of this.liveCensus.cohorts) {
        if (!cohort.ready) continue;
        const meter = meterOf(cohort.template);
        usage += cohort.count * meter.milliUsageAt(clock.nowMs, cohort, this.liveCensus.sharingPods);
        requests += cohort.count * meter.milliRequest;
      }
      return requests > 0 ? usage / requests : null;
    };
    const source = signals.offer(subject, { cpuUtilization });
    if (!source.recorded || loads.length === 0) return source;
    this.utilizationSource = source;
    if (scenario.hpaController.metricsDelayMs > 0) {
      this.liveCensus = new Census({ ...scenario.hpaController, metricsDelayMs: 0 }, this.warmupsMs);
    }
    return source;
  }

  /** Usage falls when a warm-up ends, though nothing else happens then. */
  private watchWarmups({ boundAtMs }: Pod): void {
    const { clock } = this.context;
    if (!this.utilizationSource || boundAtMs === null) return;
    for (const endMs of this.warmupsMs.map((warmupMs) => boundAtMs + warmupMs)) {
      if (endMs > clock.nowMs) clock.at(endMs, Phase.Completion, this.utilizationSource.touch);
    }
  }
}
