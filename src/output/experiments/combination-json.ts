import type { Grid } from "../../experiments/grid.js";
import type { Estimate } from "../../experiments/spread.js";
import { hasPassed, type Row } from "../../experiments/sweep/rows.js";

export interface CombinationJson {
  values: Record<string, unknown>;
  passed: boolean;
  front: boolean;
  figures: Record<string, Estimate | null>;
  suffers: Row["suffers"];
}

export function combinationJson(grid: Grid, columns: readonly string[], row: Row): CombinationJson {
  const figures = Object.fromEntries(columns.map((name, column) => [name, row.figures[column] ?? null]));
  return {
    values: grid.valuesAt(row.combination),
    passed: hasPassed(row),
    front: row.onFront,
    figures,
    suffers: row.suffers,
  };
}
