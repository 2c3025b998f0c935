import type { SignalValue } from "../engine/track.js";
import type { Series } from "./series.js";

/** Numbers are in the signal's unit: cores, bytes, seconds. */
export type Matcher =
  | { kind: "equals"; value: SignalValue }
  | { kind: "range"; min: number | null; max: number | null }
  | { kind: "oneOf"; values: readonly SignalValue[] }
  | { kind: "not"; matcher: Matcher };

/** Both ends are included. A check on a `summary.` figure takes no notice of it. */
export type ExpectationTime =
  | { kind: "at"; atMs: number }
  | { kind: "by"; fromMs: number; toMs: number }
  | { kind: "throughout"; fromMs: number; toMs: number };

export interface Check {
  /** A glob under `nodes.` stays as it is, since only the run shows which nodes there are. */
  signal: string;
  wanted: Matcher;
  /** As it was written, if that was with a `*`. */
  glob?: string;
}

export interface Expectation {
  /** Its place in the scenario, such as `expect.3`. */
  path: string;
  name: string | null;
  when: ExpectationTime;
  checks: readonly Check[];
  /** A bound that is not given is Infinity. */
  except: { longestMs: number; totalMs: number } | null;
}

/** What a real cluster did, to hold a run against. */
export interface Observation {
  path: string;
  signal: string;
  series: Series;
  within: { abs: number; rel: number; lagMs: number } | null;
}
