import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { DecodeStream } from "encoding-sniffer";
import { InputError, type Position } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { errorAt } from "./file-error.js";
import { noteRead } from "./files-read.js";

const STANDARD_INPUT = "-";
const NOT_TEXT =
  "the file is binary (gzip, zip or an Excel workbook), UTF-32, or UTF-16 without a byte-order mark. Unpack it, or save it as UTF-8 text or CSV.";
const CHUNK_BYTES = 2 ** 19;

const CAUSES = new Map([
  ["ENOENT", "there is no such file. Check its name, and the folder that the name is relative to"],
  ["ENOTDIR", "there is no such file: a part of its path is not a folder"],
  ["EISDIR", "this is a folder. Name a file in it"],
  ["EACCES", "there is no permission to read this file"],
]);

/** What messages call a file. */
export function displayName(file: string): string {
  return file === STANDARD_INPUT ? "<stdin>" : file;
}

export function tooLarge(position: Position, thing: string, limitBytes: number): InputError {
  const limit = limitBytes >= 2 ** 30 ? `${limitBytes / 2 ** 30} GiB` : `${limitBytes / 2 ** 20} MiB`;
  return errorAt(position, `this ${thing} is larger than the limit of ${limit}. Split it, or export less.`);
}

/** The text of a file, or of standard input for `-`, in pieces. It is UTF-8 unless a byte-order mark says otherwise. */
export async function* readChunks(file: string, limitBytes: number): AsyncGenerator<string> {
  if (file !== STANDARD_INPUT) noteRead(file);
  const decoder = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  // An error destroys the decoder, and so reaches the loop.
  const chunks: AsyncIterable<string> = pipeline(readBytes(file, limitBytes), decoder, () => undefined);
  let lineEnd: string | undefined;
  for await (const chunk of chunks) {
    if (chunk.includes("\0")) throw errorAt({ file: displayName(file) }, NOT_TEXT);
    // Excel for Mac can still end lines with a carriage return alone.
    lineEnd ??= /\n|\r(?=[^\n])/.exec(chunk)?.[0];
    const text = lineEnd === "\r" && !chunk.includes("\n") ? chunk.replaceAll("\r", "\n") : chunk;
    // Files joined with `cat` keep each part's mark.
    yield text.includes("\uFEFF") ? text.replace(/^\uFEFF+/gm, "") : text;
  }
}

async function* readBytes(file: string, limitBytes: number): AsyncGenerator<Buffer> {
  const position = { file: displayName(file) };
  try {
    const fromInput = file === STANDARD_INPUT;
    if (!fromInput && (await stat(file)).size > limitBytes) throw tooLarge(position, "file", limitBytes);
    const stream: AsyncIterable<Buffer> = fromInput
      ? process.stdin
      : createReadStream(file, { highWaterMark: CHUNK_BYTES });
    let totalBytes = 0;
    for await (const bytes of stream) {
      totalBytes += bytes.length;
      if (totalBytes > limitBytes) throw tooLarge(position, "file", limitBytes);
      yield bytes;
    }
  } catch (error) {
    if (error instanceof InputError || !(error instanceof Error && "code" in error)) throw error;
    const code = String(error.code);
    throw errorAt(position, `${CAUSES.get(code) ?? `the file cannot be read (${code})`}.`);
  }
}

/** The first `length` characters or more, and all the chunks again, those included. */
export async function peek(
  chunks: AsyncGenerator<string>,
  length: number,
): Promise<{ start: string; chunks: AsyncGenerator<string> }> {
  let start = "";
  while (start.length < length) {
    const next = await chunks.next();
    if (next.done) break;
    start += next.value;
  }
  return { start, chunks: prepend(start, chunks) };
}

async function* prepend(start: string, rest: AsyncGenerator<string>): AsyncGenerator<string> {
  try {
    yield start;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The whole text of a document. Throws an InputError if it is missing, binary, too large or not valid UTF-8. */
export async function readText(file: string): Promise<string> {
  let text = "";
  for await (const chunk of readChunks(file, LIMITS.documentBytes)) text += chunk;
  // A comment is never read, so it may hold anything.
  const bad = text.includes("\uFFFD")
    ? text.replace(/(?<=^|\s)#.*/gm, (comment) => " ".repeat(comment.length)).indexOf("\uFFFD")
    : -1;
  if (bad < 0) return text;
  const line = countLineEnds(text.slice(0, bad)) + 1;
  throw errorAt({ file: displayName(file), line }, "this line is not valid UTF-8. Save the file as UTF-8.");
}
