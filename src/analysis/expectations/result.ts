import type { SignalValue } from "../../engine/track.js";
import type { Expectation, ExpectationTime, Matcher, Observation } from "../../model/expectations.js";
import type { Unit } from "../../model/signals.js";

/** A stretch in which something did not hold. One that starts at the last instant checked has no length. */
export interface Lapse {
  fromMs: number;
  toMs: number;
}

/** What an `observed` entry asks. `observed` is what the real cluster had at the result's time. */
export interface Closeness {
  kind: "within";
  within: NonNullable<Observation["within"]>;
  observed: number | null;
}

/** The verdict on one signal of an expectation, or on one observation. */
export interface ExpectationResult {
  /** Its place in the scenario, such as `expect.3`. */
  path: string;
  name: string | null;
  signal: string;
  unit: Unit;
  wanted: Matcher | Closeness;
  /** Null for a summary figure. */
  when: ExpectationTime | null;
  except: Expectation["except"];
  /** The other signals that had to hold at the same instant. */
  together: readonly string[];
  passed: boolean;
  /** The value at `atMs`: where it broke, or else where it came closest to the other verdict. */
  actual: SignalValue;
  atMs: number | null;
  /** When the expectation did not hold, in order. Those that `except` allows are listed too. */
  lapses: readonly Lapse[];
}

export function lengthMs({ fromMs, toMs }: Lapse): number {
  return toMs - fromMs;
}

export function totalLengthMs(lapses: readonly Lapse[]): number {
  return lapses.reduce((totalMs, lapse) => totalMs + lengthMs(lapse), 0);
}
