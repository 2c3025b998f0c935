import { DAY_MS } from "../../../model/duration.js";
import { errorAt, quoteAll } from "../file-error.js";
import { timesOf, unitInName, wordsOf, type Times } from "../table/column-times.js";
import type { Sheet } from "../table/column-values.js";
import type { Column } from "../table/column.js";
import { noSuchSeries, withName } from "./choice.js";

const TIME_NAME = /^(?:t|ts|x|at|when)$|\b(?:time|timestamp|date|datetime|epoch|unix|offset|elapsed|period|zeit)\b/;
const JUST_TIME = /^(?:time|timestamp|time stamp|date|datetime|date time)(?: utc)?$/;

/** By heading, or by number from 1. */
export function findColumn({ file, columns }: Sheet, name: string): Column | undefined {
  const named = withName(columns, name);
  if (named.length > 1) {
    const numbers = named.map((column) => columns.indexOf(column) + 1).join(" and ");
    throw errorAt({ file }, `columns ${numbers} are both named ${quoteAll([name])}. Give the number of one instead.`);
  }
  return named[0] ?? (/^\d+$/.test(name) ? columns[Number(name) - 1] : undefined);
}

/** Each row's time, and the columns that it came from. */
export function readTimeColumn(sheet: Sheet, name: string | undefined): Times & { sources: Column[] } {
  const column = name === undefined ? detectTimeColumn(sheet) : findColumn(sheet, name);
  if (!column) throw noSuchSeries(sheet.file, name ?? "", namesOf(sheet.columns));
  const day = sheet.columns.find(holdsOnlyDays);
  const clock = sheet.columns.find(({ kind }) => kind === "elapsed");
  if (day && clock && (column === day || column === clock))
    return { ...timesOf(sheet, day, clock), sources: [day, clock] };
  return { ...timesOf(sheet, column), sources: [column] };
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

function holdsOnlyDays({ kind, dmy, mdy }: Column): boolean {
  const reading = "values" in dmy ? dmy : mdy;
  return kind === "date" && "values" in reading && reading.values.every((timeMs) => !(timeMs % DAY_MS));
}

function detectTimeColumn({ file, columns }: Sheet): Column {
  const named = (pattern: RegExp) => (column: Column) => pattern.test(wordsOf(column.name));
  const dates = columns.filter(({ kind }) => kind === "date");
  const usable = columns.filter(({ kind }) => kind === "number" || kind === "elapsed");
  const [first] = usable;
  const guesses = [
    dates.filter((column) => !holdsOnlyDays(column)).slice(0, 1),
    dates.slice(0, 1),
    columns.filter(named(JUST_TIME)),
    usable.filter(named(TIME_NAME)),
    first && (first.kind === "elapsed" || unitInName(first.name) || isEpoch(first) || first.name === "1")
      ? mostLikeTimes([first, ...usable.slice(1).filter(isEpoch)])
      : [],
    usable.filter(isEpoch),
    first && first === columns[0] && columns.length === 2 && rises(first) ? [first] : [],
  ];
  const found = guesses.find((guess) => guess.length > 0) ?? [];
  if (found[0] && found.length === 1) return found[0];
  const message =
    found.length > 1
      ? `several columns could hold the time: ${quoteAll(namesOf(found))}. Choose one with timeColumn.`
      : `no column holds times, so this is not a series. It has ${quoteAll(namesOf(columns))}; if one is a time, name it with timeColumn.`;
  throw errorAt({ file }, message);
}

/** Seconds or milliseconds in the years 2001 to 2096. */
function isEpoch({ point }: Column): boolean {
  return (
    "values" in point && point.values.every((time) => (time >= 1e9 && time < 4e9) || (time >= 1e12 && time < 4e12))
  );
}

function rises({ point }: Column): boolean {
  return "values" in point && point.values.every((time, row) => row === 0 || time > (point.values[row - 1] ?? 0));
}

/** Times run one way, in even steps. Graphite and Grafana write each value before its time. */
function mostLikeTimes(candidates: Column[]): Column[] {
  if (candidates.length === 1) return candidates;
  const scores = candidates.map(({ point, elapsed }) => {
    const times = "values" in point ? point.values : "values" in elapsed ? elapsed.values : new Float64Array();
    const steps = times.subarray(1).map((time, row) => time - (times[row] ?? NaN));
    const isOrdered = steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
    const gaps = times
      .toSorted()
      .map((time, row, sorted) => time - (sorted[row - 1] ?? time))
      .filter((gap) => gap !== 0);
    return gaps.length === 0 ? 0 : Number(isOrdered) + Number(gaps.every((gap) => gap === gaps[0]));
  });
  const best = candidates.filter((_, index) => scores[index] === Math.max(...scores));
  // A second column of dates, such as each row's end, is no rival to a first.
  return best[0] && best.every(isEpoch) ? [best[0]] : best;
}
