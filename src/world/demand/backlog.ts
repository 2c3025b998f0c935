import type { SignalSource } from "../../engine/signal-recorder.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import type { DemandContext } from "./context.js";
import { FlowCourse } from "./flow-course.js";
import { MeasuredFlow } from "./measured-flow.js";
import type { Queue } from "./metrics-api.js";
import { SeriesCursor } from "./series-cursor.js";

/** The waits are worked out for this many changes at a time, which is far quicker than for each as it comes. */
const MOST_UNMEASURED_CHANGES = 256;

/**
 * A queue as a flow: it fills at its arrival rate and is drained by a workload's ready pods. Nothing is in flight.
 * Until those pods change its course is known, so it is worked out only when someone asks, and many steps at a time.
 */
export class Backlog extends FlowCourse implements Queue {
  readonly foreseeable = true;
  private readonly past: MeasuredFlow;
  /** What `past` has yet to go through: by turns a time, and what the pods could take from then on. */
  private changes: number[] = [];
  private readonly watchers: (() => void)[] = [];
  private readyPods = 0;

  constructor(
    override readonly spec: QueueMetricSpec,
    private readonly context: DemandContext,
  ) {
    const { seed, measureFromMs } = context.scenario;
    super(spec, new SeriesCursor(spec.arrivals, seed, false), context);
    this.past = new MeasuredFlow(spec, new SeriesCursor(spec.arrivals, seed), measureFromMs);
  }

  start(signals: SignalSource): void {
    if (!signals.recorded) return;
    this.context.steps.schedule(0, () => {
      signals.touch();
      return this.measured().nextSampleMs;
    });
  }

  watch(watcher: () => void): void {
    if (!this.watchers.includes(watcher)) this.watchers.push(watcher);
  }

  shownValue(): number {
    return this.measured().sample;
  }

  shownWaitMs(): number {
    return this.measured().oldestWaitMs();
  }

  addReadyPods(change: number): void {
    const { partitions, perPod } = this.spec;
    this.readyPods += change;
    this.setTaking(Math.min(this.readyPods, partitions ?? Infinity) * (perPod ?? 0));
    if (this.changes.push(this.clock.nowMs, this.taking) === 2 * MOST_UNMEASURED_CHANGES) this.measured();
    for (const watcher of this.watchers) watcher();
  }

  figures(): Figures<"metrics"> {
    this.measured().flowUntil(this.clock.nowMs);
    return this.past.figures();
  }

  private measured(): MeasuredFlow {
    const { past, changes } = this;
    for (let index = 0; index < changes.length; index += 2) {
      const atMs = changes[index] ?? 0;
      past.sampleUntil(atMs);
      past.flowUntil(atMs);
      past.taking = changes[index + 1] ?? 0;
    }
    if (changes.length > 0) this.changes = [];
    past.sampleUntil(this.clock.nowMs);
    return past;
  }
}
