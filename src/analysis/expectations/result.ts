import type { SignalValue } from "../../engine/track.js";
import type { Expectation, ExpectationTime, Matcher, Observation } from "../../model/expectations.js";
import type { Unit } from "../../model/signals.js";
import type { Span } from "../../wording/spans.js";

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
  /** The name with `*` that the signal matched. */
  glob?: string;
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
  /** When it did not hold, in order, even if `except` allows that. A lapse at the last instant has no length. */
  lapses: readonly Span[];
}
