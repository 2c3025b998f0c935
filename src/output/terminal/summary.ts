import Table from "cli-table3";
import { formatDuration } from "../../model/duration.js";
import { formatValue } from "../../model/numbers.js";
import type { Figures } from "../../model/run.js";
import { hasUnlimitedCapacity } from "../../model/scenario.js";
import { SUMMARY_FIGURES } from "../../model/signals.js";
import { subjectOf } from "../../model/subject.js";
import { signalFinder } from "../../scenario/scopes.js";
import { terminalText } from "../escape.js";
import { drawTable } from "./columns.js";
import { indented, narrowed, type TerminalStyle } from "./style.js";
import { figureCells, sectionBlocks, type SummaryView } from "./summary-sections.js";

const HEADLINE: Record<keyof Figures<"cluster">, string> = {
  cost: "\ncost",
  nodeHours: "node\nhours",
  peakNodes: "peak\nnodes",
  idleCoreHours: "idle\ncore hours",
  pendingPodMinutes: "pending\npod minutes",
  evictions: "\nevictions",
};

function headlineLines({ run, scenario }: SummaryView, { paint }: TerminalStyle): string[] {
  const { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions } = run.summary;
  const values = { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions };
  const cells = figureCells(Object.keys(HEADLINE), values, SUMMARY_FIGURES.cluster, scenario.currency).map((cell) =>
    paint.bold(cell),
  );
  const table = new Table({ colAligns: cells.map(() => "right"), style: { head: [], border: [] } });
  table.push(Object.values(HEADLINE), cells);
  return table.toString().split("\n");
}

function observedLines({ scenario, run, showsSubject }: SummaryView, { paint }: TerminalStyle): string[] {
  const entries = Object.entries(run.summary.observed ?? {}).filter(([signal]) => showsSubject(subjectOf(signal)));
  if (entries.length === 0) return [];
  const findSignal = signalFinder(scenario);
  const rows = entries.map(([signal, { meanError, maxError }]) => [
    terminalText(signal),
    ...[meanError, maxError].map((error) => formatValue(error, findSignal(signal)?.unit ?? "number")),
  ]);
  const header = ["observed", "mean error", "max error"].map((label) => paint.dim(label));
  return drawTable([header, ...rows], (column) => column > 0);
}

export function summaryLines(view: SummaryView, style: TerminalStyle): string[] {
  const { scenario } = view;
  const inner = narrowed(style);
  const blocks = [
    hasUnlimitedCapacity(scenario) ? [] : headlineLines(view, inner),
    ...sectionBlocks(view, inner),
    observedLines(view, inner),
  ].filter((block) => block.length > 0);
  const span = `${formatDuration(scenario.measureFromMs)} to ${formatDuration(scenario.durationMs)}`;
  return [
    `${style.paint.bold("Summary")}  ${style.paint.dim(span)}`,
    ...blocks.flatMap((block, index) => [...(index > 0 ? [""] : []), ...indented(block)]),
  ];
}
