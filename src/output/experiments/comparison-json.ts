import { type Change, type Comparison, harmsIn } from "../../experiments/compare.js";
import type { Estimate } from "../../experiments/spread.js";
import type { Summary } from "../../model/run.js";
import { decisionJson, type DecisionJson } from "../json/decision.js";
import { expectationJson, type ExpectationJson } from "../json/expectation.js";
import { JSON_VERSION } from "../json/writer.js";

/** What `simulate compare --format json` prints. */
export interface ComparisonJson {
  version: typeof JSON_VERSION;
  seeds: number;
  runs: {
    file: string;
    set: readonly { path: string; value: string }[];
    seed: number;
    passed: boolean;
    summary: Summary;
    expectations: ExpectationJson[];
    divergence: { at: number; baseline: DecisionJson[]; decisions: DecisionJson[] } | null;
    worse: string[];
  }[];
  figures: Record<string, { values: readonly (Estimate | null)[]; differences: readonly (Change | null)[] }>;
}

export function comparisonJson({ variants, seeds, figures, divergences }: Comparison): ComparisonJson {
  const runs = variants.map(({ file, set, scenario, evaluation, furtherRuns }, place) => {
    const divergence = divergences[place - 1];
    return {
      file,
      set,
      seed: scenario.seed,
      passed: evaluation.passed && furtherRuns.every(({ passed }) => passed),
      summary: evaluation.run.summary,
      expectations: evaluation.expectations.map(expectationJson),
      divergence: divergence
        ? {
            at: divergence.atMs / 1000,
            baseline: divergence.onlyLeft.map(decisionJson),
            decisions: divergence.onlyRight.map(decisionJson),
          }
        : null,
      worse: harmsIn(figures, place).map(({ name }) => name),
    };
  });
  const byName = figures.map(({ name, values, changes }) => [name, { values, differences: changes }]);
  return { version: JSON_VERSION, seeds, runs, figures: Object.fromEntries(byName) };
}
