import { Gauge } from "../../engine/gauge.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { Pod, PodChange, PodListener } from "../../state/pod.js";
import type { Backlog } from "./backlog.js";
import { PodCohorts } from "./pod-cohorts.js";
import type { DemandContext } from "./context.js";
import { PodLoad, warmupsOf } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";
import { ServedDemand } from "./served-demand.js";
import { offerUtilization } from "./utilization.js";

export type UnmetFigures = Pick<Figures<"workloads">, "secondsUnmet" | "unmetFraction">;

function worst(fractions: readonly number[]): number | null {
  return fractions.length === 0 ? null : Math.max(...fractions);
}

/** The load on one owner's pods, and how well they serve it. */
export class WorkloadDemand implements OwnedPods {
  readonly loads: readonly PodLoad[];
  readonly cohorts: PodCohorts;
  /** The queues that its ready pods drain. */
  readonly backlogs: Backlog[] = [];
  private readonly served: readonly ServedDemand[];
  private readonly anyUnmet: Gauge;
  private readonly unmetSources: SignalSource[] = [];
  private showUtilization: PodListener | null = null;

  constructor(
    private readonly context: DemandContext,
    specs: readonly PodMetricSpec[],
  ) {
    const { scenario, clock } = context;
    this.loads = specs.map((spec) => new PodLoad(spec, scenario.seed));
    this.cohorts = new PodCohorts(context.sampling, warmupsOf(this.loads));
    this.served = this.loads.flatMap(({ spec, total }) =>
      total ? new ServedDemand(spec, total, context, () => this.unmetChanged()) : [],
    );
    this.anyUnmet = new Gauge(clock, scenario.measureFromMs);
  }

  /** Offers its signals under `subject`, and starts to follow its demand. */
  start(subject: string): void {
    const { clock, signals, steps } = this.context;
    this.showUtilization = offerUtilization(this.context, subject, this);
    const unmetFraction = (): number | null => worst(this.served.map((demand) => demand.unmetFractionNow()));
    this.unmetSources.push(signals.offer(subject, { unmetFraction }));
    for (const load of this.loads) {
      const prefix = `metrics.${load.spec.id}`;
      const demand = this.served.find(({ spec }) => spec === load.spec);
      const value = (): number | null =>
        load.total && !load.inOutageAt(clock.nowMs) ? load.total.valueAt(clock.nowMs) : null;
      steps.show(load.levels, signals.offer(prefix, { value }));
      this.unmetSources.push(signals.offer(prefix, { unmet: () => demand?.unmet.value ?? null }));
      demand?.follow();
    }
  }

  podChanged(pod: Pod, change: PodChange): void {
    const { nowMs } = this.context.clock;
    this.cohorts.podChanged(pod, change, nowMs);
    this.showUtilization?.(pod, change);
    if (change !== "ready" && change !== "unready") return;
    const readyChange = change === "ready" ? 1 : -1;
    for (const demand of this.served) demand.addReadyPods(readyChange, pod.template);
    for (const backlog of this.backlogs) backlog.addReadyPods(readyChange, nowMs);
  }

  figures(): UnmetFigures {
    return {
      secondsUnmet: this.anyUnmet.seconds(),
      unmetFraction: worst(this.served.flatMap((demand) => demand.unmetFractionOverall() ?? [])),
    };
  }

  private unmetChanged(): void {
    this.anyUnmet.set(this.served.some(({ unmet }) => unmet.value > 0) ? 1 : 0);
    for (const source of this.unmetSources) source.touch();
  }
}
