import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document } from "yaml";
import type { Position } from "../../model/diagnostics.js";

type Path = readonly (string | number)[];

/** The text that an item was read from, and where that text starts. Plain data. */
export interface ItemSource {
  file: string;
  line: number;
  column: number;
  text: string;
  /** Leads from the top of the text to the item. */
  path: Path;
}

/** The parser that knows positions is slow, so a longer text is located by its start alone. */
const LONGEST_TEXT = 4 * 2 ** 20;

/** Errors come in groups from one item. */
let lastParsed: { text: string; document: Document; lines: LineCounter } | null = null;

/** Null for a text that is too long. Slow: call it for messages. */
export function parseWithPositions(
  source: ItemSource,
): { document: Document; positionAt(offset: number): Position } | null {
  const { text } = source;
  if (text.length > LONGEST_TEXT) return null;
  if (lastParsed?.text !== text) {
    const lines = new LineCounter();
    lastParsed = { text, lines, document: parseDocument(text, { lineCounter: lines, uniqueKeys: false }) };
  }
  const { document, lines } = lastParsed;
  const positionAt = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return positionWithin(source, line - 1, col - 1);
  };
  return { document, positionAt };
}

/** Where the key at `path` inside an item is written, or the nearest enclosing one that is. */
export function locateInItem(source: ItemSource, path: Path): Position {
  const { file, line, column } = source;
  const parsed = parseWithPositions(source);
  return parsed ? parsed.positionAt(offsetOf(parsed.document, [...source.path, ...path])) : { file, line, column };
}

/** The position in the file of a line and column of the source's text, both counted from 0. */
export function positionWithin(source: ItemSource, line: number, column: number): Position {
  return { file: source.file, line: source.line + line, column: column + (line === 0 ? source.column : 1) };
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const child = childOf(isAlias(node) ? node.resolve(document) : node, String(step));
    if (!child || !isNode(child.written)) break;
    offset = child.written.range?.[0] ?? offset;
    node = child.value;
  }
  return offset;
}

function childOf(node: unknown, step: string): { written: unknown; value: unknown } | null {
  if (isSeq(node)) return { written: node.items[Number(step)], value: node.items[Number(step)] };
  const pair = isMap(node) && node.items.findLast(({ key }) => isScalar(key) && String(key.value) === step);
  return pair ? { written: pair.key, value: pair.value } : null;
}
