import type { Series } from "../../model/series.js";
import { readSeries, SAMPLE_PERIOD_MS, type SeriesReader } from "../../model/series-reader.js";

/** A power of two, above the steps that anyone reads ahead. */
const RECENT_STEPS = 64;

/** A series that remembers the step it was last asked about, since many ask about the same one. */
export class SeriesCursor {
  private fromMs = 0;
  private untilMs = 0;
  private value = 0;
  private inOutage = false;
  private readonly reader: SeriesReader;
  /** For a series that is read ahead and then again: the first time asked, the value and the step's end, by sample period. */
  private recent: Float64Array | null = null;

  constructor(
    series: Series,
    seed: number,
    /** False where little is read twice, so that to keep recent steps would cost more than it saves. */
    private readonly keepsRecent = true,
  ) {
    this.reader = readSeries(series, seed);
  }

  /** Holds through an outage. */
  valueAt(timeMs: number): number {
    this.moveTo(timeMs);
    return this.value;
  }

  inOutageAt(timeMs: number): boolean {
    this.moveTo(timeMs);
    return this.inOutage;
  }

  nextStepAfter(timeMs: number): number {
    this.moveTo(timeMs);
    return this.untilMs;
  }

  private moveTo(timeMs: number): void {
    if (timeMs < this.fromMs || timeMs >= this.untilMs) this.leaveStep(timeMs);
  }

  private leaveStep(timeMs: number): void {
    if (timeMs < this.fromMs && this.keepsRecent) this.recent ??= new Float64Array(3 * RECENT_STEPS).fill(NaN);
    const { recent } = this;
    const cell = 3 * ((timeMs / SAMPLE_PERIOD_MS) & (RECENT_STEPS - 1));
    if (recent && recent[cell]! <= timeMs && timeMs < recent[cell + 2]!) {
      this.inOutage = false;
      this.fromMs = recent[cell]!;
      this.value = recent[cell + 1]!;
      this.untilMs = recent[cell + 2]!;
    } else this.read(timeMs, cell);
  }

  private read(timeMs: number, cell: number): void {
    const { recent } = this;
    const value = this.reader.valueAt(timeMs);
    this.inOutage = Number.isNaN(value);
    this.value = this.inOutage ? this.reader.heldValueAt(timeMs) : value;
    this.fromMs = timeMs;
    this.untilMs = this.reader.nextChangeAfter(timeMs);
    if (!recent || this.inOutage) return;
    recent[cell] = timeMs;
    recent[cell + 1] = value;
    recent[cell + 2] = this.untilMs;
  }
}
