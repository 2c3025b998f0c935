import { stat } from "node:fs/promises";
import { LIMITS } from "../../../model/limits.js";
import { countLineEnds, displayName, peek, readChunks } from "../chunks.js";
import { errorAt, quote } from "../file-error.js";
import { JsonSplitter, startsAsJson, type JsonPiece } from "../json-splitter.js";
import { parseJsonPiece } from "../parse-piece.js";
import { detectLayout, type CsvLayout } from "./csv-layout.js";

/** A series or job file, opened but not yet read. */
export interface DataFile {
  name: string;
  chunks: AsyncGenerator<string>;
  /** Null for JSON. */
  layout: CsvLayout | null;
}

/** What sort of file is expected. */
export interface DataFormat {
  /** Keys under which JSON holds the lists that grow with the file. */
  listKeys: readonly string[];
  mostRows: number;
  rowsAre: string;
}

const SAMPLED_CHARACTERS = 1 << 18;
/** Titles, a header and a footer are lines but not rows. */
const SPARE_LINES = 250;

export function tooManyRows(file: string, { mostRows, rowsAre }: DataFormat): Error {
  const message = `the file holds more than the limit of ${mostRows / 1e6} million ${rowsAre}. Export a shorter time, or less detail.`;
  return errorAt({ file }, message);
}

export async function openDataFile(file: string, format: DataFormat): Promise<DataFile> {
  const name = displayName(file);
  const read = (): AsyncGenerator<string> => readChunks(file, LIMITS.dataFileBytes);
  const { start, chunks } = await peek(read(), SAMPLED_CHARACTERS);
  try {
    if (start.trim() === "") throw errorAt({ file: name }, `the file is empty. Export the ${format.rowsAre} again.`);
    if (/^\s*<[!?a-z]/i.test(start)) {
      throw errorAt({ file: name }, "the file is HTML or XML, perhaps a login or error page. Export CSV or JSON.");
    }
    const layout = startsAsJson(start) ? null : csvLayout(name, start);
    // Counting is far quicker than reading, so a file that is over the limit is refused in seconds.
    if (file === name && (await stat(file)).size > format.mostRows * 2) {
      const rows = layout ? (await countLines(read())) - SPARE_LINES : await countItems(name, read(), format);
      if (rows > format.mostRows) throw tooManyRows(name, format);
    }
    return { name, chunks, layout };
  } catch (error) {
    await chunks.next();
    await chunks.return(undefined);
    throw error;
  }
}

function csvLayout(file: string, start: string): CsvLayout {
  const jsonAt = start.slice(0, 4096).search(/^[ \t]*(?:[{[][ \t\r]*$|\[?\{ *")/m);
  if (jsonAt <= 0) return detectLayout(start);
  const line = countLineEnds(start.slice(0, jsonAt)) + 1;
  throw errorAt({ file, line: 1 }, `there is other text before the JSON that starts on line ${line}. Remove it.`);
}

async function countLines(chunks: AsyncIterable<string>): Promise<number> {
  let lines = 0;
  for await (const chunk of chunks) lines += countLineEnds(chunk.replace(/\n[\r\n]+/g, "\n"));
  return lines;
}

async function countItems(file: string, chunks: AsyncIterable<string>, format: DataFormat): Promise<number> {
  let items = 0;
  for await (const pieces of splitJson(file, chunks, format)) {
    items += pieces.filter((piece) => piece.role === "item" || !piece.hadList).length;
    if (items > format.mostRows) break;
  }
  return items;
}

async function* splitJson(
  file: string,
  chunks: AsyncIterable<string>,
  format: DataFormat,
): AsyncGenerator<JsonPiece[]> {
  const splitter = new JsonSplitter(file, (key) => format.listKeys.includes(key));
  for await (const chunk of chunks) {
    yield splitter.push(chunk);
    if (!splitter.rest) continue;
    const { text, line } = splitter.rest;
    throw errorAt(
      { file, line },
      `${quote(text.split("\n", 1)[0] ?? "")} follows the JSON and is not JSON. Remove it.`,
    );
  }
  splitter.end();
}

/** Calls `onValue` for each entry of a long list, then for the document around it, whose list is by then empty. */
export async function readJsonValues(
  { name: file, chunks }: DataFile,
  format: DataFormat,
  onValue: (value: unknown, piece: JsonPiece) => void,
): Promise<void> {
  for await (const pieces of splitJson(file, chunks, format)) {
    for (const piece of pieces) {
      const { text, line, column, keyCount } = piece;
      onValue(parseJsonPiece({ file, text, line, column, path: [] }, keyCount), piece);
    }
  }
}

/** A JSON value as the cell that a CSV export of it would hold. */
export function cellOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
