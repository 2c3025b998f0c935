import { Gauge } from "../../engine/gauge.js";
import { toMilli } from "../../model/metrics-api.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { DemandContext } from "./context.js";
import type { PodCohorts } from "./pod-cohorts.js";
import type { PodLoad } from "./pod-load.js";
import type { SeriesCursor } from "./series-cursor.js";
import { milliLimitOf } from "./usage-reader.js";

/** How much of one entry's `total` the ready pods can serve. */
export class ServedDemand {
  readonly unmet: Gauge;
  private milliCapacity = 0;
  private unboundedPods = 0;
  /** What its pods cannot serve because their nodes are out of cpu. */
  private milliThrottled = 0;
  private following = false;

  constructor(
    readonly load: PodLoad,
    private readonly total: SeriesCursor,
    private readonly pods: PodCohorts,
    private readonly context: DemandContext,
    private readonly onChange: () => void,
  ) {
    this.unmet = new Gauge(context.clock, context.scenario.measureFromMs);
  }

  addReadyPods(change: number, template: PodTemplate): void {
    const milliCapacity = this.milliCapacityOf(template);
    if (milliCapacity === Infinity) this.unboundedPods += change;
    else this.milliCapacity += change * milliCapacity;
    this.follow();
  }

  /** How much less a pod serves of its `share` when it lacks that much cpu. */
  milliLost(template: PodTemplate, share: number, lacking: number): number {
    const serves = Math.min(share, this.milliCapacityOf(template));
    const spare = Math.max(0, Math.min(share, milliLimitOf(this.load.spec, template)) - serves);
    return Math.min(serves, Math.max(0, lacking - spare));
  }

  setThrottled(milliThrottled: number): void {
    this.milliThrottled = milliThrottled;
    this.update(this.context.clock.nowMs);
  }

  /** Follows the total for as long as the pods have a bound. Without one, its steps change nothing here. */
  follow(): void {
    const nextMs = this.update(this.context.clock.nowMs);
    if (this.following || nextMs === Infinity) return;
    this.following = true;
    this.context.steps.schedule(nextMs, (nowMs) => {
      const laterMs = this.update(nowMs);
      this.following = laterMs !== Infinity;
      return laterMs;
    });
  }

  unmetFractionNow(): number {
    return this.unmet.value > 0 ? this.unmet.value / this.total.valueAt(this.context.clock.nowMs) : 0;
  }

  /** Of all the demand that was measured; null if there was none. */
  unmetFractionOverall(): number | null {
    const { clock, scenario } = this.context;
    const unmetMs = this.unmet.seconds() * 1000;
    let demandMs = 0;
    for (let fromMs = scenario.measureFromMs; fromMs < clock.nowMs;) {
      const untilMs = Math.min(clock.nowMs, this.total.nextStepAfter(fromMs));
      demandMs += this.total.valueAt(fromMs) * (untilMs - fromMs);
      if (demandMs > 0 && unmetMs === 0) return 0;
      fromMs = untilMs;
    }
    return demandMs > 0 ? Math.min(1, unmetMs / demandMs) : null;
  }

  private milliCapacityOf(template: PodTemplate): number {
    const { spec } = this.load;
    if (spec.capacity !== null) return toMilli(spec.capacity);
    return spec.name === "cpu" ? milliLimitOf(spec, template) : Infinity;
  }

  private milliServed(nowMs: number): number {
    const { load, pods } = this;
    const serving = load.servingAt(nowMs, pods.sharingPods);
    const capacity = load.servingPods
      ? pods.oldestReady(serving).reduce((sum, { template }) => sum + this.milliCapacityOf(template), 0)
      : this.unboundedPods > 0
        ? Infinity
        : this.milliCapacity;
    return Math.min(capacity, serving * load.milliShareAt(nowMs, pods.sharingPods, 0)) - this.milliThrottled;
  }

  /** Returns when the unmet demand can next change though the pods and their shares of cpu do not. */
  private update(nowMs: number): number {
    const { servingPods } = this.load;
    const bounded = this.unboundedPods === 0 || servingPods !== null;
    const mayFallShort = bounded || this.milliThrottled > 0;
    const unmet = mayFallShort ? Math.max(0, toMilli(this.total.valueAt(nowMs)) - this.milliServed(nowMs)) / 1000 : 0;
    if (unmet > 0 || this.unmet.value > 0) {
      this.unmet.set(unmet);
      this.onChange();
    }
    return bounded
      ? Math.min(this.total.nextStepAfter(nowMs), servingPods?.nextStepAfter(nowMs) ?? Infinity)
      : Infinity;
  }
}
