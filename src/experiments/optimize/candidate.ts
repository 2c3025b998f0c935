import { shortfall } from "../../analysis/expectations/matcher.js";
import type { ExpectationResult } from "../../analysis/expectations/result.js";
import { totalMs } from "../../wording/spans.js";
import type { Grid } from "../grid.js";
import { distance } from "../spread.js";
import { estimateOf } from "../sweep/rows.js";
import type { TrialResult } from "../trial.js";
import { type Objective, signOf } from "./objective.js";
import type { Score } from "./propose.js";

/** A combination that has been tried on all the seeds of the search. */
export interface Candidate extends Score {
  runs: readonly TrialResult[];
  /** On fresh seeds. Only a candidate that leads gets any. */
  confirmations: readonly TrialResult[];
  /** Settles a tie. */
  cost: number;
}

/** From 1 toward 2, so that the number of failures counts first, then how long they last, then how far off they are. */
function weightOf({ wanted, actual, lapses }: ExpectationResult): number {
  const lapseSeconds = totalMs(lapses) / 1000;
  const offBy = wanted.kind === "within" ? 0 : Math.max(0, shortfall(actual, wanted));
  const gap = lapseSeconds > 0 ? lapseSeconds + offBy / (1 + offBy) : offBy;
  return 2 - 1 / (1 + Math.log1p(gap));
}

function shortfallOf(runs: readonly TrialResult[]): number {
  if (runs.some(({ error }) => error !== null)) return Infinity;
  return runs.flatMap(({ failures }) => failures).reduce((sum, failure) => sum + weightOf(failure), 0) / runs.length;
}

export interface Judging {
  grid: Grid;
  objective: Objective;
  costMeasure: string;
}

export function candidateOf(
  { grid, objective, costMeasure }: Judging,
  combination: number,
  runs: readonly TrialResult[],
): Candidate {
  const amount = objective.amountAt
    ? objective.amountAt(grid.pointAt(combination))
    : estimateOf(runs, objective.name)?.mean;
  return {
    combination,
    runs,
    confirmations: [],
    objective: amount === undefined ? null : signOf(objective) * amount,
    shortfall: shortfallOf(runs),
    cost: estimateOf(runs, costMeasure)?.mean ?? 0,
  };
}

/** Its objective stays as it was: candidates are only ever ranked on the seeds that they all faced. */
export function withConfirmations(candidate: Candidate, confirmations: readonly TrialResult[]): Candidate {
  return { ...candidate, confirmations, shortfall: shortfallOf([...candidate.runs, ...confirmations]) };
}

export function allRunsOf({ runs, confirmations }: Candidate): TrialResult[] {
  return [...runs, ...confirmations];
}

export function awaitsConfirmation({ runs, confirmations }: Candidate): boolean {
  return confirmations.length === 0 && runs.some(({ dependsOnSeed }) => dependsOnSeed);
}

/** The valid ones that have an objective: those that pass from best to worst, then the others from nearest to farthest. */
export function rank(candidates: Iterable<Candidate>): Candidate[] {
  return [...candidates]
    .filter(({ objective, shortfall }) => objective !== null && shortfall < Infinity)
    .sort(
      (a, b) =>
        a.shortfall - b.shortfall ||
        distance(b.objective ?? 0, a.objective ?? 0) ||
        distance(b.cost, a.cost) ||
        a.combination - b.combination,
    );
}
