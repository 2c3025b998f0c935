export type SignalValue = number | string | boolean | null;

/** A signal as its change points. The first is at 0. */
export interface Track {
  timesMs: number[];
  values: SignalValue[];
  /** Set where it holds only the extremes of each stretch of this length. */
  thinnedToMs?: number;
}

/** The index of the last time at or before `timeMs`, or -1. */
export function lastIndexAtOrBefore(timesMs: ArrayLike<number>, timeMs: number): number {
  let low = 0;
  let high = timesMs.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((timesMs[middle] ?? Infinity) <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function trackValueAt(track: Track, timeMs: number): SignalValue {
  return track.values[lastIndexAtOrBefore(track.timesMs, timeMs)] ?? null;
}

/** Sets the value from `timeMs` on; a second value for one instant replaces the first. */
export function extendTrack({ timesMs, values }: Track, timeMs: number, value: SignalValue): void {
  if (timesMs.at(-1) === timeMs) {
    timesMs.pop();
    values.pop();
  }
  if (values.length > 0 && values.at(-1) === value) return;
  timesMs.push(timeMs);
  values.push(value);
}
