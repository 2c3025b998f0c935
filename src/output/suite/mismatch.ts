import { worsened } from "../../analysis/harm.js";
import { decisionLine } from "../../analysis/snapshots/format.js";
import type { FigureChange, SnapshotMismatch } from "../../analysis/snapshots/mismatch.js";
import type { SnapshotVerdict } from "../../analysis/suite/test-scenario.js";
import { describeDecision } from "../../controllers/explainers.js";
import { formatDuration } from "../../model/duration.js";
import { andMore } from "../../model/names.js";
import { counted, formatValue, percent } from "../../model/numbers.js";
import { terminalText } from "../escape.js";
import { drawTable, hanging, wrap } from "../terminal/columns.js";
import { findingLines } from "../terminal/findings.js";
import { indented, type TerminalStyle } from "../terminal/style.js";

const MOST_DECISIONS = 4;
const MOST_FIGURES = 14;
const MOST_FINDINGS = 5;

type Difference = Extract<SnapshotVerdict, { status: "differs" }>;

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

function tableLines(title: string, shown: readonly FigureChange[], total: number): string[] {
  if (total === 0) return [];
  const table = drawTable(shown.map(figureRow), (column) => column > 0);
  return [title, ...indented([...table, ...andMore(total, shown.length)])];
}

/** The cluster's own figures come first, then those that moved most. */
function mostTelling(figures: readonly FigureChange[]): FigureChange[] {
  const weight = (change: FigureChange): number =>
    /^summary\.\w+$/.test(change.name) ? Number.MAX_VALUE : Math.abs(relativeChange(change) ?? 1);
  const shown = new Set(figures.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_FIGURES));
  return figures.filter((change) => shown.has(change));
}

/** What got worse leads, since a lower limit looks like a saving. Then the findings, the first difference and the rest. */
export function mismatchLines({ mismatch, findings, areNew }: Difference, style: TerminalStyle): string[] {
  const { figures } = mismatch;
  const dearer = figures.filter(
    ({ name, before, after }) => name === "summary.cost" && (after ?? 0) > (before ?? Infinity),
  );
  const worse = new Set([...worsened(figures), ...dearer]);
  const others = figures.filter((change) => !worse.has(change));
  const heading = areNew ? "New findings:" : "Findings of this run:";
  return [
    ...tableLines("What got worse:", [...worse].slice(0, MOST_FIGURES), worse.size),
    ...(findings.length > 0 ? findingLines(findings.slice(0, MOST_FINDINGS), style, heading) : []),
    ...indented(andMore(findings.length, MOST_FINDINGS)),
    ...divergenceLines(mismatch, style),
    ...tableLines(
      `${worse.size > 0 ? "Other changes" : "Changes"} in the summary:`,
      mostTelling(others),
      others.length,
    ),
    ...(figures.length === 0 ? ["The summary is the same."] : []),
    ...wrap("If the change is intended, run simulate test --update and commit the snapshot.", style.columns),
  ];
}
