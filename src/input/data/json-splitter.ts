import { LIMITS } from "../../model/limits.js";
import { tooLarge } from "./chunks.js";
import { errorAt } from "./file-error.js";

/** A stretch of a file that can be parsed alone. */
export interface Piece {
  /** An `item` is one entry of a long list. Its `document` follows the last of them, with the list left empty. */
  role: "item" | "document";
  text: string;
  line: number;
  column: number;
}

export interface JsonPiece extends Piece {
  /** How many keys the text writes. A parsed value that has fewer had one repeated. */
  keyCount: number;
  /** For an item, its document so far, up to the bracket that opens the list. */
  head: string;
  /** For a document, whether a list was split out of it. */
  hadList: boolean;
}

const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const COLON = 58;
const OPEN_LIST = 91;
const BACKSLASH = 92;
const CLOSE_LIST = 93;
const OPEN_MAP = 123;
const CLOSE_MAP = 125;
const LONGEST_LIST_KEY = 80;

/** Whether the text starts as JSON does, rather than as YAML in flow style or as CSV. */
export function startsAsJson(text: string): boolean {
  return /^\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*(?:[\]"]|[\d.e+-]+\s*[,\]]))/.test(text.slice(0, 4096));
}

/**
 * Cuts a stream of JSON values into pieces without parsing them. A list at the top, or under a key that
 * `isLongList` accepts, is handed over item by item, so the whole is never in memory.
 */
export class JsonSplitter {
  /** Set on meeting something between values that is not JSON: the chunk from there on, and its line. */
  rest: { text: string; line: number } | null = null;

  private document: JsonPiece | null = null;
  private item: JsonPiece | null = null;
  private head = "";
  private lastChunkEnd = "";
  private depth = 0;
  /** The depth inside the list being split, or 0. */
  private listDepth = 0;
  private listLine = 0;
  /** Line ends put in place of items, which keep the document's later lines where they are. */
  private padding = 0;
  private inString = false;
  private escaped = false;
  private line = 1;
  /** Relative to the current chunk, so negative where the line began in an earlier one. */
  private lineStart = 0;
  /** Where the part of the current chunk that no piece has yet taken begins. */
  private taken = 0;

  constructor(
    private readonly file: string,
    private readonly isLongList: (key: string, depth: number) => boolean,
  ) {}

  push(chunk: string): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    this.taken = 0;
    for (let at = this.inString ? this.skipString(chunk, 0) + 1 : 0; at < chunk.length; at++) {
      let code = chunk.charCodeAt(at);
      // Half of what kubectl prints is indentation.
      while (code === SPACE && at + 1 < chunk.length) code = chunk.charCodeAt(++at);
      if (code <= SPACE) {
        if (code === NEWLINE) this.startLine(at);
        continue;
      }
      if (this.depth === 0 && code !== OPEN_MAP && code !== OPEN_LIST) {
        this.rest = { text: chunk.slice(at), line: this.line };
        return pieces;
      }
      if (this.depth === this.listDepth && this.depth > 0) this.betweenItems(chunk, at, code, pieces);
      if (code === QUOTE) at = this.skipString(chunk, at + 1);
      else if (code === COLON) this.countKey();
      else if (code === OPEN_MAP || code === OPEN_LIST) this.open(chunk, at, code);
      else if (code === CLOSE_MAP || code === CLOSE_LIST) this.close(chunk, at, pieces);
    }
    this.take(chunk, chunk.length);
    this.lineStart -= chunk.length;
    this.lastChunkEnd = (this.lastChunkEnd + chunk.slice(-LONGEST_LIST_KEY)).slice(-LONGEST_LIST_KEY);
    return pieces;
  }

  end(): void {
    if (this.depth === 0) return;
    const message =
      "the file ends inside the JSON value that starts here: it was cut short, or a quote or bracket is missing. Export it again.";
    throw errorAt({ file: this.file, line: (this.item ?? this.document)?.line }, message);
  }

  private startLine(at: number): void {
    this.line++;
    this.lineStart = at + 1;
  }

  /** The index of the closing quote, or the chunk's length. */
  private skipString(chunk: string, from: number): number {
    const start = from + (this.escaped ? 1 : 0);
    let end = chunk.indexOf('"', start);
    while (end !== -1 && isEscaped(chunk, start, end)) end = chunk.indexOf('"', end + 1);
    this.inString = end === -1;
    this.escaped = this.inString && (start > chunk.length || isEscaped(chunk, start, chunk.length));
    return this.inString ? chunk.length : end;
  }

  private countKey(): void {
    const piece = this.item ?? this.document;
    if (piece) piece.keyCount++;
  }

  private startPiece(role: Piece["role"], at: number): JsonPiece {
    this.taken = at;
    const { line, head } = this;
    return { role, text: "", line, column: at - this.lineStart + 1, keyCount: 0, head, hadList: false };
  }

  private take(chunk: string, end: number): void {
    const piece = this.listDepth > 0 ? this.item : this.document;
    if (piece) piece.text += chunk.slice(this.taken, end);
    this.taken = end;
    if (piece && piece.text.length - (this.item ? 0 : this.padding) > LIMITS.documentBytes) {
      throw tooLarge({ file: this.file, line: piece.line }, piece.role, LIMITS.documentBytes);
    }
  }

  private open(chunk: string, at: number, code: number): void {
    if (this.depth === 0) this.document = this.startPiece("document", at);
    if (++this.depth > LIMITS.nesting) {
      const message = `nesting is deeper than the limit of ${LIMITS.nesting} levels.`;
      throw errorAt({ file: this.file, line: this.line }, message);
    }
    if (code !== OPEN_LIST || this.listDepth > 0 || this.depth > 3 || !this.document) return;
    const before =
      at < LONGEST_LIST_KEY ? this.lastChunkEnd + chunk.slice(0, at) : chunk.slice(at - LONGEST_LIST_KEY, at);
    const key = /"([^"]*)"\s*:\s*$/.exec(before)?.[1];
    if (this.depth > 1 && (key === undefined || !this.isLongList(key, this.depth - 1))) return;
    this.take(chunk, at + 1);
    this.head = this.document.text;
    this.document.hadList = true;
    this.listDepth = this.depth;
    this.listLine = this.line;
  }

  private betweenItems(chunk: string, at: number, code: number, pieces: JsonPiece[]): void {
    const endsList = code === CLOSE_LIST || code === CLOSE_MAP;
    if (code !== COMMA && !endsList) {
      this.item ??= this.startPiece("item", at);
      return;
    }
    this.take(chunk, at);
    if (this.item) pieces.push(this.item);
    this.item = null;
    if (!endsList || !this.document) return;
    this.listDepth = 0;
    this.padding += this.line - this.listLine;
    this.document.text += "\n".repeat(this.line - this.listLine);
  }

  private close(chunk: string, at: number, pieces: JsonPiece[]): void {
    if (--this.depth > 0 || !this.document) return;
    this.take(chunk, at + 1);
    pieces.push(this.document);
    this.document = null;
    this.padding = 0;
  }
}

/** Whether an odd number of backslashes, none of them before `start`, leads up to `at`. */
function isEscaped(chunk: string, start: number, at: number): boolean {
  let first = at;
  while (first > start && chunk.charCodeAt(first - 1) === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}
