import { listed } from "../../model/names.js";
import { counted, formatValue } from "../../model/numbers.js";
import { figuresIn, type RecordingPlan, type Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { SAMPLE_PERIOD_MS } from "../../model/series-reader.js";
import { type Currency, inCurrency, type SignalDeclaration } from "../../model/signals.js";
import { fieldOf, scopeOf } from "../../model/subject.js";
import { SCOPES_AS_SHOWN } from "../../scenario/scopes.js";
import { trackOf } from "../../wording/tracks.js";
import { terminalText } from "../escape.js";
import { alignLeft, drawTable, widest, wrap } from "./columns.js";
import { sparkline } from "./sparkline.js";
import type { TerminalStyle } from "./style.js";

const SPARKLINE_WIDTH = { least: 10, most: 60, unbounded: 30 };
/** Fewer than this take no more room than the line that would name them. */
const FEWEST_FOLDED = 3;
type Values = Record<string, number | null>;

const TABLES = SCOPES_AS_SHOWN.flatMap(([scope, { table, figures = {} }]) =>
  table ? { scope, declared: figures, ...table } : [],
);

/** A queue's wait changes with every sample, so past this many samples in all, queues get no sparkline. */
const MOST_WAIT_SAMPLES = 1_000_000;

function hasSparklines({ metrics, durationMs }: Scenario, scope: string): boolean {
  return (
    scope !== "metrics" ||
    (metrics.filter(({ kind }) => kind === "queue").length * durationMs) / SAMPLE_PERIOD_MS <= MOST_WAIT_SAMPLES
  );
}

/** Records what the sparklines draw, and what shows that nothing happened to a workload. */
export function sparklinePlan(scenario: Scenario): RecordingPlan {
  const plotted = TABLES.filter(({ scope }) => hasSparklines(scenario, scope)).map(
    ({ scope, plotted }) => `${scope} ${plotted}`,
  );
  const wanted = new Set([...plotted, "workloads ready"]);
  return { records: (signal) => wanted.has(`${scopeOf(signal)} ${fieldOf(signal)}`) };
}

export interface SummaryView {
  scenario: Scenario;
  run: Run;
  showsSubject(subject: string): boolean;
  /** Whether a subject has its own row even if nothing happened to it. */
  isOfNote(subject: string): boolean;
}

/** `names` and `figures` each have two lines of headings, then a line for each id. */
interface Section {
  scope: string;
  plotted: string;
  ids: string[];
  names: string[];
  figures: string[];
  /** Those that have no row. */
  folded: string[];
}

export function figureCells(
  fields: readonly string[],
  values: Values,
  declared: Record<string, SignalDeclaration>,
  currency: Currency,
): string[] {
  return fields.map((field) =>
    formatValue(values[field] ?? null, inCurrency(declared[field]?.unit ?? "number", currency)),
  );
}

function isUneventful(
  { run, scenario, isOfNote }: SummaryView,
  id: string,
  notable: readonly string[],
  values: Values,
): boolean {
  const isSteady = (field: string): boolean =>
    trackOf(run.signals, `workloads.${id}.${field}`).timesMs.every((timeMs) => timeMs <= scenario.measureFromMs);
  return (
    !isOfNote(`workloads.${id}`) && !notable.some((field) => values[field]) && ["replicas", "ready"].every(isSteady)
  );
}

function sectionOf(
  { scope, declared, title, plotted, always, ifAny }: (typeof TABLES)[number],
  view: SummaryView,
): Section {
  const all = Object.entries(figuresIn(view.run.summary, scope)).filter(([id]) => view.showsSubject(`${scope}.${id}`));
  const quiet = all.flatMap(([id, values]) =>
    scope === "workloads" && isUneventful(view, id, Object.keys(ifAny), values) ? id : [],
  );
  const folded = new Set(quiet.length < FEWEST_FOLDED ? [] : quiet);
  const entries = all.filter(([id]) => !folded.has(id));
  const filled = Object.entries(ifAny).filter(([field]) => entries.some(([, values]) => values[field]));
  const labels = [...Object.entries(always), ...filled];
  const fields = labels.map(([field]) => field);
  const cells = [
    ...[-2, -1].map((line) => labels.map(([, label]) => label.split("\n").at(line) ?? "")),
    ...entries.map(([, values]) => figureCells(fields, values, declared, view.scenario.currency)),
  ];
  const ids = entries.map(([id]) => id);
  return {
    scope,
    plotted,
    ids,
    names: ["", title, ...ids.map(terminalText)],
    figures: drawTable(cells, () => true),
    folded: [...folded],
  };
}

/** A block of lines each for workloads, pools and groups. All sparklines share one time axis. */
export function sectionBlocks(view: SummaryView, { paint, columns }: TerminalStyle): string[][] {
  const { scenario, run } = view;
  const sections = TABLES.map((table) => sectionOf(table, view)).filter(
    ({ ids, folded }) => ids.length + folded.length > 0,
  );
  const nameWidth = widest(sections.flatMap(({ names }) => names));
  const room = columns - nameWidth - widest(sections.flatMap(({ figures }) => figures)) - 4;
  const { least, most, unbounded } = SPARKLINE_WIDTH;
  const plotWidth = room === Infinity ? unbounded : Math.max(least, Math.min(most, room));
  return sections.map(({ scope, plotted, ids, names, figures, folded }) => {
    const isPlotted = hasSparklines(scenario, scope);
    const plots = ids.map((id) => {
      if (!isPlotted) return "";
      const track = trackOf(run.signals, `${scope}.${id}.${plotted}`);
      return paint.cyan(sparkline(track, scenario.measureFromMs, scenario.durationMs, plotWidth));
    });
    const rows = (ids.length > 0 ? ["", isPlotted ? plotted : "", ...plots] : []).map((plot, row) => {
      const line = `${alignLeft(names[row] ?? "", nameWidth)}  ${alignLeft(plot, plotWidth)}  ${figures[row]}`;
      return row < 2 ? paint.dim(line) : line;
    });
    const quiet = `Nothing happened to ${counted(folded.length, ids.length > 0 ? "other workload" : "workload")}: ${listed(folded)}. --only 'workloads.*' shows all.`;
    return [...rows, ...(folded.length > 0 ? wrap(terminalText(quiet), columns).map((line) => paint.dim(line)) : [])];
  });
}
