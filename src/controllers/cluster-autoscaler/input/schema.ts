import * as z from "zod";
import { CLUSTER_FLAGS, EXPANDERS, type Bounds, type ClusterFlags, type FlagValues } from "../model/flags.js";
import { formatDuration } from "../../../model/duration.js";
import { INERT_FLAGS, REMOVED_FLAGS, UNSIMULATED_FLAGS } from "./other-flags.js";
import { checkedBy, object, oneOrMore, optional } from "../../../input/schema/structures.js";
import { amount, count, duration, integer, once, oneOf, period, scalar, text } from "../../../input/schema/values.js";

const TRUTHS = new Map([
  ...["true", "t", "1"].map((word) => [word, true] as const),
  ...["false", "f", "0"].map((word) => [word, false] as const),
]);

export function readBoolean(value: unknown): boolean | null {
  return TRUTHS.get(String(value).toLowerCase()) ?? null;
}

/** On a command line every value is text. */
function unquoted(schema: z.ZodType<number>): z.ZodType<number> {
  return z.preprocess((value) => (typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value), schema);
}

function commaSeparated<Value>(item: z.ZodType<Value>): z.ZodType<Value[]> {
  return checkedBy(
    () => oneOrMore(text()),
    (value, parse) => {
      const parts = [value].flat().flatMap((part) => (typeof part === "string" ? part.split(",") : [part]));
      return parts
        .filter((part) => part !== "")
        .map((part) => parse(item, typeof part === "string" ? part.trim() : part));
    },
  );
}

function expander(): z.ZodType<FlagValues["expanders"][number]> {
  const simulated = oneOf(...EXPANDERS);
  const refusal = `grpc asks a server of your own, and is not simulated. Name the expander that chooses most like it: ${EXPANDERS.join(", ")}.`;
  return checkedBy(
    () => simulated,
    (value, parse) => (value === "grpc" ? parse.refuse(refusal) : parse(simulated, value)),
  );
}

function readBounds(value: unknown): (Bounds & { prefix: string; suffix: string }) | null {
  const [, prefix = "", min, max, suffix = ""] = /^(?:(.+?):)??(\d+):(\d+)(?::(.+))?$/.exec(String(value)) ?? [];
  return Number(min) <= Number(max) ? { prefix, min: Number(min), max: Number(max), suffix } : null;
}

function colonSeparated<Value>(form: string, read: (value: unknown) => Value | null): z.ZodType<Value> {
  return scalar(form.includes("MIN") ? `${form}, with MIN at most MAX` : form, { type: "string" }, read);
}

/** One value of `--nodes`. */
export function readGroupBounds(value: unknown): (Bounds & { group: string }) | null {
  const bounds = readBounds(value);
  return bounds?.suffix && !bounds.prefix ? { min: bounds.min, max: bounds.max, group: bounds.suffix } : null;
}

export const groupBounds = once(() => oneOrMore(colonSeparated("MIN:MAX:NAME", readGroupBounds)));

export const flagKinds = once((): { [Kind in keyof FlagValues]: z.ZodType<FlagValues[Kind]> } => ({
  boolean: scalar("true or false", { type: "boolean" }, readBoolean),
  duration: duration(),
  period: period(),
  count: unquoted(count()),
  integer: unquoted(integer()),
  number: amount(),
  text: text(),
  strings: commaSeparated(text()),
  expanders: commaSeparated(expander()),
  bounds: colonSeparated("MIN:MAX", (value) => {
    const bounds = readBounds(value);
    return bounds && !bounds.prefix && !bounds.suffix ? { min: bounds.min, max: bounds.max } : null;
  }),
  gpuBounds: oneOrMore(
    colonSeparated("TYPE:MIN:MAX", (value) => {
      const bounds = readBounds(value);
      return bounds?.prefix && !bounds.suffix ? { type: bounds.prefix, min: bounds.min, max: bounds.max } : null;
    }),
  ),
  drainBands: commaSeparated(
    colonSeparated("PRIORITY:SECONDS, with commas between several", (value) => {
      const [, priority, seconds] = /^(-?\d+):(\d+)$/.exec(String(value)) ?? [];
      return priority === undefined ? null : { priority: Number(priority), graceMs: Number(seconds) * 1000 };
    }),
  ),
}));

/** A flag's value as a scenario would write it. A list of nothing is empty text. */
function spell(kind: keyof FlagValues, value: FlagValues[keyof FlagValues]): string | number | boolean {
  if (typeof value !== "object")
    return kind === "duration" || kind === "period" ? formatDuration(Number(value)) : value;
  return "min" in value ? `${value.min}:${value.max}` : value.filter((item) => typeof item === "string").join(",");
}

export function flagSpelling(flags: ClusterFlags): [string, string | number | boolean][] {
  const values = new Map(Object.entries(flags));
  return Object.entries(CLUSTER_FLAGS).map(([name, { kind, fallback }]) => [
    name,
    spell(kind, values.get(name) ?? fallback),
  ]);
}

/** For editors. The loader checks only the flags that are given. */
export const flagMap = once(() => {
  const unchecked = (names: Iterable<string>, description: string): [string, z.ZodType][] =>
    [...names].map((name) => [name, optional(z.unknown(), description)]);
  const simulated = Object.entries(CLUSTER_FLAGS).map(([name, flag]): [string, z.ZodType] => [
    name,
    optional(flagKinds()[flag.kind], `As --${name}. Default: ${String(spell(flag.kind, flag.fallback)) || "none"}.`),
  ]);
  return object({
    ...Object.fromEntries(simulated),
    nodes: optional(groupBounds(), "MIN:MAX:NAME gives the size limits of the node group of that name."),
    "ignore-taint": optional(flagKinds().strings, "The old name of startup-taint."),
    ...Object.fromEntries([
      ...unchecked(INERT_FLAGS, "Accepted. It changes no simulated decision."),
      ...unchecked(UNSIMULATED_FLAGS.keys(), "Not simulated, and so accepted only at its default."),
      ...unchecked(REMOVED_FLAGS, "Gone from Cluster Autoscaler 1.34: gives a warning."),
    ]),
  });
});
