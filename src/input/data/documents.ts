import { isRecord } from "../../engine/collections.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { displayName, peek, readChunks } from "./chunks.js";
import { JsonSplitter, startsAsJson, type JsonPiece } from "./json-splitter.js";
import { locateInItem, type ItemSource } from "./locate.js";
import { newParseScope, parseJsonPiece, parseYamlPiece, type ParseScope } from "./parse-piece.js";
import { YamlSplitter, type YamlPiece } from "./yaml-splitter.js";

/** A document of a manifest file, or an entry of a List. */
export interface ManifestItem {
  value: unknown;
  line: number;
  /** For `locateInItem`. It holds the item's text, so keep it only for items that may need a position later. */
  source: ItemSource;
  warnings: readonly Diagnostic[];
}

type AnyPiece = JsonPiece | YamlPiece;

const SNIFFED_CHARACTERS = 4096;

/**
 * Each object in a file of JSON values or YAML documents (`-` is standard input), one at a time and in order.
 * Lists are unwrapped, and an entry of a NodeList or the like that states no kind is given the list's.
 * Empty documents are skipped, and `onList` tells an empty List from none. Throws an InputError at the first thing that cannot be parsed.
 */
export async function* readDocuments(file: string, onList?: () => void): AsyncGenerator<ManifestItem> {
  const name = displayName(file);
  const scope = newParseScope("kubectl");
  /** Sorted keys put `kind` after `items`, so entries that state none wait, as text, for their list's end. */
  let waiting: AnyPiece[] = [];
  let head: { value: unknown } | null = null;
  for await (const piece of readPieces(file)) {
    if (piece.role === "document") {
      const document = parse(piece, name, scope);
      if (isList(document.value)) onList?.();
      for (const entry of waiting) yield* unwrap(parse(entry, name, scope), document.value);
      yield* unwrap(document, null);
      [waiting, head, scope.anchors] = [[], null, Object.create(null)];
      continue;
    }
    head ??= { value: parseHead(piece, name, scope) };
    const item = waiting.length === 0 ? parse(piece, name, scope) : null;
    if (item && (kindOf(item.value) !== null || kindOf(head.value) !== null)) yield* unwrap(item, head.value);
    else waiting.push(piece);
  }
}

async function* readPieces(file: string): AsyncGenerator<AnyPiece> {
  const name = displayName(file);
  const { start, chunks } = await peek(readChunks(file, LIMITS.dataFileBytes), SNIFFED_CHARACTERS);
  const json = new JsonSplitter(name, (key, depth) => key === "items" && depth === 1);
  let yaml = startsAsJson(start) ? null : new YamlSplitter(name);
  for await (const chunk of chunks) {
    yield* (yaml ?? json).push(chunk);
    if (yaml || !json.rest) continue;
    yaml = new YamlSplitter(name, json.rest.line);
    yield* yaml.push(json.rest.text);
  }
  if (yaml) yield* yaml.end();
  else json.end();
}

function parse(piece: AnyPiece, file: string, scope: ParseScope): ManifestItem {
  const { text, line, column } = piece;
  const source = { file, line, column, text, path: [] };
  const isJson = "keyCount" in piece;
  // The YAML parser's strings are views of the text, and would keep all of a large file in memory.
  const value = isJson ? parseJsonPiece(source, piece.keyCount, scope) : structuredClone(parseYamlPiece(source, scope));
  const item = { value, line, source, warnings: scope.warnings.splice(0) };
  if (isJson) return item;
  if (piece.role === "item" && Array.isArray(value))
    return { ...item, value: value[0], source: { ...source, path: [0] } };
  const blankLines = /^(?:[ \t]*(?:#.*)?\r?\n)*/.exec(text.slice(0, 1 << 16))?.[0].split("\n").length ?? 1;
  return { ...item, line: line + blankLines - 1 };
}

/** What the list says of itself before its entries. Its mistakes are reported when the whole document is parsed. */
function parseHead(piece: AnyPiece, file: string, scope: ParseScope): unknown {
  const text = "keyCount" in piece ? `${piece.head}]}` : piece.head;
  try {
    return parseYamlPiece({ file, line: 1, column: 1, text, path: [] }, { ...scope, warnings: [] });
  } catch {
    return null;
  }
}

function kindOf(value: unknown): string | null {
  return isRecord(value) && typeof value.kind === "string" && value.kind !== "" ? value.kind : null;
}

function isList(value: unknown): value is { items: unknown } {
  return isRecord(value) && "items" in value && /list$/i.test(kindOf(value) ?? "List");
}

function* unwrap(item: ManifestItem, list: unknown): Generator<ManifestItem> {
  const { value, source } = item;
  if (value === null || value === undefined) return;
  const entries = isList(value) ? (value.items ?? []) : value;
  if (!Array.isArray(entries)) {
    yield { ...item, value: withKindOf(list, value) };
    return;
  }
  for (const [index, entry] of entries.entries()) {
    const entrySource = { ...source, path: [...source.path, ...(isList(value) ? ["items"] : []), index] };
    yield* unwrap(
      { ...item, value: entry, line: locateInItem(entrySource, []).line ?? item.line, source: entrySource },
      value,
    );
  }
}

function withKindOf(list: unknown, value: unknown): unknown {
  const kind = /^(.+)List$/.exec(kindOf(list) ?? "")?.[1];
  if (kind === undefined || !isRecord(list) || !isRecord(value) || kindOf(value) !== null) return value;
  return { apiVersion: list.apiVersion, ...value, kind };
}
