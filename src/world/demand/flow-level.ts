import type { QueueMetricSpec } from "../../model/metrics.js";
import { toMilli } from "../../model/metrics-api.js";
import { SAMPLE_PERIOD_MS } from "../../model/series-reader.js";
import type { SeriesCursor } from "./series-cursor.js";

export function inThousandths(amount: number): number {
  return toMilli(amount) / 1000;
}

/** How deep a flow is. It moves from sample to sample. */
export class FlowLevel {
  depth = 0;
  atMs = 0;
  /** What the ready pods can take in a second. */
  taking = 0;
  burstsCome = 0;
  protected nextBurstMs = 0;
  /** NaN in an outage. */
  sample = 0;
  nextSampleMs = 0;
  /** In a second. It is steady until the next sample, because each step of the arrivals makes one. */
  protected arriving = 0;

  constructor(
    protected readonly spec: QueueMetricSpec,
    private readonly arrivals: SeriesCursor,
    protected readonly measureFromMs: number,
  ) {}

  /** Takes every sample that is due by then. */
  sampleUntil(timeMs: number): void {
    while (this.nextSampleMs <= timeMs) this.takeSample(this.nextSampleMs);
  }

  /** To a time no later than the next sample. */
  flowUntil(timeMs: number): void {
    const { measureFromMs } = this;
    if (this.atMs < measureFromMs && measureFromMs < timeMs) this.flow(measureFromMs);
    if (timeMs !== this.atMs) this.flow(timeMs);
  }

  protected flow(untilMs: number): void {
    this.depth = Math.max(0, this.depth + ((this.arriving - this.taking) * (untilMs - this.atMs)) / 1000);
    this.atMs = untilMs;
  }

  protected receive(count: number): void {
    this.depth += count;
  }

  protected takeSample(timeMs: number): void {
    const { arrivals } = this;
    this.flowUntil(timeMs);
    if (this.nextBurstMs <= timeMs) this.receiveBursts();
    this.arriving = arrivals.valueAt(timeMs);
    this.sample = arrivals.inOutageAt(timeMs) ? NaN : inThousandths(this.depth);
    const changeMs = Math.min(arrivals.nextStepAfter(timeMs), this.nextBurstMs);
    // While it is empty and nothing arrives, every sample would be the same.
    const isStill = this.depth === 0 && this.arriving === 0;
    const periodEndMs = (Math.floor(timeMs / SAMPLE_PERIOD_MS) + 1) * SAMPLE_PERIOD_MS;
    this.nextSampleMs = isStill ? changeMs : Math.min(changeMs, periodEndMs);
  }

  private receiveBursts(): void {
    const { bursts } = this.spec;
    let burst = bursts[this.burstsCome];
    for (; burst && burst.atMs <= this.atMs; burst = bursts[++this.burstsCome]) this.receive(burst.count);
    this.nextBurstMs = burst?.atMs ?? Infinity;
  }
}
