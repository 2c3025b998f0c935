import { HOUR_MS } from "./duration.js";
import type { JobSourceSpec } from "./github.js";
import { readSeries } from "./series-reader.js";

/** What the jobs depend on. Nothing about pools or nodes is here, so two configurations face the same jobs. */
export interface Horizon {
  seed: number;
  durationMs: number;
}

export type Source<Kind> = Extract<JobSourceSpec, { kind: Kind }>;

export function burstSize({ atMs, count, scale }: Source<"burst">, horizon: Horizon): number {
  return atMs <= horizon.durationMs ? Math.round(count * scale) : 0;
}

/** The run cut into spans of one arrival rate each. */
export function* steadySpans(
  { perHour, scale }: Source<"arrivals">,
  { seed, durationMs }: Horizon,
): Generator<{ fromMs: number; toMs: number; perMs: number }> {
  const rate = readSeries(perHour, seed);
  for (let fromMs = 0, toMs = 0; fromMs < durationMs; fromMs = toMs) {
    toMs = Math.min(durationMs, rate.nextChangeAfter(fromMs));
    yield { fromMs, toMs, perMs: (rate.heldValueAt(fromMs) * scale) / HOUR_MS };
  }
}

export function rowsWithin(
  { history: { arrivalsMs } }: Source<"history">,
  horizon: Horizon,
): { first: number; end: number } {
  const end = arrivalsMs.findLastIndex((atMs) => atMs <= horizon.durationMs) + 1;
  return { first: arrivalsMs.findLastIndex((atMs) => atMs < 0) + 1, end };
}

/** How many jobs a source brings, on average if it is random. Counting may stop once past `enough`. */
export function expectedJobs(source: JobSourceSpec, horizon: Horizon, enough: number): number {
  if (source.kind === "burst") return burstSize(source, horizon);
  if (source.kind === "history") {
    const { first, end } = rowsWithin(source, horizon);
    return Math.round((end - first) * source.scale);
  }
  let total = 0;
  for (const { fromMs, toMs, perMs } of steadySpans(source, horizon)) {
    total += (toMs - fromMs) * perMs;
    if (total > enough) break;
  }
  return total;
}
