import { extendTrack, lastIndexAtOrBefore, type SignalValue, type Track } from "../engine/track.js";
import { ABSENT_NODE } from "../model/signals.js";

const ABSENT_VALUES = new Map<string, SignalValue>(Object.entries(ABSENT_NODE));

/** A recorded signal. One of a node that never existed holds the values of an absent node. */
export function trackOf(signals: ReadonlyMap<string, Track>, name: string): Track {
  const absent = name.startsWith("nodes.") ? ABSENT_VALUES.get(name.slice(name.lastIndexOf(".") + 1)) : null;
  return signals.get(name) ?? { timesMs: [0], values: [absent ?? null] };
}

/** `fromMs`, then each later time up to `toMs` that is in any of the ascending lists, once and in order. */
export function instantsOf(timeLists: readonly (readonly number[])[], fromMs: number, toMs: number): number[] {
  const instantsMs = new Set([fromMs]);
  for (const timesMs of timeLists) {
    const end = lastIndexAtOrBefore(timesMs, toMs) + 1;
    for (const timeMs of timesMs.slice(lastIndexAtOrBefore(timesMs, fromMs) + 1, end)) instantsMs.add(timeMs);
  }
  return [...instantsMs].sort((a, b) => a - b);
}

/** `workloads.web` for `workloads.web.ready` and for `summary.workloads.web.podHours`. */
export function subjectOf(signal: string): string {
  const name = signal.replace(/^summary\.(observed\.(.*)\.[^.]+$)?/s, "$2");
  return name.includes(".") ? name.slice(0, name.lastIndexOf(".")) : "cluster";
}

function mergeTimes(first: readonly number[], second: readonly number[]): number[] {
  const merged: number[] = [];
  for (let [i, j] = [0, 0]; i < first.length || j < second.length;) {
    const timeMs = Math.min(first[i] ?? Infinity, second[j] ?? Infinity);
    if (first[i] === timeMs) i++;
    if (second[j] === timeMs) j++;
    merged.push(timeMs);
  }
  return merged;
}

/** Every time at which one of the tracks changes, ascending. A large run has millions, so this merges and never sorts. */
export function changeTimes(tracks: readonly Track[]): number[] {
  return tracks.reduce<number[]>((merged, { timesMs }) => mergeTimes(merged, timesMs), []);
}

/** The track's value at each of the ascending times. */
export function valuesAt({ timesMs, values }: Track, atMs: readonly number[]): SignalValue[] {
  let index = -1;
  return atMs.map((timeMs) => {
    while ((timesMs[index + 1] ?? Infinity) <= timeMs) index++;
    return values[index] ?? null;
  });
}

/** A gap counts as 0. */
export function sumTracks(tracks: readonly Track[]): Track {
  const rises = new Map([[0, 0]]);
  for (const { timesMs, values } of tracks) {
    timesMs.forEach((timeMs, index) => {
      // In whole thousandths, so that rises and falls cancel exactly.
      const rise = Math.round(Number(values[index]) * 1000) - Math.round(Number(values[index - 1] ?? 0) * 1000);
      rises.set(timeMs, (rises.get(timeMs) ?? 0) + rise);
    });
  }
  const sum: Track = { timesMs: [], values: [] };
  let thousandths = 0;
  for (const [timeMs, rise] of [...rises].sort(([a], [b]) => a - b)) {
    thousandths += rise;
    extendTrack(sum, timeMs, thousandths / 1000);
  }
  return sum;
}
