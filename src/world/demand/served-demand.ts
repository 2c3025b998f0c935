import { Gauge } from "../../engine/gauge.js";
import { toMilli } from "../../model/metrics-api.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { DemandContext } from "./context.js";
import type { SeriesCursor } from "./series-cursor.js";
import { milliLimitOf } from "./usage-reader.js";

/** How much of one entry's `total` the ready pods can serve. */
export class ServedDemand {
  readonly unmet: Gauge;
  private milliCapacity = 0;
  private unboundedPods = 0;
  private following = false;

  constructor(
    readonly spec: PodMetricSpec,
    private readonly total: SeriesCursor,
    private readonly context: DemandContext,
    private readonly onChange: () => void,
  ) {
    this.unmet = new Gauge(context.clock, context.scenario.measureFromMs);
  }

  addReadyPods(change: number, template: PodTemplate): void {
    const { spec } = this;
    const milliLimit = spec.name === "cpu" ? milliLimitOf(spec, template) : Infinity;
    const milliCapacity = spec.capacity === null ? milliLimit : toMilli(spec.capacity);
    if (milliCapacity === Infinity) this.unboundedPods += change;
    else this.milliCapacity += change * milliCapacity;
    this.follow();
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

  /** Returns when the unmet demand can next change though the pods do not. */
  private update(nowMs: number): number {
    const bounded = this.unboundedPods === 0;
    const unmet = bounded ? Math.max(0, toMilli(this.total.valueAt(nowMs)) - this.milliCapacity) / 1000 : 0;
    if (unmet > 0 || this.unmet.value > 0) {
      this.unmet.set(unmet);
      this.onChange();
    }
    return bounded ? this.total.nextStepAfter(nowMs) : Infinity;
  }
}
