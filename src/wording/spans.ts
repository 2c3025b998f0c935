import { lastIndexAtOrBefore, type SignalValue, type Track, trackValueAt } from "../engine/track.js";
import type { Scenario } from "../model/scenario.js";

export interface Span {
  fromMs: number;
  toMs: number;
}

/** The part of the run that counts. */
export function measuredSpan({ measureFromMs, durationMs }: Scenario): Span {
  return { fromMs: measureFromMs, toMs: durationMs };
}

/** Empty, never negative, where they do not meet. */
export function overlap(one: Span, other: Span): Span {
  const fromMs = Math.max(one.fromMs, other.fromMs);
  return { fromMs, toMs: Math.max(fromMs, Math.min(one.toMs, other.toMs)) };
}

export function lengthMs({ fromMs, toMs }: Span): number {
  return toMs - fromMs;
}

export function totalMs(spans: readonly Span[]): number {
  return spans.reduce((sumMs, span) => sumMs + lengthMs(span), 0);
}

/** Each value that the track holds within the span, and when. */
export function* stepsOf({ timesMs, values }: Track, within: Span): Generator<Span & { value: SignalValue }> {
  for (let index = lastIndexAtOrBefore(timesMs, within.fromMs); (timesMs[index] ?? Infinity) < within.toMs; index++) {
    const fromMs = Math.max(within.fromMs, timesMs[index] ?? 0);
    const toMs = Math.min(within.toMs, timesMs[index + 1] ?? Infinity);
    if (toMs > fromMs) yield { fromMs, toMs, value: values[index] ?? null };
  }
}

export function spansWhere(track: Track, within: Span, holds: (value: SignalValue) => boolean): Span[] {
  const instantsMs = Array.from(stepsOf(track, within), ({ fromMs }) => fromMs);
  return findLapses(instantsMs, within.toMs, (timeMs) => !holds(trackValueAt(track, timeMs)));
}

export function isPositive(value: SignalValue): boolean {
  return Number(value) > 0;
}

/** `holdsAt` is asked once for each instant, in order, and its answer stands until the next, or until `endMs`. */
export function findLapses(instantsMs: readonly number[], endMs: number, holdsAt: (timeMs: number) => boolean): Span[] {
  const lapses: Span[] = [];
  let open: Span | null = null;
  for (const timeMs of instantsMs) {
    const holds = holdsAt(timeMs);
    if (!holds && !open) {
      open = { fromMs: timeMs, toMs: endMs };
      lapses.push(open);
    } else if (holds && open) {
      open.toMs = timeMs;
      open = null;
    }
  }
  return lapses;
}

/** Spans in order of time, with those that touch made one. */
export function joined(spans: readonly Span[]): Span[] {
  const whole: Span[] = [];
  for (const span of spans) {
    const last = whole.at(-1);
    if (last && span.fromMs <= last.toMs) last.toMs = Math.max(last.toMs, span.toMs);
    else whole.push({ ...span });
  }
  return whole;
}
