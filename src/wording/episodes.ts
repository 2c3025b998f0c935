import { MINUTE_MS } from "../model/duration.js";
import type { Scenario } from "../model/scenario.js";
import { lengthMs, measuredSpan, overlap, type Span } from "./spans.js";

export interface Tally<Cause> {
  subject: string;
  /** Of the longest episode. */
  cause: Cause;
  longestMs: number;
  firstAtMs: number;
  lastedMs: number;
  /** Each episode's length times its weight, added up. */
  weightedMs: number;
  /** The first episodes. Those that touch are joined. */
  spans: Span[];
}

const SPANS_KEPT = 100;

/** States that one decision begins and a later one ends, added up by subject as the run goes. */
export class Episodes<Cause> {
  private readonly open = new Map<string, { fromMs: number; cause: Cause; weight: number }>();
  private readonly tallies = new Map<string, Tally<Cause>>();
  private readonly measured: Span;

  constructor(scenario: Scenario) {
    this.measured = measuredSpan(scenario);
  }

  has(subject: string): boolean {
    return this.open.has(subject);
  }

  /** Ends the subject's open episode, if it has one. */
  begin(subject: string, atMs: number, cause: Cause, weight = 1): void {
    this.end(subject, atMs);
    this.open.set(subject, { fromMs: atMs, cause, weight });
  }

  end(subject: string, atMs: number): void {
    const episode = this.open.get(subject);
    if (!episode) return;
    this.open.delete(subject);
    const span = overlap({ fromMs: episode.fromMs, toMs: atMs }, this.measured);
    const lastedMs = lengthMs(span);
    if (lastedMs === 0) return;
    const { cause, weight } = episode;
    const fresh = { subject, cause, longestMs: 0, firstAtMs: span.fromMs, lastedMs: 0, weightedMs: 0, spans: [] };
    const tally: Tally<Cause> = this.tallies.get(subject) ?? fresh;
    this.tallies.set(subject, tally);
    if (lastedMs > tally.longestMs) Object.assign(tally, { cause, longestMs: lastedMs });
    tally.lastedMs += lastedMs;
    tally.weightedMs += lastedMs * weight;
    const last = tally.spans.at(-1);
    if (last?.toMs === span.fromMs) last.toMs = span.toMs;
    else if (tally.spans.length < SPANS_KEPT) tally.spans.push(span);
  }

  /** Ends what is still open. */
  finish(): Tally<Cause>[] {
    for (const subject of [...this.open.keys()]) this.end(subject, this.measured.toMs);
    return [...this.tallies.values()];
  }
}

/** The fields that every symptom has. */
export function headingOf({ subject, firstAtMs, lastedMs, spans }: Tally<unknown>): {
  subject: string;
  atMs: number;
  lastedMs: number;
  spans: Span[];
} {
  return { subject, atMs: firstAtMs, lastedMs, spans };
}

/** How long waste must go on to be a state and not a phase: an hour, or half of a shorter run, but 15 minutes at least. */
export function lastingMs(scenario: Scenario): number {
  return Math.min(60 * MINUTE_MS, Math.max(15 * MINUTE_MS, lengthMs(measuredSpan(scenario)) / 2));
}
