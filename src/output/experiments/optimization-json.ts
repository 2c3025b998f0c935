import type { Answer } from "../../experiments/optimize/answer.js";
import { allRunsOf, type Candidate } from "../../experiments/optimize/candidate.js";
import { signOf } from "../../experiments/optimize/objective.js";
import { sweepRunOf } from "../../experiments/sweep/plan.js";
import { estimateOf } from "../../experiments/sweep/rows.js";
import { expectationJson } from "../json/expectation.js";
import { JSON_VERSION } from "../json/writer.js";
import { setFlags } from "./phrases.js";

function candidateJson({ question: { grid, objective }, set }: Answer, candidate: Candidate): object {
  const { combination, runs, confirmations } = candidate;
  return {
    values: grid.valuesAt(combination),
    summary: runs[0]?.summary,
    objective: signOf(objective) * (candidate.objective ?? NaN),
    flags: setFlags([...set, ...grid.overridesAt(combination)]),
    confirmedOn: confirmations.filter(({ passed }) => passed).map(({ seed }) => seed),
    failures: (allRunsOf(candidate).find(({ passed }) => !passed)?.failures ?? []).map(expectationJson),
  };
}

function baselineJson({ question: { objective, seeds }, baseline }: Answer): object | null {
  const [first] = baseline;
  const amount = objective.amountAt ? null : estimateOf(baseline.slice(0, seeds), objective.name);
  return first
    ? { passed: baseline.every(({ passed }) => passed), summary: first.summary, objective: amount?.mean ?? null }
    : null;
}

/** What `simulate optimize --format json` prints. */
export function optimizationJson(answer: Answer): object {
  const { question, candidates, best, nearestMiss, interrupted } = answer;
  const { grid, objective } = question;
  return {
    version: JSON_VERSION,
    objective: { direction: objective.direction, name: objective.name },
    combinations: grid.size,
    exhaustive: candidates.length === grid.size,
    interrupted,
    best: best && { ...candidateJson(answer, best), marks: [...new Set(answer.moves.map(({ kind }) => kind))] },
    nearestMiss: nearestMiss && candidateJson(answer, nearestMiss),
    baseline: baselineJson(answer),
    runs: candidates.flatMap((candidate) =>
      allRunsOf(candidate).map((run) => sweepRunOf(grid, candidate.combination, run)),
    ),
  };
}
