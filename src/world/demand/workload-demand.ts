import { Gauge } from "../../engine/gauge.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { Pod, PodChange, PodListener } from "../../state/pod.js";
import type { Backlog } from "./backlog.js";
import { Census } from "./census.js";
import type { DemandContext } from "./context.js";
import { PodLoad, warmupsOf } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";
import { Service } from "./service.js";
import { offerUtilization } from "./utilization.js";

export type UnmetFigures = Pick<Figures<"workloads">, "secondsUnmet" | "unmetFraction">;

function worst(fractions: readonly number[]): number | null {
  return fractions.length === 0 ? null : Math.max(...fractions);
}

/** The load on one owner's pods, and how well they serve it. */
export class WorkloadDemand implements OwnedPods {
  readonly loads: readonly PodLoad[];
  readonly census: Census;
  /** The queues that its ready pods drain. */
  readonly backlogs: Backlog[] = [];
  private readonly services: readonly Service[];
  private readonly anyUnmet: Gauge;
  private readonly unmetSources: SignalSource[] = [];
  private showUtilization: PodListener | null = null;

  constructor(
    private readonly context: DemandContext,
    specs: readonly PodMetricSpec[],
  ) {
    const { scenario, clock } = context;
    this.loads = specs.map((spec) => new PodLoad(spec, scenario.seed));
    this.census = new Census(scenario.hpaController, warmupsOf(this.loads));
    this.services = this.loads.flatMap(({ spec, total }) =>
      total ? new Service(spec, total, context, () => this.unmetChanged()) : [],
    );
    this.anyUnmet = new Gauge(clock, scenario.measureFromMs);
  }

  /** Offers its signals under `subject`, and starts to follow its demand. */
  start(subject: string): void {
    const { clock, signals, steps } = this.context;
    this.showUtilization = offerUtilization(this.context, subject, this);
    const unmetFraction = (): number | null => worst(this.services.map((service) => service.unmetFractionNow()));
    this.unmetSources.push(signals.offer(subject, { unmetFraction }));
    for (const load of this.loads) {
      const prefix = `metrics.${load.spec.id}`;
      const service = this.services.find(({ spec }) => spec === load.spec);
      const value = (): number | null =>
        load.total && !load.inOutageAt(clock.nowMs) ? load.total.valueAt(clock.nowMs) : null;
      steps.show(load.levels, signals.offer(prefix, { value }));
      this.unmetSources.push(signals.offer(prefix, { unmet: () => service?.unmet.value ?? null }));
      service?.follow();
    }
  }

  podChanged(pod: Pod, change: PodChange): void {
    const { nowMs } = this.context.clock;
    this.census.podChanged(pod, change, nowMs);
    this.showUtilization?.(pod, change);
    if (change !== "ready" && change !== "unready") return;
    const readyChange = change === "ready" ? 1 : -1;
    for (const service of this.services) service.addReadyPods(readyChange, pod.template);
    for (const backlog of this.backlogs) backlog.addReadyPods(readyChange, nowMs);
  }

  figures(): UnmetFigures {
    return {
      secondsUnmet: this.anyUnmet.seconds(),
      unmetFraction: worst(this.services.flatMap((service) => service.unmetFractionOverall() ?? [])),
    };
  }

  private unmetChanged(): void {
    this.anyUnmet.set(this.services.some(({ unmet }) => unmet.value > 0) ? 1 : 0);
    for (const source of this.unmetSources) source.touch();
  }
}
