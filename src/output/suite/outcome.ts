import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { counted } from "../../model/numbers.js";

/** What `simulate test` found. */
export interface SuiteOutcome {
  tests: readonly ScenarioTest[];
  /** Files in the folders that were not run: bases for `extends`, manifests and data. */
  skipped: readonly string[];
  /** Snapshots that have no scenario. */
  orphans: readonly string[];
}

export const ORPHAN_ADVICE = "no scenario goes with this snapshot. Delete it, or rename it after its scenario.";

export function isPassed({ status }: ScenarioTest): boolean {
  return status === "passed";
}

/** Nothing passes on nothing. */
export function hasPassed({ tests }: SuiteOutcome): boolean {
  return tests.length > 0 && tests.every(isPassed);
}

/** `1 of 12 scenarios failed`. */
export function describeSuite({ tests }: SuiteOutcome): string {
  if (tests.length === 0) return "No scenario was run";
  const failed = tests.filter((test) => !isPassed(test)).length;
  const all = counted(tests.length, "scenario");
  return failed > 0 ? `${failed} of ${all} failed` : `${all} passed`;
}

/** `3 expectations, snapshot`. */
export function describeChecks({ expectations, failures, snapshot }: ScenarioTest): string {
  const all = counted(expectations.length, "expectation");
  const stored = { none: "", matched: "snapshot", written: "snapshot written", differs: "snapshot differs" };
  return [
    failures.length > 0 ? `${failures.length} of ${all} failed` : expectations.length > 0 && all,
    stored[snapshot.status],
  ]
    .filter(Boolean)
    .join(", ");
}
