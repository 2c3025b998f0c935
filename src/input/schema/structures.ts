import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { labelValue } from "../../model/labels.js";
import { nearestName } from "../../model/names.js";
import type { Resources } from "../../model/resources.js";
import type { KeyFix } from "../place.js";
import type { Key } from "../tree/tree.js";
import { A_QUANTITY, mismatch, once, QUANTITY, readQuantity, scalar, text } from "./values.js";

export function required<Schema extends z.ZodType>(schema: Schema, description: string): Schema {
  return schema.describe(description);
}

export function optional<Schema extends z.ZodType>(schema: Schema, description: string): z.ZodOptional<Schema> {
  return schema.optional().describe(description);
}

/** `fallback` is spelt as a scenario would spell it. The parser, the editors' schema and `validate` all take it from here. */
export function defaulted<Value>(
  schema: z.ZodType<Value>,
  fallback: string | number,
  description: string,
): z.ZodPrefault<z.ZodType<Value>> {
  return schema.prefault(fallback).describe(`${description} Default: ${fallback}.`);
}

/** The fallbacks of the fields that are `defaulted`, each under `prefix` and its key. */
export function defaultsIn(fields: z.ZodRawShape, prefix = ""): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, field]) =>
      field instanceof z.ZodPrefault ? [[prefix + key, field.def.defaultValue]] : [],
    ),
  );
}

const ignored = once(() => optional(z.unknown(), "Accepted as in Kubernetes. It has no bearing on scaling."));

/** Keys, separated by spaces, that a pasted spec may hold and that change nothing. They add nothing to the type. */
export function inert(keys: string): Record<never, never> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, ignored()]));
}

/** The fix for a key that is not one of `known`. */
function fixForKey(key: string, known: readonly string[]): string {
  const nearest = nearestName(key, known);
  if (nearest !== null) return `Did you mean "${nearest}"?`;
  return known.length <= 16 ? `The keys here are ${known.join(", ")}.` : "`simulate schema` lists the keys.";
}

function withoutNulls(value: unknown): unknown {
  if (!isRecord(value) || !Object.values(value).includes(null)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null));
}

/** A map with fixed keys, in which null is the same as absent. `fixes` answers mistakes that spelling cannot. */
export function object<Shape extends z.ZodRawShape>(
  shape: Shape,
  fixes: Record<string, string> = {},
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>> {
  const fix = (key: string): KeyFix => {
    const text = (Object.hasOwn(fixes, key) && fixes[key]) || fixForKey(key, Object.keys(shape));
    return { key, text, meant: Object.keys(shape).find((known) => text.includes(`"${known}"`)) ?? key };
  };
  const strict = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? JSON.stringify(issue.keys.map(fix)) : mismatch(issue.input, "a map"),
  });
  return z.preprocess(withoutNulls, strict);
}

export function list<Schema extends z.ZodType>(item: Schema): z.ZodArray<Schema> {
  return z.array(item, { error: (issue) => mismatch(issue.input, "a list") });
}

/** Parses a part of the value in hand, passing on what is wrong with it. */
export interface PartParser {
  <Value>(schema: z.ZodType<Value>, value: unknown, ...path: Key[]): Value;
  refuse(message: string, ...path: Key[]): never;
}

/** How editors see each schema that is checked by code. */
export const editorViews = new WeakMap<z.core.$ZodType, () => z.ZodType>();

/** A schema whose check is code: a plain union could only say that no alternative fitted, and not why. */
export function checkedBy<Value>(
  editorView: () => z.ZodType,
  check: (value: unknown, parse: PartParser) => Value,
): z.ZodType<Value> {
  const anything = z.unknown();
  editorViews.set(anything, editorView);
  return anything.transform((input, context) => {
    const refuse = (message: string, ...path: Key[]): never => {
      context.issues.push({ code: "custom", input, message, path });
      return z.NEVER;
    };
    const parse = <Part>(schema: z.ZodType<Part>, value: unknown, ...path: Key[]): Part => {
      const result = schema.safeParse(value);
      if (result.success) return result.data;
      for (const issue of result.error.issues) context.addIssue({ ...issue, path: [...path, ...issue.path] });
      return z.NEVER;
    };
    return check(input, Object.assign(parse, { refuse }));
  });
}

/** A map whose keys are users' names, `__proto__` among them. */
export function mapOf<Value>(schemaFor: (key: string) => z.ZodType<Value>): z.ZodType<Record<string, Value>> {
  return checkedBy(
    () => z.record(z.string(), schemaFor("")),
    (value, parse) => {
      if (!isRecord(value)) return parse.refuse(mismatch(value, "a map"));
      const entries = Object.entries(value).filter(([, item]) => item !== null);
      return Object.fromEntries(entries.map(([key, item]) => [key, parse(schemaFor(key), item, key)]));
    },
  );
}

/** A list, or its only item written bare. */
export function oneOrMore<Value>(item: z.ZodType<Value>): z.ZodType<Value[]> {
  const several = list(item);
  return checkedBy(
    () => z.union([item, several]),
    (value, parse) => (Array.isArray(value) ? parse(several, value) : [parse(item, value)]),
  );
}

export const labels = once(() => mapOf(text));

function wholeAmount(shift: number): z.ZodType<number> {
  return scalar(A_QUANTITY, QUANTITY, (value) => {
    const amount = readQuantity(value, shift);
    return amount !== null && amount >= 0 ? Math.ceil(amount) : null;
  });
}

const STANDARD_RESOURCES = ["cpu", "memory", "pods", "ephemeral-storage"];

export function isResourceName(key: string): boolean {
  return STANDARD_RESOURCES.includes(key) || /\/|^hugepages-|^attachable-volumes-/.test(key);
}

/** The API server refuses any other name without a domain, and so a misspelt `memory` cannot pass for none. */
export function describeUnknownResource(key: string): string {
  const meant = { gpu: "nvidia.com/gpu", mem: "memory", ram: "memory" };
  const fix =
    labelValue(meant, key) === undefined
      ? fixForKey(key, STANDARD_RESOURCES)
      : `Did you mean "${labelValue(meant, key)}"?`;
  return `not a standard resource, and an extended one needs a domain (example.com/name). ${fix}`;
}

const amounts = once(() => ({ milli: wholeAmount(3), whole: wholeAmount(0) }));

/** Cpu is read in millicores, and all else in whole units. */
export function resourceAmount(name: string): z.ZodType<number> {
  return name === "cpu" ? amounts().milli : amounts().whole;
}

export const resources = once((): z.ZodType<Resources> =>
  mapOf((key) =>
    key === "" || isResourceName(key) ? resourceAmount(key) : z.never({ error: describeUnknownResource(key) }),
  ),
);

/** Its entries are parsed one by one elsewhere, so that a fault in one does not hide the faults of the others. */
export function parsedApart(editorView: () => z.ZodType): z.ZodType {
  return checkedBy(editorView, (value) => value);
}

export function entries(entry: () => z.ZodType, description: string): z.ZodType {
  const anyList = list(z.unknown());
  const checked = checkedBy(
    () => list(entry()),
    (value, parse) => parse(anyList, value),
  );
  return optional(checked, description);
}
