import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { InputError, type Position } from "../../model/diagnostics.js";
import { decoderFor, type Decoder } from "./encoding.js";
import { errorAt } from "./file-error.js";

const STANDARD_INPUT = "-";
const SIGNATURE_BYTES = 4;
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

/** The text of a file, or of standard input for `-`, in pieces. For `legacy` see `decoderFor`. */
export async function* readChunks(file: string, limitBytes: number, legacy = false): AsyncGenerator<string> {
  const name = displayName(file);
  let decode: Decoder | null = null;
  let start: Buffer = Buffer.alloc(0);
  for await (const bytes of readBytes(file, limitBytes)) {
    if (decode) {
      yield decode(bytes);
      continue;
    }
    start = Buffer.concat([start, bytes]);
    if (start.length < SIGNATURE_BYTES) continue;
    decode = decoderFor(start, name, legacy);
    yield decode(start);
  }
  if (!decode) {
    decode = decoderFor(start, name, legacy);
    yield decode(start);
  }
  yield decode(null);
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
