import type { QueueMetricSpec } from "../../model/metrics.js";
import type { SeriesCursor } from "./series-cursor.js";
import { WaitHistogram } from "./wait-histogram.js";

/** Less than this is rounding, and no part of a message. */
export const NEGLIGIBLE = 1e-9;

/**
 * The front of a first-in, first-out flow. It reads the arrivals a second time, as far behind the clock as the oldest
 * message is old, so that no backlog takes any memory.
 */
export class FlowHead {
  readonly waits = new WaitHistogram();
  /** When the oldest waiting message arrived. Until `skipGaps`, it may stand before that, in a time without arrivals. */
  private atMs = 0;
  private nextBurst = 0;
  private nextBurstMs: number;
  /** What is left of the burst at `atMs`. */
  private burstLeft = 0;
  /** The step of the arrivals that was last read. */
  private perMs = 0;
  private stepEndMs = 0;

  constructor(
    private readonly spec: QueueMetricSpec,
    private readonly arrivals: SeriesCursor,
    private readonly measureFromMs: number,
  ) {
    this.nextBurstMs = spec.bursts[0]?.atMs ?? Infinity;
  }

  /** Call only while something waits. */
  oldestArrivalMs(nowMs: number): number {
    this.skipGaps(nowMs);
    return this.atMs;
  }

  /** Nothing waits at that time, and that many bursts have come. */
  catchUp(nowMs: number, bursts: number): void {
    this.atMs = nowMs;
    if (bursts !== this.nextBurst) this.awaitBurst(bursts);
    this.burstLeft = 0;
  }

  /** Takes the oldest `amount`, at an even pace between the two times, and notes how long each part waited. */
  take(amount: number, fromMs: number, toMs: number): void {
    const msPerMessage = (toMs - fromMs) / amount;
    for (let left = amount, takenAtMs = fromMs; left > NEGLIGIBLE;) {
      this.skipGaps(toMs);
      const arrivedFromMs = this.atMs;
      const part = this.burstLeft > 0 ? this.takeOfBurst(left) : this.takeOfStream(left, toMs);
      if (part === 0) return;
      const takenUntilMs = takenAtMs + part * msPerMessage;
      if (arrivedFromMs >= this.measureFromMs)
        this.waits.add(part, takenAtMs - arrivedFromMs, takenUntilMs - this.atMs);
      left -= part;
      takenAtMs = takenUntilMs;
    }
  }

  private takeOfBurst(most: number): number {
    const part = Math.min(most, this.burstLeft);
    this.burstLeft = this.burstLeft - part > NEGLIGIBLE ? this.burstLeft - part : 0;
    return part;
  }

  private takeOfStream(most: number, nowMs: number): number {
    const perMs = this.arrivingPerMs();
    const untilMs = this.steadyUntilMs(nowMs);
    const all = perMs * (untilMs - this.atMs);
    const takesAll = all <= most + NEGLIGIBLE;
    this.atMs = takesAll ? untilMs : Math.min(untilMs, this.atMs + most / perMs);
    return takesAll ? all : most;
  }

  private skipGaps(nowMs: number): void {
    while (this.burstLeft === 0) {
      if (this.nextBurstMs <= this.atMs) {
        this.burstLeft = this.spec.bursts[this.nextBurst]?.count ?? 0;
        this.awaitBurst(this.nextBurst + 1);
      } else if (this.atMs < nowMs && this.arrivingPerMs() === 0) this.atMs = this.steadyUntilMs(nowMs);
      else return;
    }
  }

  private awaitBurst(index: number): void {
    this.nextBurst = index;
    this.nextBurstMs = this.spec.bursts[index]?.atMs ?? Infinity;
  }

  private arrivingPerMs(): number {
    if (this.atMs >= this.stepEndMs) this.readStep();
    return this.perMs;
  }

  private readStep(): void {
    this.perMs = this.arrivals.valueAt(this.atMs) / 1000;
    this.stepEndMs = this.arrivals.nextStepAfter(this.atMs);
  }

  /** After `arrivingPerMs`. */
  private steadyUntilMs(nowMs: number): number {
    const { atMs, measureFromMs, nextBurstMs: burstMs } = this;
    return Math.min(nowMs, burstMs, this.stepEndMs, atMs < measureFromMs ? measureFromMs : Infinity);
  }
}
