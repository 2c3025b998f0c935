import type { Evaluation } from "../../analysis/evaluate.js";
import type { SignalValue, Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import { type Diagnostic, formatDiagnostic } from "../../model/diagnostics.js";
import type { Finding } from "../../model/finding.js";
import { nameMatcher } from "../../model/names.js";
import type { Summary } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { decisionJson, type DecisionJson } from "./decision.js";
import { expectationJson, type ExpectationJson } from "./expectation.js";
import { JSON_VERSION, JsonWriter } from "./writer.js";

type ChangePoints = [at: number, value: SignalValue][];

/** What `simulate FILE --format json` prints. Times are seconds. */
export interface RunJson {
  version: typeof JSON_VERSION;
  name: string;
  duration: number;
  decisions: DecisionJson[];
  signals: Record<string, ChangePoints>;
  summary: Summary;
  findings: (Omit<Finding, "atMs" | "focus" | "affected" | "rank"> & { at: number })[];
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

export function findingJson({
  atMs,
  kind,
  subject,
  title,
  evidence,
  cost,
  suggestion,
}: Finding): RunJson["findings"][number] {
  return { at: atMs / 1000, kind, subject, title, evidence, cost, suggestion };
}

function tailJson({
  evaluation,
  findings,
  warnings,
}: RunOutcome): Pick<RunJson, "summary" | "findings" | "expectations" | "passed" | "warnings"> {
  return {
    summary: evaluation.run.summary,
    findings: findings.map(findingJson),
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

/** `runJson` as text in pieces, a decision or a signal to a line. `finish` is called once the decisions have run out. */
export function* runJsonPieces(
  scenario: Scenario,
  decisions: Iterable<Decision>,
  finish: () => RunOutcome,
): Generator<string> {
  const json = new JsonWriter();
  yield json.fields(headJson(scenario)) + json.open("decisions", "[");
  for (const decision of decisions) yield json.entry(decisionJson(decision));
  const outcome = finish();
  yield json.open("signals", "{");
  for (const [name, track] of outcome.signals) yield json.entry(changePoints(track), name);
  yield json.fields(tailJson(outcome), 2) + json.end();
}
