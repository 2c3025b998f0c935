import type { Comparison } from "../../experiments/compare.js";
import { decisionJson } from "../json/decision.js";
import { expectationJson } from "../json/expectation.js";
import { JSON_VERSION } from "../json/writer.js";

/** What `simulate compare --format json` prints. */
export function comparisonJson({ variants, seeds, figures, divergences }: Comparison): object {
  const runs = variants.map(({ file, set, seed, evaluation, furtherRuns }, place) => {
    const divergence = divergences[place - 1];
    return {
      file,
      set,
      seed,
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
    };
  });
  const byName = figures.map(({ name, values, changes }) => [name, { values, differences: changes }]);
  return { version: JSON_VERSION, seeds, runs, figures: Object.fromEntries(byName) };
}
