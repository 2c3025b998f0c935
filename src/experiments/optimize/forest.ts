import type { RandomStream } from "../../engine/random.js";
import type { Point } from "../grid.js";
import { estimate } from "../spread.js";

const TREES = 24;

export interface Sample {
  point: Point;
  value: number;
}

type Tree = number | { axis: number; threshold: number; low: Tree; high: Tree };

export type Predictor = (point: Point) => { mean: number; spread: number };

function total(samples: readonly Sample[]): number {
  return samples.reduce((sum, { value }) => sum + value, 0);
}

/** A cut at a random place on one axis, with how well it parts the values; null if they share one place on it. */
function cut(samples: readonly Sample[], axis: number, random: RandomStream): Cut | null {
  const places = samples.map(({ point }) => point[axis] ?? 0);
  const least = places.reduce((a, b) => Math.min(a, b));
  const most = places.reduce((a, b) => Math.max(a, b));
  if (least === most) return null;
  const threshold = least + random() * (most - least);
  const low = samples.filter(({ point }) => (point[axis] ?? 0) <= threshold);
  const high = samples.filter(({ point }) => (point[axis] ?? 0) > threshold);
  if (high.length === 0) return null;
  return { axis, threshold, low, high, gain: total(low) ** 2 / low.length + total(high) ** 2 / high.length };
}

interface Cut {
  axis: number;
  threshold: number;
  low: Sample[];
  high: Sample[];
  gain: number;
}

function grow(samples: readonly Sample[], random: RandomStream): Tree {
  const [first] = samples;
  if (!first || samples.every(({ value }) => value === first.value)) return first?.value ?? 0;
  const cuts = first.point.map((_, axis) => cut(samples, axis, random)).filter((each) => each !== null);
  const [best] = cuts.sort((a, b) => b.gain - a.gain);
  if (!best) return total(samples) / samples.length;
  return { axis: best.axis, threshold: best.threshold, low: grow(best.low, random), high: grow(best.high, random) };
}

function leafOf(tree: Tree, point: Point): number {
  if (typeof tree === "number") return tree;
  return leafOf((point[tree.axis] ?? 0) <= tree.threshold ? tree.low : tree.high, point);
}

/**
 * Guesses the value at untried points with randomly cut regression trees, whose disagreement is the doubt.
 * Trees suit autoscaling: its figures move in steps, and some axes matter far more than others.
 */
export function fitForest(samples: readonly Sample[], random: RandomStream): Predictor {
  const trees = Array.from({ length: TREES }, () => grow(samples, random));
  return (point) => {
    const guess = estimate(trees.map((tree) => leafOf(tree, point)));
    return { mean: guess?.mean ?? 0, spread: guess?.spread ?? 0 };
  };
}
