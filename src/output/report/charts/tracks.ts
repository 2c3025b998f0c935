import { extendTrack, type SignalValue, type Track } from "../../../engine/track.js";

function constantTrack(value: SignalValue): Track {
  return { timesMs: [0], values: [value] };
}

function mapTrack({ timesMs, values }: Track, change: (value: SignalValue) => SignalValue): Track {
  return { timesMs, values: values.map(change) };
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
  const sum = constantTrack(0);
  let thousandths = 0;
  for (const [timeMs, rise] of [...rises].sort(([a], [b]) => a - b)) {
    thousandths += rise;
    extendTrack(sum, timeMs, thousandths / 1000);
  }
  return sum;
}
