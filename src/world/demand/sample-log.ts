import { lastIndexAtOrBefore } from "../../engine/track.js";

/** A value's recent samples: those that a reader who is `delayMs` behind may still ask for. */
export class SampleLog {
  latest = 0;
  private readonly timesMs: number[] = [];
  private readonly values: number[] = [];

  constructor(private readonly delayMs: number) {}

  valueAt(timeMs: number): number {
    if (this.delayMs === 0) return this.latest;
    return this.values[Math.max(0, lastIndexAtOrBefore(this.timesMs, Math.max(0, timeMs)))] ?? 0;
  }

  add(nowMs: number, value: number): void {
    const { timesMs, values, delayMs } = this;
    this.latest = value;
    if (delayMs === 0) return;
    timesMs.push(nowMs);
    values.push(value);
    while ((timesMs[1] ?? Infinity) <= nowMs - delayMs) {
      timesMs.shift();
      values.shift();
    }
  }
}
