import { isRecord } from "../../engine/collections.js";
import type { Position } from "../../model/diagnostics.js";
import { locateInItem, type ItemSource } from "../data/locate.js";
import { holdsText } from "./text-keys.js";

export type Key = string | number;
export type Scalar = string | number | boolean | null;

/** Manifests are read without positions, so a value's line is worked out only when a message needs it. */
export type Origin = Position | { file: string; source: ItemSource | Tree; path: readonly Key[] };

export interface ScalarTree {
  kind: "scalar";
  at: Origin;
  value: Scalar;
  /** How a number was spelt, where printing it gives something else: the label `1.10` is not `1.1`. */
  spelling?: string;
  /** No manifest states it, so laying another value over it hides nothing. */
  assumed?: boolean;
}

export interface MapTree {
  kind: "map";
  at: Origin;
  entries: ReadonlyMap<string, Tree>;
}

export interface ListTree {
  kind: "list";
  at: Origin;
  items: readonly Tree[];
}

/** A YAML value that knows where each of its parts was written. Never changed: edits make new trees that share the rest. */
export type Tree = ScalarTree | MapTree | ListTree;

const located = new WeakMap<Origin, Position>();

function locateInTree(tree: Tree, [key, ...rest]: readonly Key[]): Position {
  const below = key === undefined ? undefined : child(tree, key);
  return below ? locateInTree(below, rest) : positionOf(tree.at);
}

export function positionOf(origin: Origin): Position {
  if (!("source" in origin)) return origin;
  const { source, path } = origin;
  const position = located.get(origin) ?? ("text" in source ? locateInItem(source, path) : locateInTree(source, path));
  located.set(origin, position);
  return position;
}

export function scalarTree(at: Origin, value: Scalar): ScalarTree {
  return { kind: "scalar", at, value };
}

export function assumedTree(at: Origin, value: Scalar): ScalarTree {
  return { kind: "scalar", at, value, assumed: true };
}

export function listTree(at: Origin, items: readonly Tree[]): ListTree {
  return { kind: "list", at, items };
}

/** Entries that are undefined are left out. */
export function mapTree(at: Origin, entries: Record<string, Tree | undefined> = {}): MapTree {
  return withEntries({ kind: "map", at, entries: new Map() }, entries);
}

/** A copy with these entries set; undefined removes one. */
export function withEntries(tree: MapTree, changes: Record<string, Tree | undefined>): MapTree {
  const entries = new Map(tree.entries);
  for (const [key, value] of Object.entries(changes)) {
    if (value) entries.set(key, value);
    else entries.delete(key);
  }
  return { ...tree, entries };
}

export function isNull(tree: Tree | undefined): boolean {
  return tree?.kind === "scalar" && tree.value === null;
}

/** The value at a path. A null counts as absent. */
export function child(tree: Tree | undefined, ...path: Key[]): Tree | undefined {
  let found = tree;
  for (const key of path) {
    if (found?.kind === "map") found = found.entries.get(String(key));
    else found = found?.kind === "list" && typeof key === "number" ? found.items[key] : undefined;
  }
  return isNull(found) ? undefined : found;
}

/** Those of the keys that a map holds, to spread into another. */
export function picked(tree: Tree | undefined, keys: readonly string[]): Record<string, Tree | undefined> {
  return Object.fromEntries(keys.map((key) => [key, child(tree, key)]));
}

export function textAt(tree: Tree | undefined, ...path: Key[]): string | undefined {
  const found = child(tree, ...path);
  return found?.kind === "scalar" ? (found.spelling ?? String(found.value)) : undefined;
}

export function itemsAt(tree: Tree | undefined, ...path: Key[]): readonly Tree[] {
  const found = child(tree, ...path);
  return found?.kind === "list" ? found.items : [];
}

export function entriesAt(tree: Tree | undefined, ...path: Key[]): [string, Tree][] {
  const found = child(tree, ...path);
  return found?.kind === "map" ? [...found.entries] : [];
}

function* plainEntries({ entries }: MapTree, asText: boolean): Generator<[string, unknown]> {
  for (const [key, item] of entries) yield [key, toPlain(item, holdsText(key, asText))];
}

/** What each long map was made from. A series is parsed as part of several things, and copying it would cost the most. */
const originals = new WeakMap<Tree, unknown>();

export function toPlain(tree: Tree, asText = false): unknown {
  if (tree.kind === "scalar") return asText ? (tree.spelling ?? tree.value) : tree.value;
  if (tree.kind === "list") return tree.items.map((item) => toPlain(item, asText));
  return originals.get(tree) ?? Object.fromEntries(plainEntries(tree, asText));
}

export function sameValue(first: Tree | undefined, second: Tree | undefined): boolean {
  return (
    first === second || (!!first && !!second && JSON.stringify(toPlain(first)) === JSON.stringify(toPlain(second)))
  );
}

/** The points of a long series share its position: a path for each would outweigh the values. */
const MOST_VALUES_LOCATED = 10_000;

export function fromPlain(value: unknown, at: Origin): Tree {
  const below = (key: Key): Origin => ("source" in at ? { ...at, path: [...at.path, key] } : at);
  if (Array.isArray(value))
    return listTree(
      at,
      value.map((item, index) => fromPlain(item, below(index))),
    );
  if (isRecord(value)) {
    const entries = new Map<string, Tree>();
    for (const key of Object.keys(value))
      entries.set(key, fromPlain(value[key], entries.size < MOST_VALUES_LOCATED ? below(key) : at));
    const tree: MapTree = { kind: "map", at, entries };
    if (entries.size > MOST_VALUES_LOCATED) originals.set(tree, value);
    return tree;
  }
  const isScalar = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return scalarTree(at, isScalar ? value : null);
}
