import { isAlias, isMap, isScalar, isSeq, LineCounter, parseAllDocuments, type YAMLError, type YAMLMap } from "yaml";
import { type Diagnostic, InputError, type Position } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { describeLeftover } from "../pasted-text.js";
import { fromPlain, listTree, positionOf, scalarTree, type Tree } from "./tree.js";

const UNRENDERED = "this looks like a template that was not rendered. Render it first, as with `helm template`.";
export const ONE_DOCUMENT = "a scenario is one YAML document. List Kubernetes objects under `manifests` instead.";
const TOO_DEEP = `values are nested deeper than the limit of ${LIMITS.nesting} levels.`;

interface Anchor {
  tree: Tree;
  size: number;
  height: number;
}

/** Turns one parsed document into a tree. An alias shares its anchor's tree, but is counted as if it were a copy. */
class TreeBuilder {
  readonly errors: Diagnostic[] = [];
  private readonly anchors = new Map<string, Anchor>();
  private size = 0;
  private aliased = 0;
  private deepest = 0;

  constructor(private readonly locate: (offset: number) => Position) {}

  build(node: unknown, at: Position, depth: number): Tree {
    if (isAlias(node)) return this.follow(node.source, at, depth);
    const [sizeBefore, deepestBefore] = [this.size++, this.deepest];
    this.deepest = 0;
    this.reach(depth, at);
    const tree = this.convert(node, at, depth);
    if ((isMap(node) || isSeq(node) || isScalar(node)) && node.anchor) {
      this.anchors.set(node.anchor, { tree, size: this.size - sizeBefore, height: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepestBefore);
    return tree;
  }

  private reach(depth: number, position: Position): void {
    if (depth > LIMITS.nesting) throw new InputError([{ position, message: TOO_DEEP }]);
    this.deepest = Math.max(this.deepest, depth);
  }

  private follow(name: string, at: Position, depth: number): Tree {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      const message = `the alias *${name} has no anchor &${name} before it. If it is text, put it in quotes.`;
      this.errors.push({ position: at, message });
      return scalarTree(at, null);
    }
    this.reach(depth + anchor.height, at);
    this.size += anchor.size;
    this.aliased += anchor.size;
    if (this.aliased > LIMITS.aliasedValues) {
      const message = `aliases add more than the limit of ${LIMITS.aliasedValues} values. Nest fewer aliases in anchors.`;
      throw new InputError([{ position: at, message }]);
    }
    return { ...anchor.tree, at };
  }

  private startOf(node: unknown, fallback: Position): Position {
    const range = isMap(node) || isSeq(node) || isScalar(node) || isAlias(node) ? node.range : null;
    return range ? this.locate(range[0]) : fallback;
  }

  private convert(node: unknown, at: Position, depth: number): Tree {
    if (isMap(node)) return this.convertMap(node, at, depth);
    if (isSeq(node)) {
      const items = node.items.map((item) => this.build(item, this.startOf(item, at), depth + 1));
      return listTree(at, items);
    }
    if (!isScalar(node)) return scalarTree(at, null);
    const { value, source } = node;
    const respelt = typeof value === "number" && source !== undefined && source !== String(value);
    return respelt ? { ...scalarTree(at, value), spelling: source } : fromPlain(value, at);
  }

  private convertMap(node: YAMLMap, at: Position, depth: number): Tree {
    const entries = new Map<string, Tree>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const position = this.startOf(pair.key, at);
      const keyTree = this.build(pair.key, position, depth);
      if (keyTree.kind !== "scalar") {
        this.errors.push({ position, message: `a key must be plain text; ${UNRENDERED}` });
        continue;
      }
      const key = keyTree.spelling ?? String(keyTree.value);
      const value = this.build(pair.value, position, depth + 1);
      const first = entries.get(key);
      if (key === "<<") merged.push(...(value.kind === "list" ? value.items : [value]));
      else if (!first) entries.set(key, value);
      else {
        const message = `the key "${key}" is repeated (first on line ${positionOf(first.at).line ?? 1}). Keep one.`;
        this.errors.push({ position, message });
      }
    }
    for (const source of merged) {
      if (source.kind !== "map") this.errors.push({ position: positionOf(source.at), message: "<< merges only maps." });
      else for (const [key, value] of source.entries) if (!entries.has(key)) entries.set(key, value);
    }
    return { kind: "map", at, entries };
  }
}

function describeSyntaxError({ code, message }: YAMLError, line: string): string {
  if (code === "RESOURCE_EXHAUSTION") return TOO_DEEP;
  if (code === "TAB_AS_INDENT" || /^ *\t/.test(line)) return "a tab is used for indentation. YAML allows only spaces.";
  if (line.includes("{{")) return UNRENDERED;
  if (line.includes("${")) return "a ${…} variable was not filled in. Fill it in first, as with `envsubst`.";
  return (
    describeLeftover([line]) ??
    `not valid YAML: ${message}. Check the indentation, brackets and quotes here and just above.`
  );
}

/** Parses YAML 1.2 or JSON; null when it holds nothing. Text from a flag has no lines: give its `origin` instead. */
export function parseYaml(text: string, file: string, origin?: Position): Tree | null {
  const lineCounter = new LineCounter();
  const locate = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return origin ?? { file, line, column: col };
  };
  const source = text.replace(/\r\n?/g, "\n");
  const documents = parseAllDocuments(source, { lineCounter, uniqueKeys: false, prettyErrors: false, schema: "core" });
  // Whatever follows the first syntax error is mostly its echo.
  const [error] = documents.flatMap((document) => document.errors);
  if (error) {
    const line = source.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
    throw new InputError([{ position: locate(error.pos[0]), message: describeSyntaxError(error, line) }]);
  }
  const [first, second] = documents
    .map(({ contents }) => contents)
    .filter(
      (contents) => contents !== null && !(isScalar(contents) && contents.source === "" && contents.type === "PLAIN"),
    );
  if (!first) return null;
  const builder = new TreeBuilder(locate);
  const tree = builder.build(first, locate(first.range[0]), 0);
  if (second) builder.errors.push({ position: locate(second.range[0]), message: ONE_DOCUMENT });
  if (builder.errors.length > 0) throw new InputError(builder.errors);
  return tree;
}
