import { listFigures, summaryFigure } from "../analysis/summary-figures.js";
import type { Summary } from "../model/run.js";
import type { Unit } from "../model/signals.js";
import { partsOf } from "../model/subject.js";
import { SCOPES } from "../scenario/scopes.js";

/** A measure is named as a summary figure is, or with `*` for the id: `summary.runners.*.runnerHours`. */
export function unitOf(measure: string): Unit {
  const { scope, field } = partsOf(measure);
  return SCOPES.get(scope)?.figures?.[field]?.unit ?? "number";
}

export function overAllIds(measure: string): string {
  const { scope, id, field } = partsOf(measure);
  return id === null ? measure : `summary.${scope}.*.${field}`;
}

/** Over several ids, waits and fractions give the worst; everything else adds up. */
export function measureOf(summary: Summary, measure: string): number | null {
  if (partsOf(measure).id !== "*") return summaryFigure(summary, measure) ?? null;
  const figures = listFigures(summary).filter(({ name }) => overAllIds(name) === measure);
  const values = figures.map(({ value }) => value).filter((value) => value !== null);
  if (values.length === 0) return null;
  if (["seconds", "fraction", "number"].includes(unitOf(measure))) return values.reduce((a, b) => Math.max(a, b));
  return values.length < figures.length ? null : values.reduce((sum, value) => sum + value);
}
