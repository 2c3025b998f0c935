import type { Summary } from "../../model/run.js";
import { frontOf } from "../front.js";
import { measureOf } from "../measure.js";
import { type Estimate, estimate } from "../spread.js";
import type { SweepRun } from "./plan.js";

/** What is kept of a combination once its runs have been printed. */
export interface Row {
  combination: number;
  runs: number;
  passes: number;
  failed: readonly string[];
  error: string | null;
  /** By column. */
  figures: readonly (Estimate | null)[];
  onFront: boolean;
}

export function hasPassed({ passes, runs }: Row): boolean {
  return passes === runs;
}

export function estimateOf(runs: readonly { summary: Summary | null }[], measure: string): Estimate | null {
  return estimate(runs.map(({ summary }) => summary && measureOf(summary, measure)));
}

/** Boils a sweep's runs down to a row for each combination, as they come, so that no summary is held. */
export class RowTally {
  private readonly rows: Row[] = [];
  private open: { row: Row; samples: (number | null)[][] } | null = null;

  constructor(private readonly columns: readonly string[]) {}

  add(combination: number, { passed, summary, failed, error }: SweepRun): void {
    if (this.open?.row.combination !== combination) this.closeRow();
    this.open ??= {
      row: { combination, runs: 0, passes: 0, failed: [], error: null, figures: [], onFront: false },
      samples: this.columns.map(() => []),
    };
    const { row, samples } = this.open;
    row.runs++;
    row.passes += Number(passed);
    row.failed = [...new Set([...row.failed, ...failed])];
    row.error ??= error;
    this.columns.forEach((measure, column) => samples[column]?.push(summary && measureOf(summary, measure)));
  }

  finish(): Row[] {
    this.closeRow();
    const tradeOffs = this.rows.flatMap((row) => {
      const [cost, service] = row.figures;
      return cost && service ? [{ row, cost: cost.mean, service: service.mean }] : [];
    });
    for (const { row } of frontOf(tradeOffs)) row.onFront = true;
    return this.rows;
  }

  private closeRow(): void {
    if (this.open) this.rows.push({ ...this.open.row, figures: this.open.samples.map(estimate) });
    this.open = null;
  }
}
