import type { Clock } from "./clock.js";

const MS_PER_HOUR = 3_600_000;

/** A level over time, with its integral and its peak from `fromMs` on. Only values that end an instant count. */
export class Gauge {
  value = 0;
  private sinceMs = 0;
  private area = 0;
  private highest = 0;

  constructor(
    private readonly clock: Clock,
    private readonly fromMs: number,
  ) {}

  set(value: number): void {
    this.catchUp();
    this.value = value;
  }

  add(change: number): void {
    this.set(this.value + change);
  }

  peak(): number {
    this.catchUp();
    return Math.max(this.highest, this.value);
  }

  /** The integral, in value × seconds. */
  seconds(): number {
    this.catchUp();
    return this.area / 1000;
  }

  /** The integral, in value × hours. */
  hours(): number {
    this.catchUp();
    return this.area / MS_PER_HOUR;
  }

  private catchUp(): void {
    const { nowMs } = this.clock;
    const heldMs = nowMs - Math.max(this.sinceMs, this.fromMs);
    this.sinceMs = nowMs;
    if (heldMs <= 0) return;
    this.area += this.value * heldMs;
    if (this.value > this.highest) this.highest = this.value;
  }
}
