import type { Clock } from "../../engine/clock.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { DemandContext } from "./context.js";
import { FlowLevel } from "./flow-level.js";
import { MeasuredFlow } from "./measured-flow.js";
import type { Queue } from "./metrics-api.js";
import { SeriesCursor } from "./series-cursor.js";

/**
 * A queue as a flow: it fills at its arrival rate and is drained by a workload's ready pods. Nothing is in flight.
 * Until those pods change its course is known, so it is worked out only when someone asks, and many steps at a time.
 */
export class Backlog implements Queue {
  readonly foreseeable = true;
  private readonly past: MeasuredFlow;
  private readonly ahead: FlowLevel;
  /** The time that `ahead` was last asked about; Infinity once it is out of date. */
  private aheadMs = Infinity;
  private readonly watchers: (() => void)[] = [];
  private readonly clock: Clock;
  private readyPods = 0;

  constructor(
    readonly spec: QueueMetricSpec,
    private readonly context: DemandContext,
  ) {
    const arrivals = new SeriesCursor(spec.arrivals, context.scenario.seed);
    this.past = new MeasuredFlow(spec, arrivals, context);
    this.ahead = new FlowLevel(spec, arrivals, context.scenario.measureFromMs);
    this.clock = context.clock;
  }

  start({ recorded, touch }: SignalSource): void {
    if (!recorded) return;
    this.context.steps.schedule(0, () => {
      touch();
      return this.present().nextSampleMs;
    });
  }

  watch(watcher: () => void): void {
    if (!this.watchers.includes(watcher)) this.watchers.push(watcher);
  }

  valueAt(timeMs: number): number {
    if (timeMs <= this.clock.nowMs) return this.present().samples.valueAt(timeMs);
    const { ahead } = this;
    if (timeMs < this.aheadMs) ahead.copy(this.present());
    this.aheadMs = timeMs;
    ahead.sampleUntil(timeMs);
    return ahead.sample;
  }

  shownValue(): number {
    return this.present().sample;
  }

  shownWaitMs(): number {
    return this.present().oldestWaitMs();
  }

  addReadyPods(change: number): void {
    const { partitions, perPod } = this.spec;
    this.present().flowUntil(this.clock.nowMs);
    this.readyPods += change;
    this.past.taking = Math.min(this.readyPods, partitions ?? Infinity) * (perPod ?? 0);
    this.aheadMs = Infinity;
    for (const watcher of this.watchers) watcher();
  }

  figures(): Figures<"metrics"> {
    this.present().flowUntil(this.clock.nowMs);
    return this.past.figures();
  }

  private present(): MeasuredFlow {
    this.past.sampleUntil(this.clock.nowMs);
    return this.past;
  }
}
