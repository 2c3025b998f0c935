import type { Summary } from "../model/run.js";
import { type SignalDeclaration, SUMMARY_FIGURES, type Unit } from "../model/signals.js";

export interface SummaryFigure {
  /** As an expectation names it: `summary.workloads.web.podHours`. */
  name: string;
  unit: Unit;
  value: number | null;
}

const SCOPES = ["nodeGroups", "workloads", "runners", "observed"] as const;

function figuresUnder(prefix: string, fields: Record<string, SignalDeclaration>, values: object): SummaryFigure[] {
  const byField = new Map<string, unknown>(Object.entries(values));
  return Object.entries(fields).map(([field, { unit }]) => {
    const value = byField.get(field);
    return { name: `${prefix}.${field}`, unit, value: typeof value === "number" ? value : null };
  });
}

/** Every figure of a summary: the cluster's first, then by scope and id. */
export function listFigures(summary: Summary): SummaryFigure[] {
  return [
    ...figuresUnder("summary", SUMMARY_FIGURES.cluster, summary),
    ...SCOPES.flatMap((scope) =>
      Object.entries<object>(summary[scope] ?? {}).flatMap(([id, values]) =>
        figuresUnder(`summary.${scope}.${id}`, SUMMARY_FIGURES[scope], values),
      ),
    ),
  ];
}

/** The cluster's own figures have no id. */
export function partsOf(figure: string): { scope: string; id: string | null; field: string } {
  const [, scope = "cluster", id = null, field = ""] = /^summary\.(?:([^.]+)\.(.+)\.)?([^.]+)$/s.exec(figure) ?? [];
  return { scope, id, field };
}

function ownValue(holder: unknown, key: string): unknown {
  return typeof holder === "object" && holder ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined;
}

/** The figure called `summary.cost` or `summary.workloads.web.podHours`; undefined if there is none of that name. */
export function summaryFigure(summary: Summary, name: string): number | null | undefined {
  const { scope, id, field } = partsOf(name);
  const value = (id === null ? [field] : [scope, id, field]).reduce<unknown>(ownValue, summary);
  return typeof value === "number" || value === null ? value : undefined;
}
