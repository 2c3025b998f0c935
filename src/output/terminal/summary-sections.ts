import type { Figures, RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { SUMMARY_FIGURES, type SignalDeclaration } from "../../model/signals.js";
import { formatValue } from "../../wording/numbers.js";
import { trackOf } from "../../wording/tracks.js";
import { terminalText } from "../escape.js";
import { drawTable, alignLeft, widest } from "./columns.js";
import { sparkline } from "./sparkline.js";
import type { TerminalStyle } from "./style.js";

const SPARKLINE_WIDTH = { least: 10, most: 60, unbounded: 30 };
const SCOPES = ["workloads", "runners", "nodeGroups"] as const;

type Scope = (typeof SCOPES)[number];
/** Column headings of one or two lines, by figure. */
export type Labels<Of extends keyof typeof SUMMARY_FIGURES> = { [Field in keyof Figures<Of>]?: string };
type Values = Record<string, number | null>;

/** A column under `ifAny` is shown only when some row has something to say in it. */
const LAYOUTS: { [Of in Scope]: { title: string; plotted: string; always: Labels<Of>; ifAny: Labels<Of> } } = {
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

/** Records what the sparklines draw. */
export const SPARKLINE_PLAN: RecordingPlan = {
  records: (signal) =>
    SCOPES.some((scope) => signal.startsWith(`${scope}.`) && signal.endsWith(`.${LAYOUTS[scope].plotted}`)),
};

export interface SummaryView {
  scenario: Scenario;
  run: Run;
  showsSubject(subject: string): boolean;
}

/** `names` and `figures` each have two lines of headings, then a line for each id. */
interface Section {
  scope: Scope;
  ids: string[];
  names: string[];
  figures: string[];
}

export function figureCells(
  fields: readonly string[],
  values: Values,
  declared: Record<string, SignalDeclaration>,
): string[] {
  return fields.map((field) => formatValue(values[field] ?? null, declared[field]?.unit ?? "number"));
}

function sectionOf(scope: Scope, { run, showsSubject }: SummaryView): Section {
  const { title, always, ifAny } = LAYOUTS[scope];
  const entries = Object.entries<Values>(run.summary[scope]).filter(([id]) => showsSubject(`${scope}.${id}`));
  const filled = Object.entries(ifAny).filter(([field]) => entries.some(([, values]) => values[field]));
  const labels = [...Object.entries(always), ...filled];
  const fields = labels.map(([field]) => field);
  const cells = [
    ...[-2, -1].map((line) => labels.map(([, label]) => label.split("\n").at(line) ?? "")),
    ...entries.map(([, values]) => figureCells(fields, values, SUMMARY_FIGURES[scope])),
  ];
  const ids = entries.map(([id]) => id);
  return { scope, ids, names: ["", title, ...ids.map(terminalText)], figures: drawTable(cells, () => true) };
}

/** A block of lines each for workloads, pools and groups. All sparklines share one time axis. */
export function sectionBlocks(view: SummaryView, { paint, columns }: TerminalStyle): string[][] {
  const { scenario, run } = view;
  const sections = SCOPES.map((scope) => sectionOf(scope, view)).filter(({ ids }) => ids.length > 0);
  const nameWidth = widest(sections.flatMap(({ names }) => names));
  const room = columns - nameWidth - widest(sections.flatMap(({ figures }) => figures)) - 4;
  const { least, most, unbounded } = SPARKLINE_WIDTH;
  const plotWidth = room === Infinity ? unbounded : Math.max(least, Math.min(most, room));
  return sections.map(({ scope, ids, names, figures }) => {
    const { plotted } = LAYOUTS[scope];
    const plots = ids.map((id) => {
      const track = trackOf(run.signals, `${scope}.${id}.${plotted}`);
      return paint.cyan(sparkline(track, scenario.measureFromMs, scenario.durationMs, plotWidth));
    });
    return ["", plotted, ...plots].map((plot, row) => {
      const line = `${alignLeft(names[row] ?? "", nameWidth)}  ${alignLeft(plot, plotWidth)}  ${figures[row]}`;
      return row < 2 ? paint.dim(line) : line;
    });
  });
}
