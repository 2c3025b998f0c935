import type { Decision } from "../../model/decision.js";
import type { Position } from "../../model/diagnostics.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectOf, scopeOf } from "../../model/subject.js";
import { SCOPES } from "../../scenario/scopes.js";
import { startSimulation } from "../../simulation/simulate.js";
import type { Locate } from "../located.js";
import type { ExpectationResult } from "./result.js";

/** Kept of the failing subject's own decisions, and as many again of those around it. */
const DECISIONS_KEPT = 3;

/** A failed expectation, with where it was written and what led up to it. */
export interface Failure {
  result: ExpectationResult;
  position: Position | null;
  /** In order, up to and including the instant of the failure. Empty for a summary figure. */
  decisionsBefore: Decision[];
}

function isApplication(subject: string): boolean {
  return SCOPES.get(scopeOf(subject))?.ownsPods === true;
}

/** What the failure is about; for a workload's metric, the workload. */
function subjectAtFault({ signal }: ExpectationResult): string {
  return subjectOf(signal).replace(/^metrics\.([^:]+):.*/s, "workloads.$1");
}

function contextKeeper({ result, decisionsBefore: kept }: Failure): (decision: Decision) => void {
  const subject = subjectAtFault(result);
  return (decision) => {
    const isOwn = decision.subject === subject;
    const isAnotherApplication = !isOwn && isApplication(subject) && isApplication(decision.subject);
    if (result.atMs === null || decision.atMs > result.atMs || isAnotherApplication) return;
    kept.push(decision);
    const isAlike = (earlier: Decision): boolean => (earlier.subject === subject) === isOwn;
    if (kept.filter(isAlike).length > DECISIONS_KEPT) kept.splice(kept.findIndex(isAlike), 1);
  };
}

/** Plays the scenario again as far as the last failure, so that a run which passes need keep no decisions. */
export function traceFailures(scenario: Scenario, results: readonly ExpectationResult[], locate: Locate): Failure[] {
  const failures = results
    .filter(({ passed }) => !passed)
    .map((result): Failure => ({ result, position: locate(result.path), decisionsBefore: [] }));
  const lastMs = failures.reduce((latestMs, { result }) => Math.max(latestMs, result.atMs ?? -1), -1);
  if (lastMs < 0) return failures;
  const keepers = failures.map(contextKeeper);
  const onDecision = (decision: Decision): void => keepers.forEach((keep) => keep(decision));
  startSimulation(scenario, { onDecision }).advanceTo(lastMs);
  return failures;
}
