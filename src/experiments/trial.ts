import { keepDecisions } from "../analysis/decision-log.js";
import { evaluateScenario, type Evaluation } from "../analysis/evaluate.js";
import type { ExpectationResult } from "../analysis/expectations/result.js";
import { watchForFindings } from "../analysis/findings/diagnosis.js";
import { locateWarnings } from "../analysis/located.js";
import type { Override, Sources } from "../input/sources.js";
import type { Decision } from "../model/decision.js";
import { type Diagnostic, InputError, ScenarioProblem } from "../model/diagnostics.js";
import type { Finding } from "../model/finding.js";
import type { Summary } from "../model/run.js";
import { resolve } from "../scenario/resolve.js";
import { recordChartedSignals } from "./charted-signals.js";
import { dependsOnSeed } from "./randomness.js";

/** One run of a scenario that has been loaded. */
export interface Trial {
  overrides: readonly Override[];
  /** Added to the scenario's own seed. */
  seedOffset: number;
  /** Whether it gives findings in place of warnings. */
  diagnoses?: boolean;
  /** Whether it also gives the run in full, and with that what a report shows. */
  keeps?: "run" | "report";
}

export interface FullRun {
  evaluation: Evaluation;
  decisions: readonly Decision[];
  /** Looked for only for a report. */
  findings: readonly Finding[];
}

export type FindingBrief = Pick<Finding, "kind" | "title" | "affected"> & { rank: number };

export interface TrialResult {
  /** Null, as is the summary, when the overrides make the scenario invalid. */
  seed: number | null;
  summary: Summary | null;
  error: string | null;
  /** The fault is not the scenario's. */
  died?: boolean;
  passed: boolean;
  failures: readonly ExpectationResult[];
  dependsOnSeed: boolean;
  warnings: readonly Diagnostic[];
  findings: readonly FindingBrief[];
  full?: FullRun;
  /** The error, where it showed only while running. */
  problem?: Pick<ScenarioProblem, "path" | "message">;
}

/** Gives each trial with its result, in order. */
export type RunTrials = <Each extends Trial>(trials: Iterable<Each>) => AsyncGenerator<[Each, TrialResult]>;

export function invalidTrial(error: string): TrialResult {
  return {
    seed: null,
    summary: null,
    error,
    passed: false,
    failures: [],
    dependsOnSeed: false,
    warnings: [],
    findings: [],
  };
}

export function runTrial({ overrides, seedOffset, diagnoses, keeps }: Trial, sources: Sources): TrialResult {
  try {
    const { scenario, warnings, locate } = resolve(sources, overrides);
    const seed = scenario.seed + seedOffset;
    const watch = diagnoses || keeps === "report" ? watchForFindings({ ...scenario, seed }) : null;
    const log = keeps ? keepDecisions() : null;
    const charts = keeps === "report" ? recordChartedSignals(scenario) : null;
    const evaluation = evaluateScenario(
      { ...scenario, seed },
      ...[log, charts, watch].flatMap((each) => each?.plan ?? []),
    );
    const { run, expectations, passed } = evaluation;
    const findings = watch?.finish(run) ?? [];
    return {
      seed,
      summary: run.summary,
      error: null,
      passed,
      failures: expectations.filter((result) => !result.passed),
      dependsOnSeed: dependsOnSeed(scenario),
      warnings: diagnoses ? [] : [...warnings, ...locateWarnings(run, locate)],
      findings: findings.map(({ kind, title, affected, rank }) => ({ kind, title, affected, rank })),
      ...(log && {
        full: { evaluation: charts?.finish(evaluation) ?? evaluation, decisions: log.decisions, findings },
      }),
    };
  } catch (error) {
    // Positions are left out: they hold file names, which differ from one shard's machine to the next.
    if (error instanceof InputError) return invalidTrial(error.diagnostics.map(({ message }) => message).join(" "));
    if (!(error instanceof ScenarioProblem)) throw error;
    const { path, message } = error;
    return { ...invalidTrial(`${path}: ${message}`), problem: { path, message } };
  }
}
