import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { parseDuration } from "../../model/duration.js";
import { nearestName } from "../../model/names.js";
import { parseQuantity } from "../../model/quantity.js";

/** Schemas are built on first use, so that a command pays only for those that its input needs. */
export function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

export type Parsed<Schema extends () => z.ZodType> = z.output<ReturnType<Schema>>;

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "a map";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
}

/** Says that a value is not what its place needs. */
export function mismatch(value: unknown, wanted: string): string {
  if (value === undefined) return `missing. Give ${wanted}.`;
  const isVariable = typeof value === "string" && /\$\{|\$\(|\{\{|^\$[A-Z_]+$/.test(value);
  return `found ${shown(value)}, ${isVariable ? "a variable that was not filled in, " : ""}but needs ${wanted}.`;
}

/** A single value. `read` gives null for one that is not `wanted`; `jsonSchema` tells editors the same. */
export function scalar<Value>(
  wanted: string | ((value: unknown) => string),
  jsonSchema: Record<string, unknown>,
  read: (value: unknown) => Value | null,
): z.ZodType<Value> {
  const checked = z.transform((input: unknown, context) => {
    const value = read(input);
    if (value !== null) return value;
    const message = mismatch(input, typeof wanted === "string" ? wanted : wanted(input));
    context.issues.push({ code: "custom", input, message });
    return z.NEVER;
  });
  return z.unknown().meta(jsonSchema).pipe(checked);
}

function readText(value: unknown): string | null {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value) : null;
}

function readNumber(value: unknown): number | null {
  const number = typeof value === "string" && /^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : null;
}

function atLeast(least: number, value: number | null): number | null {
  return value !== null && value >= least ? value : null;
}

export function readQuantity(value: unknown, shift = 0): number | null {
  return typeof value === "string" || typeof value === "number" ? parseQuantity(value, shift) : null;
}

export function readDurationMs(value: unknown): number | null {
  const seconds = atLeast(0, readNumber(value));
  const timeMs = seconds === null ? parseDuration(String(value)) : Math.round(seconds * 1000);
  return timeMs !== null && Number.isFinite(timeMs) && readText(value) !== null ? timeMs : null;
}

const TIMESTAMP = /^(\d{4}-\d\d-(\d\d))(?:[Tt ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?([Zz]|[+-]\d\d:?\d\d)?)?$/;

export function readEpochMs(value: unknown): number | null {
  const [, date, day, time = "00:00", zone = "Z"] = TIMESTAMP.exec(String(value)) ?? [];
  const epochMs = Date.parse(`${date}T${time}${zone.toUpperCase().replace(/(\d\d):?/, "$1:")}`);
  // Date.parse would take 30 February for a day in March.
  return Number.isNaN(epochMs) || new Date(`${date}T00:00Z`).getUTCDate() !== Number(day) ? null : epochMs;
}

const TEXT_OR_NUMBER = { type: ["string", "number"] };
const DURATION = { ...TEXT_OR_NUMBER, pattern: "^([0-9.]+(ns|us|µs|ms|s|m|h|d)?)+$" };
export const QUANTITY = { ...TEXT_OR_NUMBER, pattern: "^[+-]?[0-9.]+([eE][+-]?[0-9]+|[KMGTPE]i|[numkMGTPE])?$" };
export const A_QUANTITY = "a quantity, 0 or more, such as 2, 500m or 16Gi";
export const A_DURATION = "a duration such as 90s, 5m or 1h30m";

export const text = once(() => scalar("text", { type: ["string", "number", "boolean"] }, readText));

export const name = once(() =>
  scalar("a name", TEXT_OR_NUMBER, (value) => {
    const written = readText(value);
    return written?.trim() && !/\$\{|\{\{/.test(written) ? written : null;
  }),
);

export const boolean = once(() =>
  scalar("true or false", { type: "boolean" }, (value) => (typeof value === "boolean" ? value : null)),
);

/** Quotes are refused, as the API server refuses them. */
export function integer(least = -(2 ** 31), most = 2 ** 31 - 1, why = ""): z.ZodType<number> {
  const from = least === -(2 ** 31) ? "" : `, ${least} or more`;
  const wanted = (value: unknown): string => {
    const isTooBig = typeof value === "number" && (value > most || (from === "" && value < least));
    const range = isTooBig || most < 2 ** 31 - 1 ? ` from ${least} to ${most}` : from;
    return `a whole number${range}${typeof value === "string" && /^\d+$/.test(value) ? ", without quotes" : why}`;
  };
  return scalar(wanted, { type: "integer", minimum: least, maximum: most }, (value) =>
    typeof value === "number" && Number.isInteger(value) && value <= most ? atLeast(least, value) : null,
  );
}

export const count = once(() => integer(0));
export const aboveZero = once(() => integer(1, undefined, " (it must be greater than 0)"));

export const amount = once(() =>
  scalar("a number, 0 or more", { type: "number", minimum: 0 }, (value) => atLeast(0, readNumber(value))),
);

export const fraction = once(() =>
  scalar("a fraction from 0 to 1, such as 0.5", { type: "number", minimum: 0, maximum: 1 }, (value) => {
    const number = atLeast(0, readNumber(value));
    return number !== null && number <= 1 ? number : null;
  }),
);

export const quantity = once(() => scalar(A_QUANTITY, QUANTITY, (value) => atLeast(0, readQuantity(value))));

export const signedQuantity = once(() => scalar("a quantity such as -2, 500m or 1Gi", QUANTITY, readQuantity));

/** Durations and periods parse to milliseconds. */
export const duration = once(() => scalar(A_DURATION, DURATION, readDurationMs));

export const period = once(() =>
  scalar("a duration above 0, such as 15s or 1h", DURATION, (value) => atLeast(1, readDurationMs(value))),
);

export const timestamp = once(() =>
  scalar("a time such as 2026-01-05T09:00:00Z", { type: "string", format: "date-time" }, readEpochMs),
);

export function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  const wanted = (value: unknown): string => {
    const nearest = typeof value === "string" ? nearestName(value, words) : null;
    return `one of ${words.filter(Boolean).join(", ")}${nearest === null ? "" : ` (did you mean "${nearest}"?)`}`;
  };
  return scalar(wanted, { enum: words }, (value) => words.find((word) => word === value) ?? null);
}

export const countOrPercent = once(() =>
  scalar<{ count: number } | { percent: number }>(
    "a whole number or a percentage such as 25%",
    { type: ["integer", "string"], pattern: "^[0-9]+%$" },
    (value) => {
      if (typeof value === "string") return /^\d+%$/.test(value) ? { percent: parseInt(value) } : null;
      return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? { count: value } : null;
    },
  ),
);
