import { type RecordingPlan, type Run, figuresIn } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import type { SignalDeclaration } from "../../model/signals.js";
import { scopeOf, fieldOf } from "../../model/subject.js";
import { SCOPES_AS_SHOWN } from "../../scenario/scopes.js";
import { formatValue } from "../../wording/numbers.js";
import { trackOf } from "../../wording/tracks.js";
import { terminalText } from "../escape.js";
import { drawTable, alignLeft, widest } from "./columns.js";
import { sparkline } from "./sparkline.js";
import type { TerminalStyle } from "./style.js";

const SPARKLINE_WIDTH = { least: 10, most: 60, unbounded: 30 };
type Values = Record<string, number | null>;

const TABLES = SCOPES_AS_SHOWN.flatMap(([scope, { table, figures = {} }]) =>
  table ? { scope, declared: figures, ...table } : [],
);

/** Records what the sparklines draw. */
export const SPARKLINE_PLAN: RecordingPlan = {
  records: (signal) => TABLES.some(({ scope, plotted }) => scopeOf(signal) === scope && fieldOf(signal) === plotted),
};

export interface SummaryView {
  scenario: Scenario;
  run: Run;
  showsSubject(subject: string): boolean;
}

/** `names` and `figures` each have two lines of headings, then a line for each id. */
interface Section {
  scope: string;
  plotted: string;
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

function sectionOf(
  { scope, declared, title, plotted, always, ifAny }: (typeof TABLES)[number],
  { run, showsSubject }: SummaryView,
): Section {
  const entries = Object.entries(figuresIn(run.summary, scope)).filter(([id]) => showsSubject(`${scope}.${id}`));
  const filled = Object.entries(ifAny).filter(([field]) => entries.some(([, values]) => values[field]));
  const labels = [...Object.entries(always), ...filled];
  const fields = labels.map(([field]) => field);
  const cells = [
    ...[-2, -1].map((line) => labels.map(([, label]) => label.split("\n").at(line) ?? "")),
    ...entries.map(([, values]) => figureCells(fields, values, declared)),
  ];
  const ids = entries.map(([id]) => id);
  return { scope, plotted, ids, names: ["", title, ...ids.map(terminalText)], figures: drawTable(cells, () => true) };
}

/** A block of lines each for workloads, pools and groups. All sparklines share one time axis. */
export function sectionBlocks(view: SummaryView, { paint, columns }: TerminalStyle): string[][] {
  const { scenario, run } = view;
  const sections = TABLES.map((table) => sectionOf(table, view)).filter(({ ids }) => ids.length > 0);
  const nameWidth = widest(sections.flatMap(({ names }) => names));
  const room = columns - nameWidth - widest(sections.flatMap(({ figures }) => figures)) - 4;
  const { least, most, unbounded } = SPARKLINE_WIDTH;
  const plotWidth = room === Infinity ? unbounded : Math.max(least, Math.min(most, room));
  return sections.map(({ scope, plotted, ids, names, figures }) => {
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
