import { LIMITS } from "../../model/limits.js";
import { tooLarge } from "./chunks.js";
import type { Piece } from "./json-splitter.js";

export interface YamlPiece extends Piece {
  /** For an item, its document up to and including `items:`. An item's text is a list of one. */
  head: string;
}

const DOCUMENT_MARK = /^(?:---|\.\.\.)(?:\s|$)/;
const ITEMS_KEY = /^(["']?)items\1[ \t]*:\s*(?:#.*\s*)?$/;
const NO_CONTENT = /^\s*(?:#|$)|^%/;
const NO_CONTENT_AT = /[ \t\r]*[#\n]/y;
const MARK_OR_ITEMS_AT = /---|\.\.\.|["']?items/y;
const DASH = /^ *-(?:\s|$)/;
const SPACE = 32;

/** Cuts a YAML stream into documents, and a top-level block list under `items` into its entries, by indentation. */
export class YamlSplitter {
  private pieces: YamlPiece[] = [];
  private document: YamlPiece;
  private item: YamlPiece | null = null;
  private hasContent = false;
  private afterItemsKey = false;
  private itemIndent = 0;
  private listLine = 0;
  /** Line ends put in place of items, which keep the document's later lines where they are. */
  private padding = 0;
  private partialLine = "";

  constructor(
    private readonly file: string,
    private line = 1,
  ) {
    this.document = this.startPiece("document", "");
  }

  push(chunk: string): YamlPiece[] {
    let start = 0;
    // Most lines are added in runs, which takes far less time and memory than one by one.
    let runStart = 0;
    for (let end = chunk.indexOf("\n"); end !== -1; start = end + 1, end = chunk.indexOf("\n", start), this.line++) {
      if (this.partialLine === "" && this.changesNothing(chunk, start)) continue;
      this.append(chunk.slice(runStart, start));
      this.readLine(this.partialLine + chunk.slice(start, end + 1));
      this.partialLine = "";
      runStart = end + 1;
    }
    this.append(chunk.slice(runStart, start));
    this.partialLine += chunk.slice(start);
    this.checkSize();
    return this.pieces.splice(0);
  }

  end(): YamlPiece[] {
    this.readLine(this.partialLine);
    this.endDocument();
    return this.pieces;
  }

  private changesNothing(chunk: string, lineStart: number): boolean {
    if (this.item && isIndentedBeyond(chunk, lineStart, this.itemIndent)) return true;
    if (startsAt(NO_CONTENT_AT, chunk, lineStart)) return true;
    return !this.item && this.hasContent && !this.afterItemsKey && !startsAt(MARK_OR_ITEMS_AT, chunk, lineStart);
  }

  private startPiece(role: Piece["role"], head: string): YamlPiece {
    return { role, text: "", line: this.line, column: 1, head };
  }

  private append(text: string): void {
    (this.item ?? this.document).text += text;
  }

  private checkSize(): void {
    const { text, line, role } = this.item ?? this.document;
    if (text.length + this.partialLine.length - (this.item ? 0 : this.padding) > LIMITS.documentBytes) {
      throw tooLarge({ file: this.file, line }, role, LIMITS.documentBytes);
    }
  }

  private readLine(text: string): void {
    if (DOCUMENT_MARK.test(text)) {
      this.endDocument();
      // Spaces for the mark keep the columns of what follows it on its line.
      this.readLine(`   ${text.slice(3)}`);
    } else if (NO_CONTENT.test(text)) {
      this.append(text);
    } else {
      this.readContent(text);
    }
  }

  private readContent(text: string): void {
    const indent = text.search(/[^ ]/);
    const startsItem = DASH.test(text) && (this.item ? indent === this.itemIndent : this.afterItemsKey);
    if (startsItem) {
      if (this.item) this.pieces.push(this.item);
      else this.listLine = this.line;
      this.item = this.startPiece("item", this.document.text);
      this.itemIndent = indent;
    } else if (indent === 0) {
      this.endList();
    }
    this.afterItemsKey = !this.item && ITEMS_KEY.test(text);
    this.hasContent = true;
    this.append(text);
  }

  private endList(): void {
    if (!this.item) return;
    this.pieces.push(this.item);
    this.item = null;
    this.padding += this.line - this.listLine;
    this.document.text += "\n".repeat(this.line - this.listLine);
  }

  private endDocument(): void {
    this.endList();
    if (this.hasContent) this.pieces.push(this.document);
    this.document = this.startPiece("document", "");
    this.hasContent = this.afterItemsKey = false;
    this.padding = 0;
  }
}

function startsAt(sticky: RegExp, chunk: string, index: number): boolean {
  sticky.lastIndex = index;
  return sticky.test(chunk);
}

function isIndentedBeyond(chunk: string, lineStart: number, indent: number): boolean {
  for (let at = lineStart; at <= lineStart + indent; at++) if (chunk.charCodeAt(at) !== SPACE) return false;
  return true;
}
