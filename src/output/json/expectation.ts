import type { Closeness, ExpectationResult } from "../../analysis/expectations/result.js";
import type { SignalValue } from "../../engine/track.js";
import type { Matcher } from "../../model/expectations.js";
import { describeExpectation } from "../expectation-wording.js";

/** As a scenario writes it. */
type WantedJson =
  | SignalValue
  | { min?: number; max?: number }
  | { oneOf: readonly SignalValue[] }
  | { not: WantedJson }
  | { observed: number | null; within: { abs: number; rel: number; lag: number } };

export interface ExpectationJson {
  name: string | null;
  signal: string;
  passed: boolean;
  wanted: WantedJson;
  actual: SignalValue;
  at: number | null;
  lapses: [from: number, to: number][];
  message: string;
}

function wantedJson(wanted: Matcher | Closeness): WantedJson {
  switch (wanted.kind) {
    case "equals":
      return wanted.value;
    case "range":
      return { ...(wanted.min !== null && { min: wanted.min }), ...(wanted.max !== null && { max: wanted.max }) };
    case "oneOf":
      return { oneOf: wanted.values };
    case "not":
      return { not: wantedJson(wanted.matcher) };
    case "within": {
      const { abs, rel, lagMs } = wanted.within;
      return { observed: wanted.observed, within: { abs, rel, lag: lagMs / 1000 } };
    }
  }
}

export function expectationJson(result: ExpectationResult): ExpectationJson {
  const { name, signal, passed, wanted, actual, atMs, lapses } = result;
  return {
    name,
    signal,
    passed,
    wanted: wantedJson(wanted),
    actual,
    at: atMs === null ? null : atMs / 1000,
    lapses: lapses.map(({ fromMs, toMs }) => [fromMs / 1000, toMs / 1000]),
    message: describeExpectation(result),
  };
}
