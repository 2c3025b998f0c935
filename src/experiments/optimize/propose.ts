import type { RandomStream } from "../../engine/random.js";
import type { Grid, Point } from "../grid.js";
import { fitForest } from "./forest.js";
import { nudge, scatter } from "../sampling.js";

/** What is known of a combination that has been tried. */
export interface Score {
  combination: number;
  /** Lower is better; null where it has no value. */
  objective: number | null;
  /** How far it is from its expectations: 0 if it meets them, Infinity if it is invalid. */
  shortfall: number;
}

export interface SearchSpace {
  grid: Grid;
  random: RandomStream;
  /** Where the objective is a varied value, it is known without a run. */
  knownObjective: ((point: Point) => number) | null;
}

const CANDIDATES = 600;
const ANCHORS = 6;
/** What the nearest miss counts for, where a pass is 1. It leads the search toward passes before there is one. */
const NEAR_MISS_CREDIT = 0.1;
/** The trees may be wrong, so nothing is ruled out. */
const LEAST_CHANCE = 0.01;

type Valued = Score & { objective: number };

interface Prospect {
  combination: number;
  chance: number;
  gain: number;
}

function chanceOfPassing({ grid, random }: SearchSpace, scores: readonly Score[]): (point: Point) => number {
  const misses = [...new Set(scores.map(({ shortfall }) => shortfall))].sort((a, b) => b - a);
  const credits = new Map(misses.map((shortfall, rank) => [shortfall, (NEAR_MISS_CREDIT * rank) / misses.length]));
  const samples = scores.map(({ combination, shortfall }) => ({
    point: grid.pointAt(combination),
    value: shortfall === 0 ? 1 : (credits.get(shortfall) ?? 0),
  }));
  const predict = fitForest(samples, random);
  return (point) => predict(point).mean;
}

/** By how much a point can be expected to beat `best`, if it passes. */
function expectedGain(space: SearchSpace, scores: readonly Valued[], best: number): (point: Point) => number {
  const { grid, random, knownObjective } = space;
  if (knownObjective) return (point) => Math.max(0, best - knownObjective(point));
  const samples = scores.map(({ combination, objective }) => ({ point: grid.pointAt(combination), value: objective }));
  const predict = fitForest(samples, random);
  return (point) => {
    const { mean, spread } = predict(point);
    const lead = best - mean;
    // A logistic curve stands in for the normal one, for its closed form.
    const width = 0.6 * spread;
    return Math.max(0, lead) + (width > 0 ? width * Math.log1p(Math.exp(-Math.abs(lead) / width)) : 0);
  };
}

function ranked(prospects: readonly Prospect[], promiseOf: (prospect: Prospect) => number): number[] {
  return prospects
    .map((prospect) => ({ combination: prospect.combination, promise: promiseOf(prospect) }))
    .sort((a, b) => b.promise - a.promise)
    .map(({ combination }) => combination);
}

/** Up to `count` untried combinations: half for the most to gain, and half for a likely pass. */
export function propose(space: SearchSpace, scores: readonly Score[], count: number): number[] {
  const { grid, random, knownObjective } = space;
  const valued = scores.filter((score): score is Valued => score.objective !== null);
  const passes = valued.filter(({ shortfall }) => shortfall === 0).sort((a, b) => a.objective - b.objective);
  const best = passes[0]?.objective ?? Infinity;
  const misses = valued.filter(({ objective }) => objective < best).sort((a, b) => a.shortfall - b.shortfall);
  const anchors = [...passes.slice(0, ANCHORS), ...misses.slice(0, ANCHORS)];

  const size = Math.max(CANDIDATES, 4 * count);
  const candidates = new Set(scatter(grid, size, random));
  for (const { combination } of anchors) {
    const point = grid.pointAt(combination);
    for (let tries = 0; tries < size / ANCHORS; tries++) candidates.add(nudge(grid, point, random));
  }
  for (const { combination } of scores) candidates.delete(combination);

  const chanceAt = chanceOfPassing(space, scores);
  const gainAt = best < Infinity ? expectedGain(space, valued, best) : () => 1;
  const prospects = [...candidates]
    .map((combination) => ({ combination, point: grid.pointAt(combination) }))
    .map(({ combination, point }) => ({ combination, chance: chanceAt(point) + LEAST_CHANCE, gain: gainAt(point) }))
    // A varied value that is no better than the leader's cannot win.
    .filter(({ gain }) => gain > 0 || !knownObjective);
  const bold = ranked(prospects, ({ chance, gain }) => chance * gain).slice(0, Math.floor(count / 2));
  // Shaken a little, or these would all be neighbours and tell much the same.
  const careful = ranked(prospects, ({ chance, gain }) => chance ** 3 * gain * random());
  return [...new Set([...bold, ...careful.slice(0, count)])].slice(0, count);
}
