import { nameMatcher } from "../model/names.js";
import type { RecordingPlan, Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { Unit } from "../model/signals.js";
import { signalFinder } from "../scenario/scopes.js";
import { simulate } from "../simulation/simulate.js";
import { trackOf } from "../wording/tracks.js";
import { checkExpectation } from "./expectations/check.js";
import { checkCloseness, measureError, observedTrack, type ObservedPair } from "./expectations/observed.js";
import type { ExpectationResult } from "./expectations/result.js";

export interface Evaluation {
  /** Its summary includes the `observed` figures. */
  run: Run;
  /** Those of `expect` in written order, then those of `observed`. */
  expectations: ExpectationResult[];
  passed: boolean;
}

/** Records what `judgeRun` reads. */
export function expectationPlan({ expectations, observed }: Scenario): RecordingPlan {
  const signals = new Set([...expectations.flatMap(({ checks }) => checks), ...observed].map(({ signal }) => signal));
  const isOfMatchedNode = nameMatcher([...signals].filter((signal) => signal.includes("*")));
  return { records: (signal) => signals.has(signal) || isOfMatchedNode(signal) };
}

function withErrorFigures(run: Run, pairs: readonly ObservedPair[], scenario: Scenario): Run {
  if (pairs.length === 0) return run;
  const entries = pairs.map((pair) => {
    const { meanError, maxError } = measureError(pair, scenario);
    return [pair.observation.signal, { meanError, maxError }] as const;
  });
  return { ...run, summary: { ...run.summary, observed: Object.fromEntries(entries) } };
}

/** Holds a run, made with `expectationPlan`, against the scenario's `expect` and `observed`. */
export function judgeRun(scenario: Scenario, finished: Run): Evaluation {
  const pairs = scenario.observed.map((observation) => ({
    observation,
    simulated: trackOf(finished.signals, observation.signal),
    observed: observedTrack(observation, scenario),
  }));
  const run = withErrorFigures(finished, pairs, scenario);
  const findSignal = signalFinder(scenario);
  const unitOf = (signal: string): Unit => findSignal(signal)?.unit ?? "number";
  const expectations = [
    ...scenario.expectations.flatMap((expectation) => checkExpectation(expectation, run, unitOf)),
    ...pairs.flatMap((pair) => {
      const { within, signal } = pair.observation;
      return within ? [checkCloseness(pair, within, scenario, unitOf(signal))] : [];
    }),
  ];
  return { run, expectations, passed: expectations.every(({ passed }) => passed) };
}

/** Runs a scenario and judges it. */
export function evaluateScenario(scenario: Scenario, ...plans: RecordingPlan[]): Evaluation {
  return judgeRun(scenario, simulate(scenario, expectationPlan(scenario), ...plans));
}
