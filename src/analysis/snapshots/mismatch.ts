import type { Decision } from "../../model/decision.js";
import type { Unit } from "../../model/signals.js";
import { partsOf } from "../../model/subject.js";
import { firstDivergence, unmatched, type DecisionOutline, type Divergence } from "../divergence.js";
import type { SummaryFigure } from "../summary-figures.js";
import { SIGNIFICANT_DIGITS, type Snapshot } from "./format.js";

/** A side is undefined where it has no such figure. */
export interface FigureChange {
  name: string;
  unit: Unit;
  before: number | null | undefined;
  after: number | null | undefined;
}

/** How a run differs from its snapshot. */
export interface SnapshotMismatch {
  /** The snapshot's first line that no longer holds. */
  line: number;
  /** Left is the snapshot, right the run. Null if only the summary differs. */
  divergence: Divergence<DecisionOutline, Decision> | null;
  /** The last decision before that, which both share. */
  lastShared: DecisionOutline | null;
  decisionsGone: number;
  decisionsNew: number;
  figures: FigureChange[];
}

function isSame(before: FigureChange["before"], after: FigureChange["after"]): boolean {
  if (typeof before !== "number" || typeof after !== "number" || Number.isInteger(after)) return before === after;
  return Math.abs(before - after) <= Math.abs(after) * 10 ** (1 - SIGNIFICANT_DIGITS);
}

function ownerOf(name: string): string {
  return name.slice(0, name.lastIndexOf("."));
}

/** Release 1.0 stored figures for every entry of these. */
const FIRST_SCOPES = ["nodeGroups", "workloads", "runners", "observed"];

/** A figure or a scope that a later release adds is no change, but a new workload, group or pool is one. */
function figureChanges(stored: Snapshot["figures"], figures: readonly SummaryFigure[]): FigureChange[] {
  const before = new Map(stored.map(({ name, value }) => [name, value]));
  const knownOwners = new Set(stored.map(({ name }) => ownerOf(name)));
  const knownScopes = new Set([...FIRST_SCOPES, ...stored.map(({ name }) => partsOf(name).scope)]);
  const isNewEntry = (name: string): boolean => knownScopes.has(partsOf(name).scope) && !knownOwners.has(ownerOf(name));
  const current = new Set(figures.map(({ name }) => name));
  const changes: FigureChange[] = [
    ...figures
      .filter(({ name }) => before.has(name) || isNewEntry(name))
      .map(({ name, unit, value }) => ({ name, unit, before: before.get(name), after: value })),
    ...stored
      .filter(({ name }) => !current.has(name))
      .map(({ name, value }) => ({ name, unit: "number" as const, before: value, after: undefined })),
  ];
  return changes.filter((change) => !isSame(change.before, change.after));
}

/** Null if the run is as the snapshot has it. */
export function findMismatch(
  snapshot: Snapshot,
  decisions: readonly Decision[],
  runFigures: readonly SummaryFigure[],
): SnapshotMismatch | null {
  const [gone, added] = [unmatched(snapshot.decisions, decisions), unmatched(decisions, snapshot.decisions)];
  const divergence = firstDivergence(gone, added);
  const figures = figureChanges(snapshot.figures, runFigures);
  if (!divergence && figures.length === 0) return null;
  const culprit = divergence
    ? (divergence.onlyLeft[0] ?? snapshot.decisions.find(({ atMs }) => atMs >= divergence.atMs))
    : snapshot.figures.find(({ name }) => name === figures[0]?.name);
  return {
    line: culprit?.line ?? snapshot.summaryLine,
    divergence,
    lastShared: (divergence && snapshot.decisions.findLast(({ atMs }) => atMs < divergence.atMs)) ?? null,
    decisionsGone: gone.length,
    decisionsNew: added.length,
    figures,
  };
}
