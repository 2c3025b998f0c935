import yaml from "js-yaml";
import { isRecord } from "../../engine/collections.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { describeLeftover } from "../pasted-text.js";
import { holdsText } from "../tree/text-keys.js";
import { countLineEnds } from "./chunks.js";
import { errorAt } from "./file-error.js";
import { type ItemSource, positionWithin } from "./locate.js";
import { overriddenKeys } from "./repeated-keys.js";
import { type Dialect, Respelt, SCHEMAS } from "./yaml-scalars.js";

/** What the pieces of one file share. */
export interface ParseScope {
  dialect: Dialect;
  /** Of repeated keys, for whoever reads the piece to take. */
  warnings: Diagnostic[];
  /** An entry of a list may use an anchor from an earlier one. */
  anchors: Record<string, unknown>;
  aliasedValues: number;
  /** Maps and lists met so far. To meet one again is to have followed an alias. */
  seen: WeakSet<object>;
}

export function newParseScope(dialect: Dialect): ParseScope {
  return { dialect, warnings: [], anchors: Object.create(null), aliasedValues: 0, seen: new WeakSet() };
}

const YAML_OPTIONS = {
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

const REPEATED_KEY = /^duplicated mapping key/;

const EXPLANATIONS: readonly (readonly [RegExp, string])[] = [
  [REPEATED_KEY, "this key is repeated. Remove one"],
  [/^tab characters/, "a tab is used for indentation. Use spaces"],
  [/^nesting exceeded/, TOO_DEEP],
  [/^merge keys exceeded/, TOO_MANY_ALIASED],
];

/** JSON.parse is fast but keeps the last of a repeated key and gives no line, so YAML's parser takes the doubtful. */
export function parseJsonPiece(source: ItemSource, keyCount: number, scope?: ParseScope): unknown {
  try {
    const value: unknown = JSON.parse(source.text);
    if (countKeys(value) === keyCount) return value;
  } catch {
    // Reported below, unless it is valid YAML.
  }
  return parseYamlPiece(source, scope ?? newParseScope("scenario"));
}

function countKeys(value: unknown): number {
  let count = 0;
  if (Array.isArray(value)) for (const entry of value) count += countKeys(entry);
  else if (isRecord(value)) for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

/** `onValue` is told the line of each key and value as it is reached, and may throw to stop there. */
export function parseYamlPiece(source: ItemSource, scope: ParseScope, onValue?: (line: number) => void): unknown {
  const mayAlias = /[&*]/.test(source.text);
  const listener = (event: yaml.EventType, state: yaml.State): void => {
    if (mayAlias) Object.assign(state, { anchorMap: scope.anchors });
    if (event === "open") onValue?.(source.line + state.line);
  };
  const options = { ...YAML_OPTIONS, schema: SCHEMAS[scope.dialect], ...((mayAlias || onValue) && { listener }) };
  const load = (lastKeyWins: boolean): unknown => {
    try {
      return yaml.load(source.text, { ...options, json: lastKeyWins });
    } catch (error) {
      if (!(error instanceof yaml.YAMLException)) throw error;
      if (scope.dialect !== "kubectl" || !REPEATED_KEY.test(error.reason)) throw explain(error, source);
      const value = load(true);
      for (const warning of overriddenKeys(source)) scope.warnings.push(warning);
      return value;
    }
  };
  return settle(load(false), source, scope);
}

const DESCRIBED = /^\s*Name: {2,}\S+\r?\n(Namespace|Roles|Labels):/;

function explain(error: yaml.YAMLException, source: ItemSource): Error {
  const { line, column } = error.mark ?? { line: 0, column: 0 };
  const lines = source.text.split("\n", line + 1);
  const nearby = lines.slice(-3);
  // The parser may stumble many lines after a bare action.
  const isTemplate = nearby.slice(-2).some((text) => text.includes("{{")) || TEMPLATE_ACTION.test(lines.join("\n"));
  if (isTemplate) return unrendered(source);
  if (DESCRIBED.test(source.text))
    return errorAt(
      positionWithin(source, 0, 0),
      "this is the output of kubectl describe, which is not YAML. Use kubectl get -o yaml.",
    );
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

/** Walks the value as a reader of it would: aliases count each time that they are followed, and names keep their spelling. */
function settle(root: unknown, source: ItemSource, scope: ParseScope): unknown {
  const position = { file: source.file, line: source.line };
  const seen = hasKeys(scope.anchors) ? scope.seen : null;
  const visit = (value: unknown, depth: number, aliased: boolean, isText: boolean): unknown => {
    if (aliased && ++scope.aliasedValues > LIMITS.aliasedValues) throw errorAt(position, `${TOO_MANY_ALIASED}.`);
    if (value instanceof Respelt) return isText ? String(value) : value.value;
    if (!Array.isArray(value) && !isRecord(value)) return value;
    if (depth > LIMITS.nesting) throw errorAt(position, `${TOO_DEEP}.`);
    if (Object.hasOwn(value, TEMPLATE_KEY)) throw unrendered(source);
    const repeated = aliased || seen?.has(value) === true;
    seen?.add(value);
    if (Array.isArray(value)) value.forEach((entry, at) => (value[at] = visit(entry, depth + 1, repeated, isText)));
    else for (const key in value) value[key] = visit(value[key], depth + 1, repeated, holdsText(key, isText));
    return value;
  };
  return visit(root, 1, false, false);
}

function hasKeys(record: object): boolean {
  for (const key in record) if (Object.hasOwn(record, key)) return true;
  return false;
}
