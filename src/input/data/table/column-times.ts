import { DAY_MS, HOUR_MS } from "../../../model/duration.js";
import { errorAt, quote } from "../file-error.js";
import { cellError, likelier, numbersOf, warnOfCell, type Sheet } from "./column-values.js";
import type { Column } from "./column.js";
import { parseDateCell } from "./date-cells.js";
import { findZone, instantsOf } from "./time-zone.js";

/** Whole milliseconds, with NaN for gaps: since 1970 when `dated`, else from the run's 0s. */
export interface Times {
  dated: boolean;
  timesMs: Float64Array;
}

const LATEST_MS = 1e14;
/** An epoch time's size gives its unit: each of these is a date in 1973, and in the next finer unit one in 1970. */
const EPOCH_UNITS = [
  { from: 1e17, unitMs: 1e-6 },
  { from: 1e14, unitMs: 1e-3 },
  { from: 1e11, unitMs: 1 },
  { from: 1e8, unitMs: 1000 },
];
/** Spreadsheets count days from the end of 1899. These are the years 1970, 1990 and 2100. */
const SERIAL_DAYS = { epoch: 25_569, from: 32_874, to: 73_051 };
const UNITS_IN_NAMES: readonly (readonly [RegExp, number])[] = [
  [/\b(?:ms|msec|millis|milliseconds?)\b/, 1],
  [/\b(?:s|secs?|seconds?)\b/, 1000],
  [/\b(?:mins?|minutes?)\b/, 60_000],
  [/\b(?:h|hrs?|hours?)\b/, HOUR_MS],
  [/\bdays?\b/, DAY_MS],
];
const NO_TIME = "is not a time. Write it as 2026-03-17T10:00:00Z, as Unix time, or as seconds from the start.";

/** `timeStampMs` and `time_stamp (ms)` both give `time stamp ms`. */
export function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.replace(/[^\p{L}\d]+/gu, " ").trim();
}

export function unitInName(name: string): number | undefined {
  return UNITS_IN_NAMES.find(([pattern]) => pattern.test(wordsOf(name)))?.[1];
}

/** `clock` is a second column that holds the time of day, where `column` holds only dates. */
export function timesOf(sheet: Sheet, column: Column, clock?: Column): Times {
  if (column.kind === "date") {
    const days = datesOf(sheet, column);
    const sinceMidnight = clock && lengthsOf(sheet, clock);
    const written = sinceMidnight ? days.map((dayMs, row) => dayMs + (sinceMidnight[row] ?? NaN)) : days;
    return { dated: true, timesMs: inZone(sheet, written, column.zoned) };
  }
  if (column.kind === "text" && "misfit" in column.dmy) throw cellError(sheet, column, column.dmy.misfit, NO_TIME);
  if (column.kind !== "number" || column.examples.suffixed) return { dated: false, timesMs: lengthsOf(sheet, column) };
  return numericTimes(sheet, column);
}

export function holdsClockTimes({ kind, examples }: Column): boolean {
  return kind === "elapsed" && examples.first?.text.includes(":") === true;
}

/** Rows that are in order but for leaps of over half a day have passed midnight, and sorting would shuffle their days. */
export function refuseMidnight(file: string, clockMs: Float64Array, lines: Float64Array): void {
  if (clockMs.some((timeMs) => timeMs > DAY_MS)) return;
  const forwardMs = clockMs.subarray(1).map((timeMs, row) => timeMs - (clockMs[row] ?? NaN));
  const newestFirstMs = forwardMs.some((stepMs) => stepMs < 0) ? [forwardMs.map((stepMs) => -stepMs)] : [];
  for (const stepsMs of [forwardMs, ...newestFirstMs]) {
    const leap = stepsMs.findIndex((stepMs) => stepMs < 0);
    if (leap < 0 || stepsMs.some((stepMs) => stepMs < 0 && stepMs >= -DAY_MS / 2)) continue;
    const message =
      "the times cross midnight here, and have no date. Add a column of dates, or count on: 24:00, 24:01.";
    throw errorAt({ file, line: lines[leap + 1] }, message);
  }
}

/** A column of durations in milliseconds. Plain numbers are seconds, unless the column's name gives a unit. */
export function lengthsOf(sheet: Sheet, column: Column): Float64Array {
  const { elapsed, examples } = column;
  if ("values" in elapsed) return inRange(sheet, column, elapsed.values);
  if (column.kind === "elapsed" || (examples.suffixed && column.unit !== "s")) {
    throw cellError(sheet, column, elapsed.misfit, "is not a duration like the others. Write it as 90s or 0:01:30.");
  }
  const unitMs = examples.suffixed ? 1000 : (unitInName(column.name) ?? 1000);
  return inRange(
    sheet,
    column,
    numbersOf(sheet, column).map((amount) => Math.round(amount * unitMs)),
  );
}

function inRange({ file }: Sheet, column: Column, timesMs: Float64Array): Float64Array {
  if (!timesMs.some((timeMs) => Math.abs(timeMs) >= LATEST_MS)) return timesMs;
  throw errorAt({ file }, `${quote(column.name)} holds a number too large to be a time. Correct or remove its row.`);
}

function datesOf(sheet: Sheet, column: Column): Float64Array {
  const { dateOrder } = sheet.options;
  const { dmy, mdy, examples } = column;
  if (!dateOrder && examples.twoDates && "values" in dmy && "values" in mdy) {
    const complaint =
      "reads both day first and month first, as all its dates do. Set dateOrder: dmy or dateOrder: mdy.";
    throw cellError(sheet, column, examples.twoDates, complaint);
  }
  const reading = dateOrder ? column[dateOrder] : likelier(dmy, mdy);
  if ("values" in reading) return reading.values;
  const order = `${reading === dmy ? "day" : "month"} first, as ${dateOrder ? "dateOrder says" : "those above are"}`;
  const complaint = parseDateCell(reading.misfit.text)
    ? `is no date when read ${order}. Correct one of them.`
    : NO_TIME;
  throw cellError(sheet, column, reading.misfit, complaint);
}

function numericTimes(sheet: Sheet, column: Column): Times {
  const numbers = numbersOf(sheet, column);
  const least = numbers.reduce((low, value) => (value < low ? value : low), Infinity);
  const greatest = numbers.reduce((high, value) => (value > high ? value : high), -Infinity);
  const { first = { text: "", line: 1 }, exponent } = column.examples;
  const [leastUnit, greatestUnit] = [least, greatest].map((time) => EPOCH_UNITS.find(({ from }) => time >= from));
  if (greatestUnit && leastUnit === greatestUnit) {
    if (exponent && exponent.text.length < 14) {
      const complaint = "is a time that a spreadsheet has rounded. Use the file as it was exported.";
      throw cellError(sheet, column, exponent, complaint);
    }
    // The small step up keeps 0.474 s from falling to 473 ms.
    const timesMs = numbers.map((time) => Math.floor(time * greatestUnit.unitMs + 0.001));
    return { dated: true, timesMs: inRange(sheet, column, timesMs) };
  }
  if (greatestUnit && (leastUnit || (greatest >= 1e9 && unitInName(column.name) !== 1))) {
    const message = `the times in ${quote(column.name)} run from ${least} to ${greatest}, so they are not all in one unit. Correct or remove the odd rows.`;
    throw errorAt({ file: sheet.file, line: first.line }, message);
  }
  const couldBeSerial = least >= SERIAL_DAYS.from && greatest < SERIAL_DAYS.to && !unitInName(column.name);
  if (couldBeSerial && (/date/i.test(column.name) || numbers.some((day) => day % 1 > 0))) {
    warnOfCell(sheet, column, first, 'is read as a spreadsheet date. If it is seconds, name the column "seconds".');
    const written = numbers.map((day) => Math.round((day - SERIAL_DAYS.epoch) * 86_400) * 1000);
    return { dated: true, timesMs: inZone(sheet, written, false) };
  }
  return { dated: false, timesMs: lengthsOf(sheet, column) };
}

function inZone(sheet: Sheet, written: Float64Array, zoned: Column["zoned"]): Float64Array {
  const { timezone } = sheet.options;
  if (timezone === undefined) return written;
  const zone = findZone(timezone);
  if (!zone) {
    const message = `the timezone ${quote(timezone)} is not known. Use a name such as Europe/Berlin, or an offset such as +02:00.`;
    throw errorAt({ file: sheet.file }, message);
  }
  if (zoned === true) return written;
  const newestFirst = (written[0] ?? 0) > (written.at(-1) ?? 0);
  const sharesTimes = written[0] === written[1];
  let previousMs = newestFirst ? Infinity : -Infinity;
  return written.map((timeMs, row) => {
    if (Number.isNaN(timeMs) || (zoned && zoned[row])) return timeMs;
    // In the hour that the clocks repeat, the order of the rows says which pass a row is in.
    const [earlier = NaN, later = earlier] = instantsOf(timeMs, zone);
    const again = !sharesTimes && timeMs === written[row - 1];
    const secondPass = newestFirst
      ? later <= previousMs && !again
      : (earlier < previousMs && previousMs <= later) || again;
    return (previousMs = secondPass ? later : earlier);
  });
}
