import type { Evaluation } from "../../analysis/evaluate.js";
import { nameMatcher } from "../../analysis/name-glob.js";
import type { SignalValue, Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import { type Diagnostic, formatDiagnostic } from "../../model/diagnostics.js";
import type { Finding } from "../../model/finding.js";
import type { Summary } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { type DecisionJson, decisionJson } from "./decision.js";
import { type ExpectationJson, expectationJson } from "./expectation.js";
import { JSON_VERSION } from "./version.js";

type ChangePoints = [at: number, value: SignalValue][];

/** What `simulate FILE --format json` prints. Times are seconds. */
export interface RunJson {
  version: typeof JSON_VERSION;
  name: string;
  duration: number;
  decisions: DecisionJson[];
  signals: Record<string, ChangePoints>;
  summary: Summary;
  findings: (Omit<Finding, "atMs"> & { at: number })[];
  expectations: ExpectationJson[];
  passed: boolean;
  warnings: string[];
}

/** All that is known once a run has ended. */
export interface RunOutcome {
  evaluation: Evaluation;
  /** The signals to show, which may be fewer than were recorded. */
  signals: ReadonlyMap<string, Track>;
  findings: readonly Finding[];
  warnings: readonly Diagnostic[];
}

/** The signals that the globs pick; with no globs, all but those of single nodes. */
export function signalPicker(globs: readonly string[] | undefined): (signal: string) => boolean {
  return globs ? nameMatcher(globs) : (signal) => !signal.startsWith("nodes.");
}

function headJson({ name, durationMs }: Scenario): Pick<RunJson, "version" | "name" | "duration"> {
  return { version: JSON_VERSION, name, duration: durationMs / 1000 };
}

function changePoints({ timesMs, values }: Track): ChangePoints {
  return timesMs.map((timeMs, index) => [timeMs / 1000, values[index] ?? null]);
}

function tailJson({
  evaluation,
  findings,
  warnings,
}: RunOutcome): Pick<RunJson, "summary" | "findings" | "expectations" | "passed" | "warnings"> {
  return {
    summary: evaluation.run.summary,
    findings: findings.map(({ atMs, ...finding }) => ({ at: atMs / 1000, ...finding })),
    expectations: evaluation.expectations.map(expectationJson),
    passed: evaluation.passed,
    warnings: warnings.map(formatDiagnostic),
  };
}

export function runJson(scenario: Scenario, decisions: readonly Decision[], outcome: RunOutcome): RunJson {
  return {
    ...headJson(scenario),
    decisions: decisions.map(decisionJson),
    signals: Object.fromEntries([...outcome.signals].map(([name, track]) => [name, changePoints(track)])),
    ...tailJson(outcome),
  };
}

function* entryLines<Entry>(entries: Iterable<Entry>, textOf: (entry: Entry) => string): Generator<string> {
  let separator = "";
  for (const entry of entries) {
    yield `${separator}\n    ${textOf(entry)}`;
    separator = ",";
  }
  if (separator) yield "\n  ";
}

/** `runJson` as text in pieces, a decision or a signal to a line. `finish` is called once the decisions have run out. */
export function* runJsonPieces(
  scenario: Scenario,
  decisions: Iterable<Decision>,
  finish: () => RunOutcome,
): Generator<string> {
  yield `${JSON.stringify(headJson(scenario), null, 2).slice(0, -"\n}".length)},\n  "decisions": [`;
  yield* entryLines(decisions, (decision) => JSON.stringify(decisionJson(decision)));
  const outcome = finish();
  yield `],\n  "signals": {`;
  yield* entryLines(
    outcome.signals,
    ([name, track]) => `${JSON.stringify(name)}: ${JSON.stringify(changePoints(track))}`,
  );
  yield `},${JSON.stringify(tailJson(outcome), null, 2).slice("{".length)}\n`;
}
