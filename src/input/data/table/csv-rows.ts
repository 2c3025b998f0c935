import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { countLineEnds, tooLarge } from "../chunks.js";
import { errorAt } from "../file-error.js";
import { kindOfCell } from "./column.js";
import { cleanCell, CSV_OPTIONS, isComment, type CsvLayout } from "./csv-layout.js";

const LONGEST_ROW = 8 * 2 ** 20;
const SUMMARY = /^(?:grand |sub)?(?:totals?|sum|summe|gesamt|average|avg|mean|max(?:imum)?|min(?:imum)?|count):?$/i;

/** Columns without a heading are named by their number, from 1. */
export function columnNames({ header, width }: CsvLayout): string[] {
  return Array.from({ length: width }, (_, index) => header?.[index] || String(index + 1));
}

/** Calls `onRow` for each row of data, passing over blank rows, comments, repeats of the header and a footer. */
export async function readCsvRows(
  file: string,
  chunks: AsyncIterable<string>,
  layout: CsvLayout,
  onRow: (cells: string[], line: number) => void,
): Promise<void> {
  let nextLine = 1;
  let records = 0;
  /** Rows that are a footer if no data follows them. */
  const held: [string[], number][] = [];
  const deliver = (cells: string[], line: number): void => {
    if (cells.length > layout.width && cells.slice(layout.width).some((cell) => cell !== "")) {
      const message = `this row has ${cells.length} cells, but there are ${layout.width} columns. Put quotes around cells that hold a "${layout.delimiter}".`;
      throw errorAt({ file, line }, message);
    }
    onRow(cells, line);
  };
  const readRecord = (record: string[]): void => {
    const line = nextLine;
    nextLine += record.reduce((lines, cell) => lines + countLineEnds(cell), 1);
    if (records++ < layout.leadingRecords) return;
    const cells = record.map(cleanCell);
    if (cells.every((cell) => cell === "") || isComment(cells) || isHeaderAgain(cells, layout)) return;
    if (isFooter(cells) && held.length < 20) {
      held.push([cells, line]);
      return;
    }
    if (held.length > 0) for (const row of held.splice(0)) deliver(...row);
    deliver(cells, line);
  };
  const parser = parse({ ...CSV_OPTIONS, delimiter: layout.delimiter, max_record_size: LONGEST_ROW });
  // A listener takes records several times faster than iterating over the stream does.
  parser.on("data", (record: string[]) => {
    try {
      if (!parser.destroyed) readRecord(record);
    } catch (error) {
      parser.destroy(error instanceof Error ? error : new Error(String(error)));
    }
  });
  try {
    await pipeline(Readable.from(refuseLongLines(file, chunks), { highWaterMark: 1 }), parser);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === "CSV_MAX_RECORD_SIZE") throw tooLarge({ file, line: nextLine }, "row", LONGEST_ROW);
    throw errorAt({ file, line: nextLine }, "a quote opens in this row and is never closed. Close or remove it.");
  }
}

/** The parser's own limit leaves out delimiters, and a line of nothing else would fill the memory with empty cells. */
async function* refuseLongLines(file: string, chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let [line, length] = [1, 0];
  for await (const chunk of chunks) {
    const lineEnds = countLineEnds(chunk);
    line += lineEnds;
    length = lineEnds === 0 ? length + chunk.length : chunk.length - chunk.lastIndexOf("\n");
    if (length > LONGEST_ROW) throw tooLarge({ file, line }, "row", LONGEST_ROW);
    yield chunk;
  }
}

function isHeaderAgain(cells: readonly string[], { header }: CsvLayout): boolean {
  return header !== null && header.every((name, index) => name === (cells[index] ?? ""));
}

/** A row of totals, or a lone remark. */
function isFooter(cells: readonly string[]): boolean {
  const first = cells[0] ?? "";
  if (first === "" || (first >= "0" && first < ":")) return false;
  if (SUMMARY.test(first)) return !cells.some((cell) => kindOfCell(cell) === "date");
  return cells.every((cell, index) => index === 0 || cell === "") && kindOfCell(first) === "text";
}
