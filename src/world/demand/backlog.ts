import type { SignalSource } from "../../engine/signal-recorder.js";
import { toMilli } from "../../model/metrics-api.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import { SAMPLE_PERIOD_MS } from "../../model/series-reader.js";
import type { DemandContext } from "./context.js";
import { FlowHead, NEGLIGIBLE } from "./flow-head.js";
import type { Queue } from "./metrics-api.js";
import { SampleLog } from "./sample-log.js";
import { SeriesCursor } from "./series-cursor.js";

function inThousandths(amount: number): number {
  return toMilli(amount) / 1000;
}

/** A queue as a flow: it fills at its arrival rate and is drained by a workload's ready pods. Nothing is in flight. */
export class Backlog implements Queue {
  private readonly arrivals: SeriesCursor;
  private readonly head: FlowHead;
  private readonly samples: SampleLog;
  private readonly measureFromMs: number;
  private readyPods = 0;
  private depth = 0;
  private depthAtMs = 0;
  private burstsCome = 0;
  /** Both since the lead-in. */
  private arrived = 0;
  private peak = 0;

  constructor(
    readonly spec: QueueMetricSpec,
    private readonly context: DemandContext,
  ) {
    const { scenario, sampling } = context;
    this.arrivals = new SeriesCursor(spec.arrivals, scenario.seed);
    this.head = new FlowHead(spec, scenario);
    this.samples = new SampleLog(sampling.metricsDelayMs);
    this.measureFromMs = scenario.measureFromMs;
  }

  start({ touch }: SignalSource): void {
    this.context.steps.schedule(0, (nowMs) => {
      touch();
      return this.step(nowMs);
    });
  }

  valueAt(timeMs: number): number {
    return this.samples.valueAt(timeMs);
  }

  shownValue(): number {
    return this.samples.latest;
  }

  shownWaitMs(): number {
    return this.depth > NEGLIGIBLE ? this.depthAtMs - this.head.oldestArrivalMs(this.depthAtMs) : 0;
  }

  addReadyPods(change: number, nowMs: number): void {
    this.flowUntil(nowMs);
    this.readyPods += change;
  }

  figures(): Figures<"metrics"> {
    const { nowMs } = this.context.clock;
    this.flowUntil(nowMs);
    this.head.take(this.depth, nowMs, nowMs);
    return {
      messages: inThousandths(this.arrived),
      messagesLeft: inThousandths(this.depth),
      peakBacklog: inThousandths(this.peak),
      ...this.head.waits.figures(),
    };
  }

  /** Takes a sample, and returns when the next one is due. */
  private step(nowMs: number): number {
    const { arrivals, spec } = this;
    this.flowUntil(nowMs);
    let burst = spec.bursts[this.burstsCome];
    for (; burst && burst.atMs <= nowMs; burst = spec.bursts[++this.burstsCome]) {
      this.depth += burst.count;
      if (nowMs >= this.measureFromMs) this.arrived += burst.count;
    }
    this.notePeak();
    this.samples.add(nowMs, arrivals.inOutageAt(nowMs) ? NaN : inThousandths(this.depth));
    const changeMs = Math.min(arrivals.nextStepAfter(nowMs), burst?.atMs ?? Infinity);
    // While it is empty and nothing arrives, every sample would be the same.
    if (this.depth === 0 && arrivals.valueAt(nowMs) === 0) return changeMs;
    return Math.min(changeMs, nowMs - (nowMs % SAMPLE_PERIOD_MS) + SAMPLE_PERIOD_MS);
  }

  /** Arrivals are steady since the last call, because each of their steps makes one. */
  private flowUntil(nowMs: number): void {
    const { spec, head, measureFromMs } = this;
    if (this.depthAtMs < measureFromMs && measureFromMs < nowMs) this.flowUntil(measureFromMs);
    const { depth, depthAtMs: fromMs } = this;
    if (nowMs === fromMs) return;
    const arriving = this.arrivals.valueAt(fromMs);
    const taking = Math.min(this.readyPods, spec.partitions ?? Infinity) * (spec.perPod ?? 0);
    this.depth = Math.max(0, depth + ((arriving - taking) * (nowMs - fromMs)) / 1000);
    this.depthAtMs = nowMs;
    const drainsForMs = depth === 0 ? 0 : (depth * 1000) / (taking - arriving);
    const busyUntilMs = this.depth > 0 ? nowMs : Math.min(nowMs, fromMs + drainsForMs);
    if (taking > 0 && busyUntilMs > fromMs) head.take((taking * (busyUntilMs - fromMs)) / 1000, fromMs, busyUntilMs);
    if (this.depth === 0) head.catchUp(nowMs, this.burstsCome);
    this.notePeak();
    if (fromMs < measureFromMs) return;
    this.arrived += (arriving * (nowMs - fromMs)) / 1000;
    head.waits.add((arriving * (nowMs - busyUntilMs)) / 1000, 0);
  }

  private notePeak(): void {
    if (this.depth > this.peak && this.depthAtMs >= this.measureFromMs) this.peak = this.depth;
  }
}
