import { highest } from "../engine/collections.js";
import type { Figures, Run, ScopeFigures, FiguresByScope } from "../model/run.js";
import type { Unit } from "../model/signals.js";
import { subjectName } from "../model/subject.js";

export interface HeadlineFigure {
  label: string;
  value: number | null;
  unit: Unit;
  remark: string;
  isTrouble?: boolean;
}

export function sumOf<Field extends string>(
  byId: Record<string, Record<Field, number | null>>,
  field: NoInfer<Field>,
): number {
  return Object.values(byId).reduce((sum, figures) => sum + (figures[field] ?? 0), 0);
}

/** The entry with the highest figure, and a way to say whose it is where there are several. */
export function worstOf<Entry>(
  byId: Record<string, Entry>,
  read: (figures: Entry) => number | null,
): { figures: Entry; whose: string } | null {
  const entries = Object.entries(byId).filter(([, figures]) => read(figures) !== null);
  const worst = highest(entries, ([, figures]) => read(figures) ?? 0);
  return worst ? { figures: worst[1], whose: entries.length > 1 ? `${worst[0]}: ` : "" } : null;
}

/** A subject's part of the summary; empty if it is of another scope, or has none. */
export function figuresOf<Wanted extends keyof ScopeFigures>(
  run: Run,
  scope: Wanted,
  subject: string,
): Partial<Figures<Wanted>> {
  const summary: FiguresByScope = run.summary;
  const id = subjectName(subject);
  return (subject.startsWith(`${scope}.`) && Object.hasOwn(summary[scope], id) && summary[scope][id]) || {};
}
