import { Phase, type Clock } from "../engine/clock.js";
import type { SeriesReader } from "../model/series-reader.js";

/** Calls `apply` with the series' value at each of its later changes. An outage holds the last value. */
export function followSeries(clock: Clock, series: SeriesReader, apply: (value: number) => void): void {
  const awaitChange = (): void => {
    clock.at(series.nextChangeAfter(clock.nowMs), Phase.Scenario, () => {
      apply(series.heldValueAt(clock.nowMs));
      awaitChange();
    });
  };
  awaitChange();
}
