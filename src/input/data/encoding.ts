import { isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { errorAt } from "./file-error.js";

/** Turns a file's bytes into text, a piece at a time. `null` marks the end. */
export type Decoder = (bytes: Buffer | null) => string;

const SIGNATURES: readonly (readonly [string, string])[] = [
  ["1f8b", "is compressed with gzip. Unpack it first, with gunzip"],
  ["504b0304", "is a zip archive or an Excel workbook. Unpack it, or save the sheet as CSV"],
  ["d0cf11e0", "is an Excel workbook. Save the sheet as CSV"],
  ["fffe0000", "is in UTF-32. Save it as UTF-8"],
  ["0000feff", "is in UTF-32. Save it as UTF-8"],
];

const UTF16_MARKS = new Map([
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
]);

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/**
 * Picks the encoding from the first bytes: marked UTF-16, else UTF-8. With `legacy`, bytes that are not UTF-8 are
 * read as Windows-1252, which is how Excel saves CSV and which spells digits and separators the same.
 */
export function decoderFor(start: Buffer, file: string, legacy: boolean): Decoder {
  const signature = start.toString("hex", 0, 4);
  const refusal = SIGNATURES.find(([prefix]) => signature.startsWith(prefix));
  if (refusal) throw errorAt({ file }, `the file ${refusal[1]}.`);
  const utf16 = UTF16_MARKS.get(signature.slice(0, 4));
  const decode = utf16 ? utf16Decoder(utf16, file) : utf8Decoder(file, legacy);
  // Excel for Mac can still end lines with a carriage return alone.
  const bareReturns = start.includes("\r") && !start.includes("\n") && start.indexOf("\r") < start.length - 2;
  return bareReturns ? (bytes) => decode(bytes).replaceAll("\r", "\n") : decode;
}

function utf16Decoder(encoding: string, file: string): Decoder {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      return bytes ? decoder.decode(bytes, { stream: true }) : decoder.decode();
    } catch {
      throw errorAt({ file }, "the file starts as UTF-16 but does not go on as UTF-16. Save it as UTF-8.");
    }
  };
}

function utf8Decoder(file: string, legacy: boolean): Decoder {
  let carried: Buffer = Buffer.alloc(0);
  let line = 1;
  return (next) => {
    const joined = next && carried.length > 0 ? Buffer.concat([carried, next]) : (next ?? carried);
    const bytes = next ? joined.subarray(0, lastCharacterStart(joined)) : joined;
    carried = joined.subarray(bytes.length);
    if (bytes.includes(0)) {
      throw errorAt({ file }, "the file is binary, or UTF-16 without a byte-order mark. Save it as UTF-8 text.");
    }
    const valid = isUtf8(bytes);
    const text = bytes.toString(valid || !legacy ? "utf8" : "latin1");
    if (!valid && !legacy) {
      const badLine = line + countLineEnds(text.slice(0, text.indexOf("\uFFFD")));
      throw errorAt({ file, line: badLine }, "this line is not valid UTF-8. Save the file as UTF-8.");
    }
    line += countLineEnds(text);
    // Files joined with `cat` keep each part's mark.
    return text.includes("\uFEFF") ? text.replace(/^\uFEFF+/gm, "") : text;
  };
}

/** Where a character that the next piece may finish begins; the length if there is none. */
function lastCharacterStart(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3); at--) {
    const byte = bytes[at] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return at;
  }
  return bytes.length;
}
