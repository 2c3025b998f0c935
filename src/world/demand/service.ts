import type { Clock } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import { toMilli } from "../../model/hpa/readings.js";
import type { PodTemplate } from "../../model/pod-template.js";
import { milliLimitOf } from "./meter.js";
import type { PodLoad } from "./pod-load.js";

/** How much of one entry's `total` the ready pods can serve. */
export class Service {
  readonly demand: Gauge;
  readonly unmet: Gauge;
  private milliCapacity = 0;
  private unboundedPods = 0;

  constructor(
    readonly load: PodLoad,
    clock: Clock,
    measureFromMs: number,
  ) {
    this.demand = new Gauge(clock, measureFromMs);
    this.unmet = new Gauge(clock, measureFromMs);
  }

  addReadyPods(change: number, template: PodTemplate): void {
    const { spec } = this.load;
    const milliLimit = spec.name === "cpu" ? milliLimitOf(spec, template) : Infinity;
    const milliCapacity = spec.capacity === null ? milliLimit : toMilli(spec.capacity);
    if (milliCapacity === Infinity) this.unboundedPods += change;
    else this.milliCapacity += change * milliCapacity;
  }

  /** Call when the demand or the ready pods have changed. */
  update(): void {
    const total = this.load.total?.value ?? 0;
    const unmet = this.unboundedPods > 0 ? 0 : Math.max(0, toMilli(total) - this.milliCapacity) / 1000;
    this.demand.set(total);
    if (unmet !== this.unmet.value) this.unmet.set(unmet);
  }
}
