import type { Figures, Run } from "../../model/run.js";
import { idOf } from "../tracks.js";
import type { NodeWaste } from "./symptom.js";

const MS_PER_HOUR = 3_600_000;

type Scope = "workloads" | "nodeGroups" | "runners";

/** A subject's part of the summary; empty if it is of another scope, or has none. */
export function figuresOf<Wanted extends Scope>(run: Run, scope: Wanted, subject: string): Partial<Figures<Wanted>> {
  const summary: { [Each in Scope]: Record<string, Figures<Each>> } = run.summary;
  const id = idOf(subject);
  return (subject.startsWith(`${scope}.`) && Object.hasOwn(summary[scope], id) && summary[scope][id]) || {};
}

export function groupNodeMs(run: Run, group: string): number {
  return (figuresOf(run, "nodeGroups", `nodeGroups.${group}`).nodeHours ?? 0) * MS_PER_HOUR;
}

/** Prices node time at what the group's nodes cost on average. */
export function wasteIn(run: Run, group: string, nodeMs: number): NodeWaste {
  const cost = figuresOf(run, "nodeGroups", `nodeGroups.${group}`).cost ?? null;
  return { nodeMs, money: cost === null || nodeMs === 0 ? cost && 0 : (cost * nodeMs) / groupNodeMs(run, group) };
}
