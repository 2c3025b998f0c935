import { decisionLine } from "../../analysis/snapshots/format.js";
import type { FigureChange, SnapshotMismatch } from "../../analysis/snapshots/mismatch.js";
import { describeDecision } from "../../controllers/explainers.js";
import { formatDuration } from "../../model/duration.js";
import { andMore } from "../../model/names.js";
import { counted, formatValue, percent } from "../../wording/numbers.js";
import { terminalText } from "../escape.js";
import { drawTable, hanging, wrap } from "../terminal/columns.js";
import { indented, type TerminalStyle } from "../terminal/style.js";

const MOST_DECISIONS = 4;
const MOST_FIGURES = 14;

function divergenceLines(mismatch: SnapshotMismatch, { paint, columns }: TerminalStyle): string[] {
  const { divergence, lastShared, decisionsGone, decisionsNew } = mismatch;
  if (!divergence) return ["The decisions are the same."];
  const { atMs, onlyLeft, onlyRight } = divergence;
  return [
    `First difference, at ${formatDuration(atMs)} (${paint.red("- snapshot")}, ${paint.green("+ this run")}):`,
    ...(lastShared ? [paint.dim(` ${decisionLine(lastShared)}`)] : []),
    ...onlyLeft.slice(0, MOST_DECISIONS).map((decision) => paint.red(`-${decisionLine(decision)}`)),
    ...indented(andMore(onlyLeft.length, MOST_DECISIONS)),
    ...onlyRight
      .slice(0, MOST_DECISIONS)
      .flatMap((decision) => [
        paint.green(`+${decisionLine(decision)}`),
        ...hanging(" ".repeat(12), terminalText(describeDecision(decision)), columns),
      ]),
    ...indented(andMore(onlyRight.length, MOST_DECISIONS)),
    `From there on: ${counted(decisionsGone, "decision")} gone, ${decisionsNew} new.`,
  ];
}

function relativeChange({ before, after }: FigureChange): number | null {
  return before && typeof after === "number" ? (after - before) / before : null;
}

function figureRow(change: FigureChange): string[] {
  const { name, unit, before, after } = change;
  const [was, now] = [before, after].map((value) => (value === undefined ? "absent" : formatValue(value, unit)));
  const relative = relativeChange(change);
  const digits = Math.abs(relative ?? 1) < 0.01 ? 4 : 0;
  const trend = relative === null ? "" : `${relative > 0 ? "+" : ""}${percent(relative, digits)}`;
  return [terminalText(name), was ?? "", "→", now ?? "", trend];
}

/** The cluster's own figures come first, then those that moved most. */
function figureLines(figures: readonly FigureChange[]): string[] {
  if (figures.length === 0) return ["The summary is the same."];
  const weight = (change: FigureChange): number =>
    /^summary\.\w+$/.test(change.name) ? Number.MAX_VALUE : Math.abs(relativeChange(change) ?? 1);
  const shown = new Set(figures.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_FIGURES));
  const rows = figures.filter((change) => shown.has(change)).map(figureRow);
  return [
    "Changes in the summary:",
    ...indented(drawTable(rows, (column) => column > 0)),
    ...indented(andMore(figures.length, MOST_FIGURES)),
  ];
}

/** The first point of divergence and the change in the summary. */
export function mismatchLines(mismatch: SnapshotMismatch, style: TerminalStyle): string[] {
  return [
    ...divergenceLines(mismatch, style),
    ...figureLines(mismatch.figures),
    ...wrap("If the change is intended, run simulate test --update and commit the snapshot.", style.columns),
  ];
}
