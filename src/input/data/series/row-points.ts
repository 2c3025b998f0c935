import { errorAt, quote, quoteAll } from "../file-error.js";
import { refuseMidnight } from "../table/column-times.js";
import { numbersOf, warnOfCell, type Sheet } from "../table/column-values.js";
import type { Column } from "../table/column.js";
import { pick } from "../table/number-list.js";
import {
  labelsInName,
  noSuchSeries,
  refuseBuckets,
  severalSeries,
  withLabels,
  withNameOrValue,
  type Named,
  type SeriesChoice,
} from "./choice.js";
import type { Points } from "./points.js";
import { findColumn, namesOf } from "./time-column.js";

/** A table with its times worked out. `others` are the columns that are not the time. */
export interface TimedSheet extends Sheet {
  timesMs: Float64Array;
  /** The times are written as on a clock, with no date. */
  isClock: boolean;
  lines: Float64Array;
  others: readonly Column[];
}

/** In the long layout, the rows that have the same text cells. */
interface RowGroup extends Named {
  rows: number[];
}

const SERIES_NAME = /^(?:series|metric|name|label|legend|target|pod|instance|service)$/i;
const ROW_NUMBER = /^(?:#|no\.?|nr\.?|row|index|unnamed: 0|1)$/i;

/** The chosen series of a table, whether it has a column for each or a row for each sample of each. */
export function rowPoints(sheet: TimedSheet, { column, labels }: SeriesChoice): Points[] {
  const named = column === undefined ? undefined : findColumn(sheet, column);
  const seriesName = named ? undefined : column;
  const inHeadings = labels && !named && sheet.others.some(({ name }) => Object.keys(labelsInName(name)).length > 0);
  const columns = named ? [named] : valueColumns(sheet, inHeadings ? labels : undefined, seriesName);
  const groups = chooseGroups(sheet, seriesName, inHeadings ? undefined : labels);
  return columns.flatMap((chosen) => {
    const values = valuesOf(sheet, chosen);
    return groups.map((rows) => withTimes(sheet, rows, values));
  });
}

/** The times of the rows that have the labels. */
export function eventTimes(sheet: TimedSheet, labels: SeriesChoice["labels"]): Float64Array {
  const groups = labels ? chooseGroups(sheet, undefined, labels) : [allRows(sheet)];
  const rows = groups.length === 1 && groups[0] ? groups[0] : Uint32Array.from(groups.flatMap((group) => [...group]));
  return withTimes(sheet, rows, new Float64Array(sheet.timesMs.length)).timesMs;
}

function allRows({ timesMs }: TimedSheet): Uint32Array {
  return new Uint32Array(timesMs.length).map((_, row) => row);
}

function withTimes(sheet: TimedSheet, rows: Uint32Array, values: Float64Array): Points {
  const untimed = rows.find((row) => Number.isNaN(sheet.timesMs[row]) && !Number.isNaN(values[row]));
  if (untimed !== undefined) {
    throw errorAt({ file: sheet.file, line: sheet.lines[untimed] }, "this row has no time. Give it one, or remove it.");
  }
  const timed = rows.filter((row) => !Number.isNaN(sheet.timesMs[row]));
  if (sheet.isClock) refuseMidnight(sheet.file, pick(sheet.timesMs, timed), pick(sheet.lines, timed));
  return { timesMs: pick(sheet.timesMs, timed), values: pick(values, timed) };
}

function valuesOf(sheet: Sheet, column: Column): Float64Array {
  const values = numbersOf(sheet, column);
  const { suffixed } = column.examples;
  if (column.unit === "%" && suffixed) {
    warnOfCell(sheet, column, suffixed, "is read as the number before the sign. For a fraction, use scale: 0.01.");
  }
  return values;
}

function countsRows({ name, point }: Column): boolean {
  if (!ROW_NUMBER.test(name) || "misfit" in point) return false;
  return point.values.every((value, row) => value === row + (point.values[0] === 0 ? 0 : 1));
}

function valueColumns(sheet: TimedSheet, labels: SeriesChoice["labels"], seriesName: string | undefined): Column[] {
  const { file, others } = sheet;
  // An empty column that has a heading is a series without samples, which counts only where no other has any.
  const candidates = others.filter(({ kind, name }) => kind === "number" || (kind === "empty" && !/^\d+$/.test(name)));
  const filled = candidates.filter(({ kind }) => kind === "number");
  const numeric = filled.length > 1 ? filled.filter((column) => !countsRows(column)) : filled;
  if (labels) {
    const series = candidates.map((column) => ({ column, name: column.name, labels: labelsInName(column.name) }));
    const chosen = withLabels(file, series, labels);
    refuseBuckets(file, chosen);
    return chosen.map(({ column }) => column);
  }
  if (numeric.length === 1) return numeric;
  if (seriesName !== undefined) throw noSuchSeries(file, seriesName, namesOf(sheet.columns));
  if (numeric.length > 1) throw severalSeries(file, namesOf(numeric));
  if (candidates.length > 0) return candidates.slice(0, 1);
  const [example] = others.flatMap(({ name, examples }) => (examples.first ? [{ name, ...examples.first }] : []));
  const held = example ? `: ${quote(example.name)} holds ${quote(example.text)}` : "";
  const message = `no column beside the time holds numbers${held}. If each row is an event, count them with countPer.`;
  throw errorAt({ file, line: example?.line }, message);
}

function chooseGroups(sheet: TimedSheet, name: string | undefined, labels: SeriesChoice["labels"]): Uint32Array[] {
  const { file } = sheet;
  const asked = ({ name: heading }: Column): boolean => labels !== undefined && Object.hasOwn(labels, heading);
  const keys = sheet.others.filter((column) => (column.kind === "text" && column.labels) || asked(column));
  if (keys.length === 0 && name === undefined && !labels) return [allRows(sheet)];
  let groups = groupRows(sheet, keys);
  if (labels) groups = withLabels(file, groups, labels);
  if (name !== undefined) {
    const matching = withNameOrValue(groups, name);
    const known = [...namesOf(sheet.columns), ...(keys.length > 0 ? groups.map((group) => group.name) : [])];
    if (matching.length === 0) throw noSuchSeries(file, name, known);
    groups = matching;
  }
  if (groups.length > 1 && !areSeparateSeries(sheet, keys, groups)) {
    return [Uint32Array.from(groups.flatMap(({ rows }) => rows)).sort()];
  }
  if (groups.length > 1 && !labels) {
    const names = quoteAll(groups.map((group) => group.name));
    throw errorAt({ file }, `the rows are of several series: ${names}. Choose one with column, or sum with labels.`);
  }
  refuseBuckets(file, groups);
  return groups.map(({ rows }) => Uint32Array.from(rows));
}

function groupRows(sheet: TimedSheet, keys: readonly Column[]): RowGroup[] {
  const groups = new Map<string, RowGroup>();
  for (let row = 0; row < sheet.timesMs.length; row++) {
    const texts = keys.map((column) => textAt(column, row));
    const name = texts.join(" ");
    let group = groups.get(name);
    if (!group) {
      const inCells = Object.fromEntries(keys.map((column, index) => [column.name, texts[index] ?? ""]));
      group = { name, labels: { ...labelsInName(name), ...inCells }, rows: [] };
      groups.set(name, group);
    }
    group.rows.push(row);
  }
  return [...groups.values()];
}

function textAt({ labels, point }: Column, row: number): string {
  if (labels) return labels.texts[labels.indexes[row] ?? 0] ?? "";
  return "values" in point ? String(point.values[row]) : "";
}

/** A text column may only remark on the rows of one series. It names several if they have samples at the same times. */
function areSeparateSeries(sheet: TimedSheet, keys: readonly Column[], groups: readonly RowGroup[]): boolean {
  if (keys.some(({ name }) => SERIES_NAME.test(name))) return true;
  const distinct = (rows: readonly number[]): number =>
    pick(sheet.timesMs, Uint32Array.from(rows))
      .sort()
      .reduce((count, timeMs, index, sorted) => count + Number(timeMs !== sorted[index - 1]), 0);
  const apart = groups.reduce((count, { rows }) => count + distinct(rows), 0);
  return distinct(groups.flatMap(({ rows }) => rows)) < 0.9 * apart;
}
