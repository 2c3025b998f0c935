import { valueIn, isRecord } from "../engine/collections.js";
import { type Summary, figuresIn } from "../model/run.js";
import { SUMMARY_FIGURES, type SignalDeclaration, type Unit } from "../model/signals.js";
import { partsOf } from "../model/subject.js";
import { FIGURE_SCOPES } from "../scenario/scopes.js";

export interface SummaryFigure {
  /** As an expectation names it: `summary.workloads.web.podHours`. */
  name: string;
  unit: Unit;
  value: number | null;
}

function figuresUnder(prefix: string, fields: Record<string, SignalDeclaration>, values: object): SummaryFigure[] {
  const byField = new Map<string, unknown>(Object.entries(values));
  // Some figures belong only to some subjects.
  return Object.entries(fields).flatMap(([field, { unit }]) => {
    const value = byField.get(field);
    return byField.has(field)
      ? { name: `${prefix}.${field}`, unit, value: typeof value === "number" ? value : null }
      : [];
  });
}

/** Every figure of a summary: the cluster's first, then by scope and id. */
export function listFigures(summary: Summary): SummaryFigure[] {
  return [
    ...figuresUnder("summary", SUMMARY_FIGURES.cluster, summary),
    ...FIGURE_SCOPES.flatMap(({ scope, figures }) =>
      Object.entries(figuresIn(summary, scope)).flatMap(([id, values]) =>
        figuresUnder(`summary.${scope}.${id}`, figures, values),
      ),
    ),
  ];
}

/** The figure called `summary.cost` or `summary.workloads.web.podHours`; undefined if there is none of that name. */
export function summaryFigure(summary: Summary, name: string): number | null | undefined {
  const { scope, id, field } = partsOf(name);
  const holder = id === null ? summary : valueIn(summary, scope, id);
  const value = isRecord(holder) && Object.hasOwn(holder, field) ? holder[field] : undefined;
  return typeof value === "number" || value === null ? value : undefined;
}
