import type { DecisionOutline } from "../../analysis/divergence.js";
import { worsened } from "../../analysis/harm.js";
import { snapshotFileOf } from "../../analysis/snapshots/location.js";
import type { SnapshotMismatch } from "../../analysis/snapshots/mismatch.js";
import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { formatDiagnostic } from "../../model/diagnostics.js";
import { decisionJson } from "../json/decision.js";
import { expectationJson } from "../json/expectation.js";
import { findingJson } from "../json/run.js";
import { JSON_VERSION } from "../json/writer.js";
import { hasPassed, isPassed, type SuiteOutcome } from "./outcome.js";

function outlineJson({ atMs, subject, action, from, to, reason }: DecisionOutline): object {
  return { at: atMs / 1000, subject, action, from, to, reason };
}

function mismatchJson({ line, divergence, figures }: SnapshotMismatch): object {
  return {
    line,
    divergence: divergence && {
      at: divergence.atMs / 1000,
      snapshot: divergence.onlyLeft.map(outlineJson),
      run: divergence.onlyRight.map(decisionJson),
    },
    figures: figures.map(({ name, before, after }) => ({ name, snapshot: before, run: after })),
    worse: worsened(figures).map(({ name }) => name),
  };
}

function testJson(test: ScenarioTest): object {
  const { file, name, status, expectations, failures, snapshot, errors, warnings } = test;
  return {
    file,
    name,
    status,
    passed: isPassed(test),
    expectations: expectations.map((result) => {
      const failure = failures.find((candidate) => candidate.result === result);
      const context = failure && { ...failure.position, decisionsBefore: failure.decisionsBefore.map(decisionJson) };
      return { ...expectationJson(result), ...context };
    }),
    snapshot: {
      file: snapshotFileOf(file),
      status: snapshot.status,
      ...(snapshot.status === "differs" && {
        ...mismatchJson(snapshot.mismatch),
        findings: snapshot.findings.map(findingJson),
      }),
    },
    errors: errors.map(formatDiagnostic),
    warnings: warnings.map(formatDiagnostic),
  };
}

export function suiteJson(outcome: SuiteOutcome): object {
  const { tests, skipped, orphans } = outcome;
  return { version: JSON_VERSION, passed: hasPassed(outcome), scenarios: tests.map(testJson), skipped, orphans };
}
