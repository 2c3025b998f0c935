import { type RandomStream, randomStream, standardNormal } from "../../engine/random.js";
import type { JobDuration, JobRoute, JobSourceSpec } from "../../model/runners/spec.js";
import { readSeries } from "../../model/series-reader.js";

export interface Arrival {
  atMs: number;
  durationMs: number;
  route: JobRoute;
  /** Jobs of one workflow run share a number, within their source. Null for a job that is a run of its own. */
  runNumber: number | null;
}

/** What the jobs depend on. Nothing about pools or nodes is here, so two configurations face the same jobs. */
export interface Horizon {
  seed: number;
  durationMs: number;
}

type Source<Kind> = Extract<JobSourceSpec, { kind: Kind }>;

const MS_PER_HOUR = 3_600_000;
const NORMAL_P95 = 1.6448536269514722;

function durationsOf(id: string, duration: JobDuration, seed: number): () => number {
  if ("fixedMs" in duration) return () => duration.fixedMs;
  const random = randomStream(seed, `jobs.${id}.duration`);
  const spread = duration.medianMs > 0 ? Math.log(duration.p95Ms / duration.medianMs) / NORMAL_P95 : 0;
  return () => Math.round(duration.medianMs * Math.exp(spread * standardNormal(random(), random())));
}

function burstSize({ atMs, count, scale }: Source<"burst">, horizon: Horizon): number {
  return atMs <= horizon.durationMs ? Math.round(count * scale) : 0;
}

function* burst(source: Source<"burst">, horizon: Horizon): Generator<Arrival> {
  const nextDurationMs = durationsOf(source.id, source.duration, horizon.seed);
  for (let left = burstSize(source, horizon); left > 0; left--) {
    yield { atMs: source.atMs, durationMs: nextDurationMs(), route: source.route, runNumber: 0 };
  }
}

/** The run cut into spans of one arrival rate each. */
function* steadySpans(
  { perHour, scale }: Source<"arrivals">,
  { seed, durationMs }: Horizon,
): Generator<{ fromMs: number; toMs: number; perMs: number }> {
  const rate = readSeries(perHour, seed);
  for (let fromMs = 0, toMs = 0; fromMs < durationMs; fromMs = toMs) {
    toMs = Math.min(durationMs, rate.nextChangeAfter(fromMs));
    yield { fromMs, toMs, perMs: (rate.heldValueAt(fromMs) * scale) / MS_PER_HOUR };
  }
}

function exponential(random: RandomStream): number {
  return -Math.log(1 - random());
}

/** A Poisson process of varying rate: a job arrives each time the expected count has grown by an exponential draw. */
function* randomArrivals(source: Source<"arrivals">, horizon: Horizon): Generator<Arrival> {
  const random = randomStream(horizon.seed, `jobs.${source.id}.arrival`);
  const nextDurationMs = durationsOf(source.id, source.duration, horizon.seed);
  let untilNext = exponential(random);
  for (const { fromMs, toMs, perMs } of steadySpans(source, horizon)) {
    let atMs = fromMs;
    while (untilNext < (toMs - atMs) * perMs) {
      atMs += untilNext / perMs;
      untilNext = exponential(random);
      yield { atMs: Math.floor(atMs), durationMs: nextDurationMs(), route: source.route, runNumber: null };
    }
    untilNext -= (toMs - atMs) * perMs;
  }
}

function rowsWithin({ history: { arrivalsMs } }: Source<"history">, horizon: Horizon): { first: number; end: number } {
  const end = arrivalsMs.findLastIndex((atMs) => atMs <= horizon.durationMs) + 1;
  return { first: arrivalsMs.findLastIndex((atMs) => atMs < 0) + 1, end };
}

/** Each job comes `floor(scale)` times, and a random sample of exactly the remaining share comes once more. */
function* replay(source: Source<"history">, horizon: Horizon): Generator<Arrival> {
  const { history, scale } = source;
  const { first, end } = rowsWithin(source, horizon);
  const random = randomStream(horizon.seed, `jobs.${source.id}.sample`);
  const wholeCopies = Math.floor(scale);
  let extras = Math.round((end - first) * scale) - (end - first) * wholeCopies;
  for (let row = first; row < end; row++) {
    const route = history.routes[history.routeIndexes[row] ?? 0];
    const extra = random() * (end - row) < extras ? 1 : 0;
    extras -= extra;
    for (let copy = 0; route && copy < wholeCopies + extra; copy++) {
      const runNumber = (history.runNumbers[row] ?? 0) * (wholeCopies + 1) + copy;
      const atMs = Math.round(history.arrivalsMs[row] ?? 0);
      yield { atMs, durationMs: Math.round(history.durationsMs[row] ?? 0), route, runNumber };
    }
  }
}

/** A source's jobs in order of arrival, each made only when it is asked for. */
export function arrivalsOf(source: JobSourceSpec, horizon: Horizon): Generator<Arrival> {
  if (source.kind === "burst") return burst(source, horizon);
  return source.kind === "arrivals" ? randomArrivals(source, horizon) : replay(source, horizon);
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
