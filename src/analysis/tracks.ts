import { lastIndexAtOrBefore, type SignalValue, type Track } from "../engine/track.js";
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
