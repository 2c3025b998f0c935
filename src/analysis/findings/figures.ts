import type { Figures, Run } from "../../model/run.js";
import { subjectName } from "../../model/subject.js";

type Scope = "workloads" | "nodeGroups" | "runners";

/** A subject's part of the summary; empty if it is of another scope, or has none. */
export function figuresOf<Wanted extends Scope>(run: Run, scope: Wanted, subject: string): Partial<Figures<Wanted>> {
  const summary: { [Each in Scope]: Record<string, Figures<Each>> } = run.summary;
  const id = subjectName(subject);
  return (subject.startsWith(`${scope}.`) && Object.hasOwn(summary[scope], id) && summary[scope][id]) || {};
}
