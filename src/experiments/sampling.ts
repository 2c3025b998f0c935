import type { RandomStream } from "../engine/random.js";
import type { Grid, Point } from "./grid.js";

function below(bound: number, random: RandomStream): number {
  return Math.floor(random() * bound);
}

/** A Latin hypercube: every stretch of every axis is visited. It may name a combination twice. */
export function scatter(grid: Grid, count: number, random: RandomStream): number[] {
  const columns = grid.lengths.map((length) =>
    Array.from({ length: count }, (_, stretch) => ({
      place: Math.floor(((stretch + random()) / count) * length),
      order: random(),
    }))
      .sort((a, b) => a.order - b.order)
      .map(({ place }) => place),
  );
  return Array.from({ length: count }, (_, row) => grid.combinationAt(columns.map((column) => column[row] ?? 0)));
}

/** A point nearby: one to three axes move, mostly by a step or two. */
export function nudge(grid: Grid, point: Point, random: RandomStream): number {
  const moved = [...point];
  for (let moves = 1 + below(3, random); moves > 0; moves--) {
    const axis = below(point.length, random);
    const length = grid.lengths[axis] ?? 1;
    const steps = Math.floor(length ** (random() ** 2)) * (random() < 0.5 ? -1 : 1);
    moved[axis] = Math.max(0, Math.min(length - 1, (point[axis] ?? 0) + steps));
  }
  return grid.combinationAt(moved);
}
