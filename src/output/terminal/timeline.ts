import { addTo } from "../../engine/collections.js";
import { type Track, trackValueAt } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import { formatDuration } from "../../model/duration.js";
import { formatValue } from "../../model/numbers.js";
import type { Scenario } from "../../model/scenario.js";
import { fieldOf, scopeOf, subjectName, subjectOf } from "../../model/subject.js";
import { SCOPES, signalFinder } from "../../scenario/scopes.js";
import { terminalText } from "../escape.js";
import { sampleTimes, type Sampling } from "../sampling.js";
import { widthOf } from "./columns.js";
import { decisionRow, fittingWidths, rowLines, type RowWidths, type TimelineRow } from "./decision-rows.js";
import type { TerminalStyle } from "./style.js";

/** Columns are sized on this many rows at a time, so a short run fits snugly and a long one still streams. */
const ROWS_PER_PAGE = 2000;

/** Whether rows of state show this signal when no others are asked for. */
export function isStateSignal(signal: string): boolean {
  return SCOPES.get(scopeOf(signal))?.stateFields?.includes(fieldOf(signal)) ?? false;
}

export interface Timeline {
  scenario: Scenario;
  decisions: Iterable<Decision>;
  /** The signals for rows of state. More appear as the run goes on. */
  stateSignals(): ReadonlyMap<string, Track>;
  sampling: Sampling;
}

function stateRowMaker({ scenario, stateSignals }: Timeline): (timeMs: number) => TimelineRow[] {
  const findSignal = signalFinder(scenario);
  return (timeMs) => {
    const bySubject = new Map<string, string[]>();
    for (const [signal, track] of stateSignals()) {
      const value = trackValueAt(track, timeMs);
      if (value === null) continue;
      const reading = `${fieldOf(signal)} ${formatValue(value, findSignal(signal)?.unit ?? "number")}`;
      addTo(bySubject, subjectOf(signal), reading);
    }
    return [...bySubject]
      .filter(([, readings]) => !readings.includes("status absent"))
      .map(([subject, readings]) => ({
        time: formatDuration(timeMs),
        source: "state",
        subject: terminalText(subjectName(subject)),
        change: "",
        message: terminalText(readings.join(", ")),
        tone: "faint",
      }));
  };
}

/** A row of state follows the decisions of its instant, since it shows what they led to. */
function* timelineRows(timeline: Timeline): Generator<TimelineRow> {
  const stateRowsAt = stateRowMaker(timeline);
  const stateTimesMs = sampleTimes(timeline.sampling);
  let due = stateTimesMs.next();
  function* stateRowsBefore(timeMs: number): Generator<TimelineRow> {
    for (; !due.done && due.value < timeMs; due = stateTimesMs.next()) yield* stateRowsAt(due.value);
  }
  for (const decision of timeline.decisions) {
    if (!due.done) yield* stateRowsBefore(decision.atMs);
    // Rounded up, so that `explain --at` with the time shown finds the decision already made.
    yield { ...decisionRow(decision), time: formatDuration(Math.ceil(decision.atMs / 1000) * 1000) };
  }
  yield* stateRowsBefore(Infinity);
}

function* pagesOf(rows: Iterable<TimelineRow>): Generator<TimelineRow[]> {
  const page: TimelineRow[] = [];
  for (const row of rows) if (page.push(row) === ROWS_PER_PAGE) yield page.splice(0);
  if (page.length > 0) yield page;
}

/** Columns only ever widen, so that they do not jump about from page to page. */
function widened(widths: RowWidths, page: readonly TimelineRow[]): RowWidths {
  const fitting = fittingWidths(page);
  const of = (cell: keyof RowWidths): number => Math.max(widths[cell], fitting[cell]);
  return { time: of("time"), source: of("source"), subject: of("subject"), change: of("change") };
}

export function* timelineLines(timeline: Timeline, style: TerminalStyle): Generator<string> {
  let widths: RowWidths = { time: widthOf(" 59m59s"), source: 0, subject: 0, change: 0 };
  let isEmpty = true;
  for (const page of pagesOf(timelineRows(timeline))) {
    isEmpty = false;
    widths = widened(widths, page);
    for (const row of page) yield* rowLines(row, widths, style);
  }
  if (isEmpty) yield style.paint.dim("  No decisions to show. --all-ticks adds those that changed nothing.");
}
