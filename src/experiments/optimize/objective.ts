import { usageError } from "../../model/diagnostics.js";
import { amountsOf } from "../axis.js";
import { findMeasure } from "../columns.js";
import type { Point } from "../grid.js";
import type { Study } from "../study.js";

export type Direction = "minimize" | "maximize";

export interface Objective {
  direction: Direction;
  /** A measure, or a varied path. */
  name: string;
  /** For a varied path: its value as an amount. */
  amountAt: ((point: Point) => number) | null;
}

export function findObjective({ grid, sample }: Study, direction: Direction, name: string): Objective {
  const paths = grid.axes.map(({ path }) => path);
  const axis = grid.axes.find(({ path }) => path === name);
  if (!axis) return { direction, name: findMeasure(sample, `--${direction}`, name, paths), amountAt: null };
  const amounts = amountsOf(axis);
  if (!amounts) {
    const message = `--${direction} ${name}: its values are not all numbers, quantities or durations, so they cannot be ranked. Name a summary figure, such as cost.`;
    throw usageError(message);
  }
  const place = paths.indexOf(name);
  return { direction, name, amountAt: (point) => amounts[point[place] ?? 0] ?? NaN };
}

/** So that lower is always better. */
export function signOf({ direction }: Objective): number {
  return direction === "minimize" ? 1 : -1;
}
