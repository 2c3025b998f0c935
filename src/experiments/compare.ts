import { type Divergence, firstDivergence } from "../analysis/divergence.js";
import type { ExpectationResult } from "../analysis/expectations/result.js";
import { worsened } from "../analysis/harm.js";
import type { Locate } from "../analysis/located.js";
import { listFigures } from "../analysis/summary-figures.js";
import type { Override } from "../input/sources.js";
import type { Decision } from "../model/decision.js";
import { type Diagnostic, InputError } from "../model/diagnostics.js";
import type { Summary } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { type Currency, inCurrency, type Unit } from "../model/signals.js";
import { measureOf, unitOf } from "./measure.js";
import { type Difference, difference, type Estimate, estimate } from "./spread.js";
import type { FullRun, RunTrials, TrialResult } from "./trial.js";

/** One of the things compared. */
export interface Side {
  file: string;
  set: readonly Override[];
  scenario: Scenario;
}

/** A side after its runs. The one on its own seed is known in full. */
export interface Variant extends Side, FullRun {
  warnings: readonly Diagnostic[];
  /** One on each of the following seeds. */
  furtherRuns: readonly TrialResult[];
}

export interface Change extends Difference {
  /** There are several seeds, and it goes the same way on each. */
  onEverySeed: boolean;
}

export interface FigureComparison {
  name: string;
  unit: Unit;
  /** By variant. */
  values: readonly (Estimate | null)[];
  /** From the first variant to each of the others; null where either has no value. */
  changes: readonly (Change | null)[];
}

export interface Comparison {
  variants: readonly Variant[];
  seeds: number;
  figures: readonly FigureComparison[];
  /** Between the first variant and each of the others, on the first seed. */
  divergences: readonly (Divergence<Decision, Decision> | null)[];
}

const NOTHING: Estimate = { mean: 0, spread: null };

type Samples = readonly (number | null)[];

function changeBetween(from: Samples, to: Samples): Change | null {
  const [before, after] = [estimate(from), estimate(to)];
  if (!before || !after) return null;
  const { amount, insideSpread } = difference(before, after);
  const agrees = (value: number | null, seed: number): boolean => ((value ?? 0) - (from[seed] ?? 0)) * amount > 0;
  return { amount, insideSpread, onEverySeed: to.length > 1 && to.every(agrees) };
}

/** Each side is the summaries of one variant, seed by seed. */
export function compareFigures(
  sides: readonly (readonly (Summary | null)[])[],
  measures: readonly string[],
  currency: Currency,
): FigureComparison[] {
  return measures.map((name) => {
    const samples = sides.map((side) => side.map((summary) => summary && measureOf(summary, name)));
    const [first = [], ...others] = samples;
    return {
      name,
      unit: inCurrency(unitOf(name), currency),
      values: samples.map(estimate),
      changes: others.map((other) => changeBetween(first, other)),
    };
  });
}

/** On how many of its seeds the variant met this expectation. */
export function countPasses({ furtherRuns }: Variant, { path, signal, passed }: ExpectationResult): number {
  const passes = furtherRuns.filter(
    ({ failures }) => !failures.some((each) => each.path === path && each.signal === signal),
  );
  return Number(passed) + passes.length;
}

/** The harms that grow from the first variant to the one at `place`, by more than the seeds' spread. The gravest first. */
export function harmsIn(figures: readonly FigureComparison[], place: number): FigureComparison[] {
  const moves = figures.flatMap((figure) => {
    const [before, after] = [figure.values[0], figure.values[place]];
    const change = difference(before ?? NOTHING, after ?? NOTHING);
    return change.amount === 0 || change.insideSpread
      ? []
      : { name: figure.name, before: before?.mean, after: after?.mean, figure };
  });
  return worsened(moves).map(({ figure }) => figure);
}

/** Null if the thread of its first run died. */
export async function playSide(
  side: Side,
  { seeds, keeps, locate }: { seeds: number; keeps: "run" | "report"; locate: Locate },
  runTrials: RunTrials,
): Promise<Variant | null> {
  const { file, set: overrides } = side;
  const further = Array.from({ length: seeds - 1 }, (_, seed) => ({ overrides, seedOffset: seed + 1 }));
  const results: TrialResult[] = [];
  for await (const [{ seedOffset }, result] of runTrials([{ overrides, seedOffset: 0, keeps }, ...further])) {
    const { died, error, problem } = result;
    // Seeds are compared in pairs, so those after a gap are of no use.
    if (died) break;
    if (problem && seedOffset === 0)
      throw new InputError([{ position: locate(problem.path), message: problem.message }]);
    if (error !== null)
      throw new InputError([{ position: { file }, message: `on seed number ${seedOffset + 1}: ${error}` }]);
    results.push(result);
  }
  const [first, ...furtherRuns] = results;
  return first?.full ? { ...side, ...first.full, warnings: first.warnings, furtherRuns } : null;
}

export function compare(played: readonly Variant[]): Comparison {
  const seeds = 1 + Math.min(...played.map(({ furtherRuns }) => furtherRuns.length));
  const variants = played.map((variant) => ({ ...variant, furtherRuns: variant.furtherRuns.slice(0, seeds - 1) }));
  const [first, ...others] = variants;
  const summaries = variants.map(({ evaluation, furtherRuns }) =>
    [evaluation.run, ...furtherRuns].map(({ summary }) => summary),
  );
  const names = variants.flatMap(({ evaluation }) => listFigures(evaluation.run.summary).map(({ name }) => name));
  return {
    variants,
    seeds,
    figures: compareFigures(
      summaries,
      [...new Set(names)],
      variants.every(({ scenario }) => scenario.currency) ? "USD" : null,
    ),
    divergences: others.map(({ decisions }) => firstDivergence(first?.decisions ?? [], decisions)),
  };
}
