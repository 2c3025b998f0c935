import { parse } from "csv-parse/sync";
import { kindOfCell } from "./column.js";

export interface CsvLayout {
  delimiter: string;
  /** How many records come before the first row of data: titles, blank rows and the header. */
  leadingRecords: number;
  /** Null where the file has none. */
  header: string[] | null;
  width: number;
}

/** Rarer ones first: on a tie, commas are more likely decimal than the others are to be text. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLED_RECORDS = 200;
const TIME_NAME = /time|date|period|zeit|^ts?$/i;

export const CSV_OPTIONS = { relax_quotes: true, relax_column_count: true, record_delimiter: ["\r\n", "\n"] };

/** Trims a cell, and takes off what survives of quotes after a space and of the marks that keep a spreadsheet's cell text. */
export function cleanCell(cell: string): string {
  const text = (/[\u0300-\u036f]/.test(cell) ? cell.normalize() : cell).trim();
  if (text.endsWith('"')) return text.replace(/^=?"(.*)"$/s, "$1").trim();
  return text.startsWith("'") ? text.replace(/^'(.*?)'?$/s, "$1") : text;
}

export function isComment(cells: readonly string[]): boolean {
  return cells[0]?.startsWith("#") === true && !cells.some((cell) => kindOfCell(cell) === "date");
}

/** Works out the delimiter and where the data begins from the start of a file. */
export function detectLayout(start: string): CsvLayout {
  const stated = /^"?sep=(.)"?\s*$/im.exec(start.slice(0, 200))?.[1];
  const candidates = (stated ? [stated] : DELIMITERS).map((delimiter) => {
    const options = { ...CSV_OPTIONS, delimiter, to: SAMPLED_RECORDS, skip_records_with_error: true };
    const records = parse(start, options).map((record) => record.map(cleanCell));
    return { delimiter, records, score: records.reduce((sum, cells) => sum + typedShare(cells), 0) };
  });
  const best = candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best));
  const { delimiter, records } = best.score > 0 ? best : (candidates.at(-1) ?? best);
  return { delimiter, ...findData(records) };
}

function isTyped(cell: string): boolean {
  const kind = kindOfCell(cell);
  return kind !== "text" && kind !== "empty";
}

/** The right delimiter leaves cells that are whole dates and numbers. */
function typedShare(cells: readonly string[]): number {
  const filled = cells.filter((cell) => cell !== "");
  return cells.length < 2 || filled.length === 0 ? 0 : filled.filter(isTyped).length / filled.length;
}

function filledCount(cells: readonly string[]): number {
  return cells.filter((cell) => cell !== "").length;
}

/** The column that tells data from headings: the one with most dates, else the one with most numbers. */
function keyColumn(records: readonly string[][]): number {
  const scores: number[] = [];
  for (const cells of records) {
    cells.forEach((cell, index) => {
      scores[index] = (scores[index] ?? 0) + (kindOfCell(cell) === "date" ? 4 : Number(isTyped(cell)));
    });
  }
  return scores.reduce((best, score, index) => (score > (scores[best] ?? 0) ? index : best), 0);
}

function findData(records: readonly string[][]): Omit<CsvLayout, "delimiter"> {
  const rows = records.filter((cells) => filledCount(cells) > 0 && !isComment(cells) && !/^sep=/i.test(cells[0] ?? ""));
  const key = keyColumn(rows);
  // A cell that starts with a digit is data even if it is mistyped, and must get its error.
  const looksLikeData = (cells: readonly string[]): boolean =>
    /^\d/.test(cells[key] ?? "") || isTyped(cells[key] ?? "");
  const usualFill = Math.max(0, ...rows.filter(looksLikeData).map(filledCount));
  const isHeading = (cells: readonly string[]): boolean =>
    !looksLikeData(cells) && (cells[key] ?? "") !== "" && filledCount(cells) >= Math.min(2, usualFill);
  const isHeader = (cells: readonly string[]): boolean =>
    isHeading(cells) && filledCount(cells) >= usualFill - 1 && !cells.some(isTyped);
  // A title may hold a date, but it is thinner than the data or stands right above a header.
  const isTitle = (cells: readonly string[], index: number): boolean =>
    rows.slice(0, index).every((above) => !isHeader(above) || !TIME_NAME.test(above[key] ?? "")) &&
    rows.slice(index + 1, index + 4).some(isHeader) &&
    (filledCount(cells) < usualFill || !cells.every((cell) => cell === "" || isTyped(cell)));
  const firstData = rows.findIndex((cells, index) => looksLikeData(cells) && !isTitle(cells, index));
  const above = firstData === -1 ? rows.slice(0, 1) : rows.slice(0, firstData);
  const header =
    above.findLast((cells) => isHeading(cells) && TIME_NAME.test(cells[key] ?? "")) ??
    above.findLast(isHeader) ??
    above.findLast(isHeading) ??
    above.findLast((cells) => cells[key] === "" && filledCount(cells) === usualFill - 1 && cells.length > 1);
  // A row with numbers under the header is data, whatever is wrong with its time.
  const below = header ? above.slice(above.indexOf(header) + 1) : [];
  const first = below.find((cells) => cells.some(isTyped)) ?? rows[firstData === -1 ? 1 : firstData];
  return {
    leadingRecords: first ? records.indexOf(first) : records.length,
    header: header ?? null,
    width: (header ?? first ?? []).length,
  };
}
