import { randomStream, standardNormal, type RandomStream } from "../../engine/random.js";
import type { JobDuration, JobRoute, JobSourceSpec } from "../../model/github.js";
import { burstSize, rowsWithin, steadySpans, type Horizon, type Source } from "../../model/job-counts.js";

export interface Arrival {
  atMs: number;
  durationMs: number;
  route: JobRoute;
  /** Jobs of one workflow run share a number, within their source. Null for a job that is a run of its own. */
  runNumber: number | null;
}

const NORMAL_P95 = 1.6448536269514722;

function durationsOf(id: string, duration: JobDuration, seed: number): () => number {
  if ("fixedMs" in duration) return () => duration.fixedMs;
  const random = randomStream(seed, `jobs.${id}.duration`);
  const spread = duration.medianMs > 0 ? Math.log(duration.p95Ms / duration.medianMs) / NORMAL_P95 : 0;
  return () => Math.round(duration.medianMs * Math.exp(spread * standardNormal(random(), random())));
}

function* burst(source: Source<"burst">, horizon: Horizon): Generator<Arrival> {
  const nextDurationMs = durationsOf(source.id, source.duration, horizon.seed);
  for (let left = burstSize(source, horizon); left > 0; left--) {
    yield { atMs: source.atMs, durationMs: nextDurationMs(), route: source.route, runNumber: 0 };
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
