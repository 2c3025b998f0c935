import { Phase } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { Pod, PodChange } from "../../state/pod.js";
import type { Backlog } from "./backlog.js";
import type { DemandContext } from "./context.js";
import { CpuUse } from "./cpu-use.js";
import type { CpuUser } from "./node-cpu.js";
import { PodCohorts } from "./pod-cohorts.js";
import { PodLoad, warmupsOf } from "./pod-load.js";
import type { OwnedPods } from "./selection.js";
import { ServedDemand } from "./served-demand.js";
import { ThrottleLog, type CpuShares } from "./throttle-log.js";

export type UnmetFigures = Pick<Figures<"workloads">, "secondsUnmet" | "unmetFraction">;

function worst(fractions: readonly number[]): number | null {
  return fractions.length === 0 ? null : Math.max(...fractions);
}

/** The load on one owner's pods, and how well they serve it. */
export class WorkloadDemand implements OwnedPods, CpuUser {
  readonly loads: readonly PodLoad[];
  readonly cohorts: PodCohorts;
  readonly throttles: ThrottleLog;
  readonly cpu: CpuUse;
  /** The queues that its ready pods drain. */
  readonly backlogs: Backlog[] = [];
  /** The pods as they are, where `cohorts` has them as they were sampled. */
  private readonly present: PodCohorts;
  private readonly served: readonly ServedDemand[];
  private readonly anyUnmet: Gauge;
  private readonly unmetSources: SignalSource[] = [];
  private utilization: SignalSource | null = null;

  constructor(
    private readonly context: DemandContext,
    specs: readonly PodMetricSpec[],
  ) {
    const { scenario, clock, sampling } = context;
    this.loads = specs.map((spec) => new PodLoad(spec, scenario.seed));
    const warmupsMs = warmupsOf(this.loads);
    this.cohorts = new PodCohorts(sampling, warmupsMs, specs.length === 0);
    this.present =
      sampling.metricsDelayMs > 0 && specs.length > 0
        ? new PodCohorts({ ...sampling, metricsDelayMs: 0 }, warmupsMs)
        : this.cohorts;
    this.throttles = new ThrottleLog(sampling.metricsDelayMs);
    this.cpu = new CpuUse(this.loads.filter(CpuUse.feeds), this.present, this.throttles);
    this.served = this.loads.flatMap((load) =>
      load.total ? new ServedDemand(load, load.total, this.present, context, () => this.unmetChanged()) : [],
    );
    this.anyUnmet = new Gauge(clock, scenario.measureFromMs);
  }

  /** Offers its signals under `subject`, and starts to follow its demand. */
  start(subject: string): void {
    const { clock, signals, steps } = this.context;
    const usesCpu = this.cpu.loads.length > 0;
    const source = signals.offer(subject, {
      cpuUtilization: () => (usesCpu ? this.cpu.utilization(clock.nowMs) : null),
    });
    if (source.recorded && usesCpu) this.utilization = source;
    steps.show(this.cpu.levels, source);
    const unmetFraction = (): number | null => worst(this.served.map((demand) => demand.unmetFractionNow()));
    this.unmetSources.push(signals.offer(subject, { unmetFraction }));
    for (const load of this.loads) {
      const prefix = `metrics.${load.spec.id}`;
      const demand = this.served.find((each) => each.load === load);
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
    if (this.present !== this.cohorts) this.present.podChanged(pod, change, nowMs);
    if (this.utilization) this.showUtilization(this.utilization, pod, change);
    if (change !== "ready" && change !== "unready") return;
    const readyChange = change === "ready" ? 1 : -1;
    for (const demand of this.served) demand.addReadyPods(readyChange, pod.template);
    for (const backlog of this.backlogs) backlog.addReadyPods(readyChange);
  }

  /** What a pod does not get comes off the totals that it serves, in proportion to its shares of them. */
  throttle(shares: CpuShares): void {
    const { cpu, present } = this;
    const { nowMs } = this.context.clock;
    const demands = this.served.filter(({ load }) => cpu.loads.includes(load)).map((demand) => ({ demand, lost: 0 }));
    for (const [pod, share] of shares) {
      if (!pod.ready) continue;
      const lacking = cpu.milliWanted(pod, nowMs) * (1 - share);
      const partOf = ({ load }: ServedDemand): number => load.milliShareAt(nowMs, present.sharingPods, cpu.rankOf(pod));
      const whole = demands.reduce((sum, { demand }) => sum + partOf(demand), 0);
      for (const each of whole > 0 ? demands : []) {
        const part = partOf(each.demand);
        each.lost += each.demand.milliLost(pod.template, part, (lacking * part) / whole);
      }
    }
    for (const { demand, lost } of demands) demand.setThrottled(Math.round(lost));
    this.throttles.set(nowMs, shares);
    this.utilization?.touch();
    for (const watcher of this.cohorts.watchers) watcher.podsChanged();
  }

  figures(): UnmetFigures {
    return {
      secondsUnmet: this.anyUnmet.seconds(),
      unmetFraction: worst(this.served.flatMap((demand) => demand.unmetFractionOverall() ?? [])),
    };
  }

  private showUtilization(source: SignalSource, pod: Pod, change: PodChange): void {
    const { clock } = this.context;
    source.touch();
    if (change !== "bound") return;
    for (const warmupMs of warmupsOf(this.cpu.loads)) {
      const endMs = (pod.boundAtMs ?? 0) + warmupMs;
      if (endMs > clock.nowMs) clock.at(endMs, Phase.Completion, () => source.touch());
    }
  }

  private unmetChanged(): void {
    this.anyUnmet.set(this.served.some(({ unmet }) => unmet.value > 0) ? 1 : 0);
    for (const source of this.unmetSources) source.touch();
  }
}
