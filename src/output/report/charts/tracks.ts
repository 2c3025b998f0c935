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
