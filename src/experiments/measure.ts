import { summaryFigure } from "../analysis/summary-figures.js";
import { figuresIn, type Summary } from "../model/run.js";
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

/** Each id's own part of a measure that has `*` for the id; none for any other. */
export function figuresById(summary: Summary, measure: string): [id: string, value: number | null][] {
  const { scope, id, field } = partsOf(measure);
  return id === "*"
    ? Object.entries(figuresIn(summary, scope)).flatMap(([each, figures]) =>
        figures[field] === undefined ? [] : [[each, figures[field]]],
      )
    : [];
}

/** Over several ids, waits and fractions give the worst; everything else adds up. */
export function measureOf(summary: Summary, measure: string): number | null {
  if (partsOf(measure).id !== "*") return summaryFigure(summary, measure) ?? null;
  const figures = figuresById(summary, measure);
  const values = figures.map(([, value]) => value).filter((value) => value !== null);
  if (values.length === 0) return null;
  if (["seconds", "fraction", "number"].includes(unitOf(measure))) return values.reduce((a, b) => Math.max(a, b));
  return values.length < figures.length ? null : values.reduce((sum, value) => sum + value);
}
