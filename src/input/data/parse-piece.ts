import yaml from "js-yaml";
import { isRecord } from "../../engine/collections.js";
import { LIMITS } from "../../model/limits.js";
import { describeLeftover } from "../pasted-text.js";
import { countLineEnds } from "./chunks.js";
import { errorAt } from "./file-error.js";
import { positionWithin, type ItemSource } from "./locate.js";

/** What the pieces of one file share. */
export interface AliasScope {
  /** An entry of a list may use an anchor from an earlier one. */
  anchors: Record<string, unknown>;
  aliasedValues: number;
  /** Maps and lists met so far. To meet one again is to have followed an alias. */
  seen: WeakSet<object>;
}

export function newAliasScope(): AliasScope {
  return { anchors: Object.create(null), aliasedValues: 0, seen: new WeakSet() };
}

const MERGE_KEY = new yaml.Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });
const YAML_OPTIONS = {
  schema: yaml.CORE_SCHEMA.extend({ implicit: [MERGE_KEY] }),
  // The parser counts the scalar at the bottom, and an item's list of one.
  maxDepth: LIMITS.nesting + 2,
  maxTotalMergeKeys: LIMITS.aliasedValues,
};

const UNRENDERED =
  "this is a template whose {{ }} are not filled in. Render it first, as in: helm template CHART > rendered.yaml";
/** What the parser makes of the inner map of `{{ .Values.x }}`, which stands where a key belongs. */
const TEMPLATE_KEY = "[object Object]";
const TEMPLATE_ACTION = /^[ \t]*(?:- +)?(?:[^\s#"']+: +)?\{\{/m;

const TOO_DEEP = `nesting is deeper than the limit of ${LIMITS.nesting} levels. Look for an alias inside its own anchor`;
const TOO_MANY_ALIASED = `aliases add more than the limit of ${LIMITS.aliasedValues} values. Use fewer within anchors`;

const EXPLANATIONS: readonly (readonly [RegExp, string])[] = [
  [/^duplicated mapping key/, "this key is repeated. Remove one, or put --- between two objects"],
  [/^tab characters/, "a tab is used for indentation. Use spaces"],
  [/^nesting exceeded/, TOO_DEEP],
  [/^merge keys exceeded/, TOO_MANY_ALIASED],
];

/** JSON.parse is fast but keeps the last of a repeated key and gives no line, so YAML's parser takes the doubtful. */
export function parseJsonPiece(source: ItemSource, keyCount: number): unknown {
  try {
    const value: unknown = JSON.parse(source.text);
    if (countKeys(value) === keyCount) return value;
  } catch {
    // Reported below, unless it is valid YAML.
  }
  return parseYamlPiece(source, newAliasScope());
}

function countKeys(value: unknown): number {
  let count = 0;
  if (Array.isArray(value)) for (const entry of value) count += countKeys(entry);
  else if (isRecord(value)) for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

/** `onValue` is told the line of each key and value as it is reached, and may throw to stop there. */
export function parseYamlPiece(source: ItemSource, scope: AliasScope, onValue?: (line: number) => void): unknown {
  const mayAlias = /[&*]/.test(source.text);
  const listener = (event: yaml.EventType, state: yaml.State): void => {
    if (mayAlias) Object.assign(state, { anchorMap: scope.anchors });
    if (event === "open") onValue?.(source.line + state.line);
  };
  let value: unknown;
  try {
    value = yaml.load(source.text, mayAlias || onValue ? { ...YAML_OPTIONS, listener } : YAML_OPTIONS);
  } catch (error) {
    throw error instanceof yaml.YAMLException ? explain(error, source) : error;
  }
  checkExpansion(value, source, scope);
  return value;
}

function explain(error: yaml.YAMLException, source: ItemSource): Error {
  const { line, column } = error.mark ?? { line: 0, column: 0 };
  const nearby = source.text.split("\n", line + 1).slice(-3);
  if (nearby.slice(-2).some((text) => text.includes("{{"))) return unrendered(source);
  const known = EXPLANATIONS.find(([pattern]) => pattern.test(error.reason))?.[1];
  const general = `this is not valid YAML or JSON: ${error.reason}. Check the indentation, quotes and commas here`;
  return errorAt(
    positionWithin(source, line, column),
    known ? `${known}.` : (describeLeftover(nearby) ?? `${general}.`),
  );
}

function unrendered(source: ItemSource): Error {
  const at = TEMPLATE_ACTION.exec(source.text)?.index ?? Math.max(0, source.text.indexOf("{{"));
  return errorAt({ file: source.file, line: source.line + countLineEnds(source.text.slice(0, at)) }, UNRENDERED);
}

/** Walks the value as a reader of it would, so that aliases count each time that they are followed. */
function checkExpansion(root: unknown, source: ItemSource, scope: AliasScope): void {
  const position = { file: source.file, line: source.line };
  const seen = hasKeys(scope.anchors) ? scope.seen : null;
  const visit = (value: unknown, depth: number, aliased: boolean): void => {
    if (aliased && ++scope.aliasedValues > LIMITS.aliasedValues) {
      throw errorAt(position, `${TOO_MANY_ALIASED}.`);
    }
    if (!Array.isArray(value) && !isRecord(value)) return;
    if (depth > LIMITS.nesting) {
      throw errorAt(position, `${TOO_DEEP}.`);
    }
    if (Object.hasOwn(value, TEMPLATE_KEY)) throw unrendered(source);
    const repeated = aliased || seen?.has(value) === true;
    seen?.add(value);
    if (Array.isArray(value)) for (const entry of value) visit(entry, depth + 1, repeated);
    else for (const key in value) visit(value[key], depth + 1, repeated);
  };
  visit(root, 1, false);
}

function hasKeys(record: object): boolean {
  for (const key in record) if (Object.hasOwn(record, key)) return true;
  return false;
}
