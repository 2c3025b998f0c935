import { lastIndexAtOrBefore, type SignalValue, type Track } from "../engine/track.js";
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
  const spans: Span[] = [];
  for (const { fromMs, toMs, value } of stepsOf(track, within)) {
    if (!holds(value)) continue;
    const last = spans.at(-1);
    if (last?.toMs === fromMs) last.toMs = toMs;
    else spans.push({ fromMs, toMs });
  }
  return spans;
}

export function isPositive(value: SignalValue): boolean {
  return Number(value) > 0;
}
