import { highest } from "../../engine/collections.js";
import type { Summary } from "../../model/run.js";
import { frontOf } from "../front.js";
import { figuresById, measureOf } from "../measure.js";
import { distance, type Estimate, estimate } from "../spread.js";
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
  /** Where the service column covers several subjects: the one that is furthest above its best in any row, else the worst. */
  suffers: { id: string; value: number } | null;
}

export function hasPassed({ passes, runs }: Row): boolean {
  return passes === runs;
}

export function estimateOf(runs: readonly { summary: Summary | null }[], measure: string): Estimate | null {
  return estimate(runs.map(({ summary }) => summary && measureOf(summary, measure)));
}

/** By id, a subject's mean figure in the service column. Those at 0 are left out. */
type Service = Map<string, number>;

function sufferers(services: readonly Service[]): Row["suffers"][] {
  const best = new Map(services[0]);
  for (const service of services) for (const [id, value] of best) best.set(id, Math.min(value, service.get(id) ?? 0));
  return services.map((service) => {
    const subjects = [...service].map(([id, value]) => ({ id, value })).sort((a, b) => b.value - a.value);
    return highest(subjects, ({ id, value }) => distance(best.get(id) ?? 0, value)) ?? null;
  });
}

/** Boils a sweep's runs down to a row for each combination, as they come, so that no summary is held. */
export class RowTally {
  private readonly closed: { row: Row; service: Service }[] = [];
  private open: { row: Row; samples: (number | null)[][]; service: Service } | null = null;

  constructor(private readonly columns: readonly string[]) {}

  add(combination: number, { passed, summary, failed, error }: SweepRun): void {
    if (this.open?.row.combination !== combination) this.closeRow();
    this.open ??= {
      row: { combination, runs: 0, passes: 0, failed: [], error: null, figures: [], onFront: false, suffers: null },
      samples: this.columns.map(() => []),
      service: new Map(),
    };
    const { row, samples, service } = this.open;
    row.runs++;
    row.passes += Number(passed);
    row.failed = [...new Set([...row.failed, ...failed])];
    row.error ??= error;
    this.columns.forEach((measure, column) => samples[column]?.push(summary && measureOf(summary, measure)));
    for (const [id, value] of summary ? figuresById(summary, this.columns[1] ?? "") : []) {
      if (value) service.set(id, (service.get(id) ?? 0) + value);
    }
  }

  finish(): Row[] {
    this.closeRow();
    const judged = this.closed.flatMap(({ row, service }) => {
      const [cost, worst] = row.figures;
      return cost && worst ? [{ row, cost: cost.mean, service: worst.mean, subjects: service }] : [];
    });
    // The worst subject's figure hides what happens to the others, so a row is also judged by their total.
    const byTotal = judged.map(({ row, cost, service, subjects }) => ({
      row,
      cost,
      service: Math.max(
        service,
        [...subjects.values()].reduce((sum, value) => sum + value, 0),
      ),
    }));
    for (const { row } of [...frontOf(judged), ...frontOf(byTotal)]) row.onFront = true;
    const suffering = sufferers(judged.map(({ subjects }) => subjects));
    judged.forEach(({ row }, place) => (row.suffers = suffering[place] ?? null));
    return this.closed.map(({ row }) => row);
  }

  private closeRow(): void {
    if (!this.open) return;
    const { row, samples, service } = this.open;
    const means = new Map([...service].map(([id, sum]) => [id, sum / row.runs]));
    this.closed.push({ row: { ...row, figures: samples.map(estimate) }, service: means });
    this.open = null;
  }
}
