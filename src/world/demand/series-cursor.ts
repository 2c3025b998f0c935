import { readSeries, type SeriesReader } from "../../model/series-reader.js";
import type { Series } from "../../model/series.js";

/** A series that remembers the step it was last asked about, since many ask about the same one. */
export class SeriesCursor {
  private fromMs = 0;
  private untilMs = 0;
  private value = 0;
  private inOutage = false;
  private readonly reader: SeriesReader;

  constructor(series: Series, seed: number) {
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
    if (this.fromMs <= timeMs && timeMs < this.untilMs) return;
    const value = this.reader.valueAt(timeMs);
    this.inOutage = Number.isNaN(value);
    this.value = this.inOutage ? this.reader.heldValueAt(timeMs) : value;
    this.fromMs = timeMs;
    this.untilMs = this.reader.nextChangeAfter(timeMs);
  }
}
