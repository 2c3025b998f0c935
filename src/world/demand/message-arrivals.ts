import type { Burst, QueueMetricSpec } from "../../model/metrics.js";
import { toMilli } from "../../model/metrics-api.js";
import { readSeries } from "../../model/series-reader.js";
import type { Series } from "../../model/series.js";

/** A rate in thousandths a second, over whole milliseconds, adds up exactly in millionths of a message. */
const MESSAGE = 1_000_000;

/** The k-th message comes when the running total reaches k. */
function* steadyArrivals(series: Series, seed: number, endMs: number): Generator<Burst> {
  const rates = readSeries(series, seed);
  let partial = 0;
  for (let atMs = 0; atMs <= endMs;) {
    const perMs = toMilli(rates.heldValueAt(atMs));
    const untilMs = Math.min(endMs + 1, rates.nextChangeAfter(atMs));
    while (atMs < untilMs) {
      const stepMs = Math.min(untilMs - atMs, Math.ceil((MESSAGE - partial) / perMs));
      atMs += stepMs;
      partial += stepMs * perMs;
      if (partial >= MESSAGE) yield { atMs, count: Math.floor(partial / MESSAGE) };
      partial %= MESSAGE;
    }
  }
}

/** A queue's whole messages up to `endMs`, in order of arrival, each made only when it is asked for. */
export function* messageArrivals(spec: QueueMetricSpec, seed: number, endMs: number): Generator<Burst, undefined> {
  const steady = steadyArrivals(spec.arrivals, seed, endMs);
  let next = steady.next();
  for (const burst of spec.bursts) {
    for (; !next.done && next.value.atMs < burst.atMs; next = steady.next()) yield next.value;
    yield burst;
  }
  for (; !next.done; next = steady.next()) yield next.value;
}
