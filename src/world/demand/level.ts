import { readSeries, type SeriesReader } from "../../model/series-reader.js";
import type { Series } from "../../model/series.js";

/** A series as it stands now. Its present value is worked out once a step, however many ask for it. */
export class Level {
  /** Holds through an outage. */
  value = 0;
  inOutage = false;
  nextStepMs = 0;
  private sinceMs = 0;
  private readonly reader: SeriesReader;

  constructor(series: Series, seed: number) {
    this.reader = readSeries(series, seed);
    this.step(0);
  }

  step(nowMs: number): void {
    const value = this.reader.valueAt(nowMs);
    this.inOutage = Number.isNaN(value);
    this.value = this.inOutage ? this.reader.heldValueAt(nowMs) : value;
    this.sinceMs = nowMs;
    this.nextStepMs = this.reader.nextChangeAfter(nowMs);
  }

  /** Now or earlier. */
  valueAt(timeMs: number): number {
    return timeMs >= this.sinceMs ? this.value : this.reader.heldValueAt(timeMs);
  }

  inOutageAt(timeMs: number): boolean {
    return timeMs >= this.sinceMs ? this.inOutage : Number.isNaN(this.reader.valueAt(timeMs));
  }
}
