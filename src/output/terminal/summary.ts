import Table from "cli-table3";
import { subjectOf, trackOf } from "../../analysis/tracks.js";
import { formatDuration } from "../../model/duration.js";
import type { Figures, RecordingPlan, Run } from "../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../model/scenario.js";
import { type SignalDeclaration, signalFinder, SUMMARY_FIGURES } from "../../model/signals.js";
import { terminalText } from "../escape.js";
import { formatValue } from "../wording/units.js";
import { alignColumns, widest } from "./columns.js";
import { sparkline } from "./sparkline.js";
import { indented, narrowed, type TerminalStyle } from "./style.js";

const SPARKLINE_WIDTH = { least: 10, most: 60, unbounded: 30 };

type Scope = "nodeGroups" | "workloads" | "runners";
type Labels<Of extends keyof typeof SUMMARY_FIGURES> = { [Field in keyof Figures<Of>]?: string };

const HEADLINE: Labels<"cluster"> = {
  cost: "\ncost",
  nodeHours: "node\nhours",
  peakNodes: "peak\nnodes",
  idleCoreHours: "idle\ncore hours",
  pendingPodMinutes: "pending\npod minutes",
  evictions: "\nevictions",
};

/** A column under `ifAny` is shown only when some row has something to say in it. */
const SECTIONS: { [Of in Scope]: { title: string; plotted: string; always: Labels<Of>; ifAny: Labels<Of> } } = {
  workloads: {
    title: "workload",
    plotted: "replicas",
    always: { peakReplicas: "peak", scaleUps: "ups", scaleDowns: "downs", podHours: "pod\nhours" },
    ifAny: {
      secondsAtMax: "time\nat max",
      secondsUnmet: "time\nunmet",
      pendingP95: "pending\np95",
      evictions: "evicted",
    },
  },
  runners: {
    title: "pool",
    plotted: "online",
    always: { peakRunners: "peak", jobs: "jobs", waitP50: "wait\np50", waitP95: "wait\np95", waitMax: "wait\nmax" },
    ifAny: { idleHours: "idle\nhours", jobsUnfinished: "not\ndone", jobsLost: "lost", jobsTimedOut: "timed\nout" },
  },
  nodeGroups: {
    title: "group",
    plotted: "nodes",
    always: { peakNodes: "peak", nodesAdded: "added", nodesRemoved: "removed", nodeHours: "node\nhours" },
    ifAny: { cost: "cost" },
  },
};
const SCOPES = ["workloads", "runners", "nodeGroups"] as const;

/** Records what the sparklines draw. */
export const SUMMARY_PLAN: RecordingPlan = {
  records: (signal) =>
    SCOPES.some((scope) => signal.startsWith(`${scope}.`) && signal.endsWith(`.${SECTIONS[scope].plotted}`)),
};

export interface SummaryView {
  scenario: Scenario;
  run: Run;
  showsSubject(subject: string): boolean;
}

type Values = Record<string, number | null>;

function figureCells(fields: readonly string[], values: Values, declared: Record<string, SignalDeclaration>): string[] {
  return fields.map((field) => formatValue(values[field] ?? null, declared[field]?.unit ?? "number"));
}

function headlineLines({ run }: SummaryView, { paint }: TerminalStyle): string[] {
  const { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions } = run.summary;
  const values = { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions };
  const cells = figureCells(Object.keys(HEADLINE), values, SUMMARY_FIGURES.cluster).map((cell) => paint.bold(cell));
  const table = new Table({ colAligns: cells.map(() => "right"), style: { head: [], border: [] } });
  table.push(Object.values(HEADLINE), cells);
  return table.toString().split("\n");
}

function sectionLines(scope: Scope, view: SummaryView, { paint, columns }: TerminalStyle): string[] {
  const { title, plotted, always, ifAny } = SECTIONS[scope];
  const { scenario, run, showsSubject } = view;
  const entries = Object.entries<Values>(run.summary[scope]).filter(([id]) => showsSubject(`${scope}.${id}`));
  if (entries.length === 0) return [];
  const filled = Object.entries(ifAny).filter(([field]) => entries.some(([, values]) => values[field]));
  const labels = [...Object.entries(always), ...filled];
  const fields = labels.map(([field]) => field);
  const names = alignColumns([[""], [title], ...entries.map(([id]) => [terminalText(id)])], () => false);
  const figures = [
    ...[-2, -1].map((line) => labels.map(([, label]) => label.split("\n").at(line) ?? "")),
    ...entries.map(([, values]) => figureCells(fields, values, SUMMARY_FIGURES[scope])),
  ];
  const room = columns - widest(names) - widest(alignColumns(figures, () => true)) - 4;
  const { least, most, unbounded } = SPARKLINE_WIDTH;
  const width = room === Infinity ? unbounded : Math.max(least, Math.min(most, room));
  const plots = entries.map(([id]) => {
    const track = trackOf(run.signals, `${scope}.${id}.${plotted}`);
    return paint.cyan(sparkline(track, scenario.measureFromMs, scenario.durationMs, width));
  });
  const rows = ["", plotted, ...plots].map((plot, row) => [names[row] ?? "", plot, ...(figures[row] ?? [])]);
  return alignColumns(rows, (column) => column > 1)
    .map((line, row) => (row < 2 ? paint.dim(line) : line))
    .filter((line) => line !== "");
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
  return alignColumns([header, ...rows], (column) => column > 0);
}

export function summaryLines(view: SummaryView, style: TerminalStyle): string[] {
  const { scenario } = view;
  const inner = narrowed(style);
  const blocks = [
    hasUnlimitedCapacity(scenario) ? [] : headlineLines(view, inner),
    ...SCOPES.map((scope) => sectionLines(scope, view, inner)),
    observedLines(view, inner),
  ].filter((block) => block.length > 0);
  const span = `${formatDuration(scenario.measureFromMs)} to ${formatDuration(scenario.durationMs)}`;
  return [
    `${style.paint.bold("Summary")}  ${style.paint.dim(span)}`,
    ...blocks.flatMap((block, index) => [...(index > 0 ? [""] : []), ...indented(block)]),
  ];
}
