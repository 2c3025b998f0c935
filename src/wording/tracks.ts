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
  const within = timeLists.map((timesMs) =>
    timesMs.slice(lastIndexAtOrBefore(timesMs, fromMs) + 1, lastIndexAtOrBefore(timesMs, toMs) + 1),
  );
  return mergeAll([[fromMs], ...within]);
}

/** By halves, since a large run has thousands of lists and millions of times. */
function mergeAll(lists: readonly (readonly number[])[]): number[] {
  if (lists.length <= 1) return [...(lists[0] ?? [])];
  const half = lists.length >> 1;
  return mergeTimes(mergeAll(lists.slice(0, half)), mergeAll(lists.slice(half)));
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

/** Every time at which one of the tracks changes, ascending. */
export function changeTimes(tracks: readonly Track[]): number[] {
  return mergeAll(tracks.map(({ timesMs }) => timesMs));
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

function constantTrack(value: SignalValue): Track {
  return { timesMs: [0], values: [value] };
}

function mapTrack(track: Track, change: (value: SignalValue) => SignalValue): Track {
  return { ...track, values: track.values.map(change) };
}

export function scaledTrack(track: Track, factor: number): Track {
  return mapTrack(track, (value) => (typeof value === "number" ? value * factor : null));
}

/** Keeps the last value through each gap. */
export function heldTrack(track: Track): Track {
  let last: SignalValue = null;
  return mapTrack(track, (value) => (last = value ?? last));
}

/** A setting that events change. */
export function settingTrack(first: number | null, changes: readonly [atMs: number, value: number | null][]): Track {
  const track = constantTrack(first);
  for (const [atMs, value] of changes) extendTrack(track, atMs, value);
  return track;
}

/** Has no value after `endMs`. */
export function endedTrack({ timesMs, values }: Track, endMs: number): Track {
  return { timesMs: [...timesMs, endMs + 1], values: [...values, null] };
}

export function peakOf({ values }: Track): number {
  return values.reduce<number>((peak, value) => Math.max(peak, Number(value)), 0);
}

export function areSameTracks(a: Track, b: Track): boolean {
  return (
    a.timesMs.length === b.timesMs.length &&
    a.timesMs.every((timeMs, index) => timeMs === b.timesMs[index] && a.values[index] === b.values[index])
  );
}
