import { lastIndexAtOrBefore } from "../../engine/track.js";
import { toMilli } from "../../model/metrics-api.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import { SAMPLE_PERIOD_MS } from "../../model/series-reader.js";
import { SeriesCursor } from "./series-cursor.js";
import type { ValueSource } from "./metrics-api.js";

/** A queue that starts empty, fills at its arrival rate and is drained by a workload's ready pods. */
export class Backlog implements ValueSource {
  private readonly arrivals: SeriesCursor;
  private readyPods = 0;
  private depth = 0;
  private depthAtMs = 0;
  /** The samples that a delayed reader may still ask for. */
  private readonly timesMs: number[] = [];
  private readonly values: number[] = [];

  constructor(
    readonly spec: QueueMetricSpec,
    seed: number,
    private readonly delayMs: number,
  ) {
    this.arrivals = new SeriesCursor(spec.arrivals, seed);
  }

  valueAt(timeMs: number): number {
    return this.values[Math.max(0, lastIndexAtOrBefore(this.timesMs, timeMs))] ?? 0;
  }

  addReadyPods(change: number, nowMs: number): void {
    this.flowUntil(nowMs);
    this.readyPods += change;
  }

  /** Takes a sample, and returns when the next one is due. */
  step(nowMs: number): number {
    const { arrivals, timesMs, values } = this;
    this.flowUntil(nowMs);
    timesMs.push(nowMs);
    values.push(arrivals.inOutageAt(nowMs) ? NaN : toMilli(this.depth) / 1000);
    while ((timesMs[1] ?? Infinity) <= nowMs - this.delayMs) {
      timesMs.shift();
      values.shift();
    }
    return Math.min(arrivals.nextStepAfter(nowMs), nowMs - (nowMs % SAMPLE_PERIOD_MS) + SAMPLE_PERIOD_MS);
  }

  /** Arrivals are steady since the last call, because each of their steps makes one. */
  private flowUntil(nowMs: number): void {
    const netPerSecond = this.arrivals.valueAt(this.depthAtMs) - this.readyPods * this.spec.perPod;
    this.depth = Math.max(0, this.depth + (netPerSecond * (nowMs - this.depthAtMs)) / 1000);
    this.depthAtMs = nowMs;
  }
}
