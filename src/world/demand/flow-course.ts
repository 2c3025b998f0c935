import type { Clock } from "../../engine/clock.js";
import type { QueueMetricSpec } from "../../model/metrics.js";
import type { DemandContext } from "./context.js";
import { FlowLevel } from "./flow-level.js";
import type { SeriesCursor } from "./series-cursor.js";

/** The cells of a row, which is a sample or a change of pace. */
const TIME = 0;
const SAMPLE = 1;
const DEPTH = 2;
const ARRIVING = 3;
const CELLS = 4;

/** A flow's samples, from the oldest that a delayed reader may want to the farthest ahead that anyone has asked about. */
export class FlowCourse extends FlowLevel {
  protected readonly clock: Clock;
  private readonly delayMs: number;
  private rows = new Float64Array(16 * CELLS);
  private end = 0;
  /** The row that was last asked about. */
  private row = 0;

  constructor(spec: QueueMetricSpec, arrivals: SeriesCursor, { clock, scenario, sampling }: DemandContext) {
    super(spec, arrivals, scenario.measureFromMs);
    this.clock = clock;
    this.delayMs = sampling.metricsDelayMs;
  }

  valueAt(timeMs: number): number {
    this.sampleUntil(Math.max(0, timeMs));
    return this.rows[this.rowAt(timeMs) + SAMPLE]!;
  }

  /** From now on the pods take that many a second, so what was worked out ahead no longer holds. */
  protected setTaking(taking: number): void {
    const { nowMs } = this.clock;
    this.sampleUntil(nowMs);
    const row = this.rowAt(nowMs);
    if (row + CELLS < this.end) this.rewindTo(row);
    this.flowUntil(nowMs);
    this.taking = taking;
    if (this.rows[row + TIME]! < nowMs) this.addRow();
    this.dropOldRows();
  }

  protected override takeSample(timeMs: number): void {
    super.takeSample(timeMs);
    this.addRow();
  }

  /** The last one at or before that time, or else the first. */
  private rowAt(timeMs: number): number {
    const { rows, end } = this;
    let row = rows[this.row + TIME]! <= timeMs ? this.row : 0;
    while (row + CELLS < end && rows[row + CELLS + TIME]! <= timeMs) row += CELLS;
    return (this.row = row);
  }

  private rewindTo(row: number): void {
    const { rows } = this;
    this.atMs = rows[row + TIME]!;
    this.sample = rows[row + SAMPLE]!;
    this.depth = rows[row + DEPTH]!;
    this.arriving = rows[row + ARRIVING]!;
    this.nextSampleMs = rows[row + CELLS + TIME]!;
    while (this.burstsCome > 0 && this.spec.bursts[this.burstsCome - 1]!.atMs > this.atMs)
      this.nextBurstMs = this.spec.bursts[--this.burstsCome]!.atMs;
    this.end = row + CELLS;
  }

  private addRow(): void {
    if (this.end === this.rows.length) this.makeRoom();
    const { rows, end } = this;
    rows[end + TIME] = this.atMs;
    rows[end + SAMPLE] = this.sample;
    rows[end + DEPTH] = this.depth;
    rows[end + ARRIVING] = this.arriving;
    this.end += CELLS;
  }

  private makeRoom(): void {
    this.dropOldRows();
    if (2 * this.end <= this.rows.length) return;
    const larger = new Float64Array(2 * this.rows.length);
    larger.set(this.rows);
    this.rows = larger;
  }

  private dropOldRows(): void {
    const { rows, end } = this;
    const first = this.rowAt(this.clock.nowMs - this.delayMs);
    for (let cell = first; cell < end; cell++) rows[cell - first] = rows[cell]!;
    this.end -= first;
    this.row = 0;
  }
}
