import { extendTrack, trackValueAt, type SignalValue, type Track } from "../../engine/track.js";
import type { Observation } from "../../model/expectations.js";
import type { Figures } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { Unit } from "../../model/signals.js";
import { findLapses, measuredSpan } from "../../wording/spans.js";
import { instantsOf } from "../../wording/tracks.js";
import { isAtMost } from "./matcher.js";
import type { Closeness, ExpectationResult } from "./result.js";
import { slidingMaximum } from "./sliding-maximum.js";

/** A signal of the run beside what the real cluster did. The observed track is null where the data has an outage. */
export interface ObservedPair {
  observation: Observation;
  simulated: Track;
  observed: Track;
}

/** Runs on past the end by the lag, since a change that the real cluster made then may answer one within the run. */
export function observedTrack({ series, within }: Observation, { seed, durationMs }: Scenario): Track {
  const reader = readSeries(series, seed);
  const track: Track = { timesMs: [], values: [] };
  for (let timeMs = 0; timeMs <= durationMs + (within?.lagMs ?? 0); timeMs = reader.nextChangeAfter(timeMs)) {
    const value = reader.valueAt(timeMs);
    extendTrack(track, timeMs, Number.isNaN(value) ? null : value);
  }
  return track;
}

function numberOf(value: SignalValue): number | null {
  return value === null || typeof value === "string" ? null : Number(value);
}

function errorAt({ simulated, observed }: ObservedPair, timeMs: number): number | null {
  const [ours, theirs] = [numberOf(trackValueAt(simulated, timeMs)), numberOf(trackValueAt(observed, timeMs))];
  return ours === null || theirs === null ? null : Math.abs(ours - theirs);
}

/** Over the times when both have a value; the mean is weighted by time, and neither figure forgives any lag. */
export function measureError(
  pair: ObservedPair,
  { measureFromMs, durationMs }: Scenario,
): Figures<"observed"> & { worstAtMs: number } {
  const instantsMs = instantsOf([pair.simulated.timesMs, pair.observed.timesMs], measureFromMs, durationMs);
  let [area, comparedMs, worstAtMs] = [0, 0, measureFromMs];
  let maxError: number | null = null;
  for (const [index, timeMs] of instantsMs.entries()) {
    const error = errorAt(pair, timeMs);
    if (error === null) continue;
    const heldMs = (instantsMs[index + 1] ?? durationMs) - timeMs;
    area += error * heldMs;
    comparedMs += heldMs;
    if (maxError === null || error > maxError) [maxError, worstAtMs] = [error, timeMs];
  }
  return { meanError: comparedMs > 0 ? area / comparedMs : maxError, maxError, worstAtMs };
}

/** Whether the run lies in the band that the observed values within `lagMs` span, widened by the larger tolerance. */
function bandTest({ simulated, observed }: ObservedPair, within: Closeness["within"]): (timeMs: number) => boolean {
  const values = observed.values.map((value) => numberOf(value) ?? NaN);
  const negated = values.map((value) => -value);
  const highestNear = slidingMaximum(observed.timesMs, values, within.lagMs);
  const negatedLowestNear = slidingMaximum(observed.timesMs, negated, within.lagMs);
  const widened = (edge: number): number => edge + Math.max(within.abs, within.rel * Math.abs(edge));
  return (timeMs) => {
    if (trackValueAt(observed, timeMs) === null) return true;
    const value = numberOf(trackValueAt(simulated, timeMs)) ?? NaN;
    return isAtMost(value, widened(highestNear(timeMs))) && isAtMost(-value, widened(negatedLowestNear(timeMs)));
  };
}

/** Gaps in the observed data are not held against the run, but with nothing at all to compare, it fails. */
export function checkCloseness(
  pair: ObservedPair,
  within: Closeness["within"],
  scenario: Scenario,
  unit: Unit,
): ExpectationResult {
  const { observation, simulated, observed } = pair;
  const span = measuredSpan(scenario);
  const bandEdgesMs = [-within.lagMs, 0, within.lagMs].map((shiftMs) => observed.timesMs.map((ms) => ms + shiftMs));
  const instantsMs = instantsOf([simulated.timesMs, ...bandEdgesMs], span.fromMs, span.toMs);
  const { maxError, worstAtMs } = measureError(pair, scenario);
  const lapses = maxError === null ? [span] : findLapses(instantsMs, span.toMs, bandTest(pair, within));
  const atMs = lapses[0]?.fromMs ?? worstAtMs;
  return {
    path: observation.path,
    name: null,
    signal: observation.signal,
    unit,
    wanted: { kind: "within", within, observed: numberOf(trackValueAt(observed, atMs)) },
    when: { kind: "throughout", ...span },
    except: null,
    together: [],
    passed: lapses.length === 0,
    actual: trackValueAt(simulated, atMs),
    atMs,
    lapses,
  };
}
