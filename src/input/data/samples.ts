import type { Diagnostic } from "../../model/diagnostics.js";
import { errorAt } from "./file-error.js";
import type { SeriesTable } from "./series-table.js";
import type { SeriesChoice } from "./series/choice.js";
import { labelledPoints } from "./series/labelled-points.js";
import { concatenate, countPer, fillGaps, inOrder, sum, type Gaps, type Points } from "./series/points.js";
import { eventTimes, rowPoints } from "./series/row-points.js";
import { readTimeColumn } from "./series/time-column.js";
import { holdsClockTimes } from "./table/column-times.js";
import type { CellOptions } from "./table/column-values.js";

export interface SampleOptions extends SeriesChoice, CellOptions {
  timeColumn?: string;
  /** `hold` by default. */
  gaps?: Gaps;
  /** The rows are events: count them in periods of this length. */
  countPerMs?: number;
}

/** At least one sample, at times that rise strictly. NaN is an outage. The arrays are shared: never change them. */
export interface Samples extends Points {
  /** Times count from 1970 if so, and otherwise from the run's 0s. */
  dated: boolean;
  warnings: Diagnostic[];
}

const selections = new WeakMap<SeriesTable, Map<string, Samples>>();

/** The one series that the options choose from a file. Pure, and free when asked again. Throws an InputError. */
export function selectSamples(table: SeriesTable, options: SampleOptions = {}): Samples {
  const { column, labels, timeColumn, timezone, dateOrder, decimal, gaps, countPerMs } = options;
  const key = JSON.stringify([column, labels, timeColumn, timezone, dateOrder, decimal, gaps, countPerMs]);
  const known = selections.get(table) ?? new Map<string, Samples>();
  const samples = known.get(key) ?? select(table, options);
  selections.set(table, known.set(key, samples));
  return samples;
}

function select(table: SeriesTable, options: SampleOptions): Samples {
  const { file } = table;
  const warnings = [...table.warnings];
  const { dated, parts } = chooseParts(table, options, warnings);
  const ordered = parts.map(inOrder);
  const points = sum(ordered);
  if (points.values.every(Number.isNaN)) throw noSamples(file);
  const repeats = countPoints(parts) - countPoints(ordered);
  // Pages of a reply overlap as a matter of course.
  if (repeats > 0 && table.kind === "rows") {
    const message = `${repeats} of ${countPoints(parts)} rows repeat a time, and the last of each is used. If the rows are events, use countPer; if the clocks went back, set timezone.`;
    warnings.push({ position: { file }, message });
  }
  const filled = options.countPerMs === undefined ? fillGaps(points, options.gaps ?? "hold") : points;
  return { dated, ...filled, warnings };
}

function countPoints(parts: readonly Points[]): number {
  return parts.reduce((count, part) => count + part.timesMs.length, 0);
}

function noSamples(file: string): Error {
  return errorAt({ file }, "the series has no samples. Check the query and its time range, and export it again.");
}

function chooseParts(
  table: SeriesTable,
  options: SampleOptions,
  warnings: Diagnostic[],
): { dated: boolean; parts: Points[] } {
  const { countPerMs } = options;
  if (table.kind !== "rows") {
    const parts = labelledPoints(table, options);
    return { dated: true, parts: countPerMs ? [countPer(concatenate(parts).timesMs, countPerMs)] : parts };
  }
  if (table.lines.length === 0) throw noSamples(table.file);
  const sheet = { ...table, options, warnings };
  const { dated, timesMs, sources } = readTimeColumn(sheet, options.timeColumn);
  const others = table.columns.filter((column) => !sources.includes(column));
  const timed = { ...sheet, timesMs, others, isClock: sources.every(holdsClockTimes) };
  if (countPerMs === undefined) return { dated, parts: rowPoints(timed, options) };
  if (options.column !== undefined) {
    throw errorAt({ file: table.file }, "countPer counts rows and reads no value. Remove column, or countPer.");
  }
  return { dated, parts: [countPer(eventTimes(timed, options.labels), countPerMs)] };
}
