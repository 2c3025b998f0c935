import type { SignalValue } from "../../engine/track.js";
import { HOUR_MS } from "../../model/duration.js";
import type { Matcher } from "../../model/expectations.js";
import { suggestion } from "../../model/names.js";
import type { SignalDeclaration } from "../../model/signals.js";
import type { Place } from "../../input/place.js";
import { matcher } from "../schema/expectations.js";
import { mismatch, readDurationMs, readQuantity } from "../../input/schema/values.js";
import { toPlain } from "../../input/tree/tree.js";
import { given } from "../../input/build/context.js";

const TIME_UNITS_MS = new Map([
  ["seconds", 1000],
  ["minutes", 60_000],
  ["hours", HOUR_MS],
]);

/** The signal's unit decides whether `5m` is minutes or thousandths. A bare number is already in that unit. */
function readNumber(value: unknown, { unit }: SignalDeclaration): number | null {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value !== "string") return null;
  if (unit === "fraction" && value.endsWith("%")) return readQuantity(value.slice(0, -1), -2);
  const unitMs = TIME_UNITS_MS.get(unit);
  if (unitMs === undefined || /^[\d.]+$/.test(value)) return readQuantity(value);
  const timeMs = readDurationMs(value);
  return timeMs === null ? null : timeMs / unitMs;
}

function numberAt(place: Place, signal: SignalDeclaration): number | null {
  const value = place.tree && toPlain(place.tree);
  const number = readNumber(value, signal);
  const other = TIME_UNITS_MS.has(signal.unit) ? ` of ${signal.unit}, or a duration` : " or a quantity";
  if (place.tree && number === null) place.error(mismatch(value, `a number${other}`));
  return number;
}

function valueAt(place: Place, signal: SignalDeclaration): SignalValue {
  if (!place.tree) return null;
  const value = toPlain(place.tree);
  if (signal.unit !== "boolean" && signal.unit !== "text") return numberAt(place, signal);
  if (signal.unit === "boolean" && typeof value === "boolean") return value;
  if (signal.unit === "text" && typeof value === "string") {
    if (signal.values?.includes(value) === false)
      place.error(`it is never "${value}". ${suggestion(value, signal.values)}`);
    return value;
  }
  place.error(mismatch(value, signal.unit === "text" ? "text or null" : "true or false"));
  return null;
}

function buildRange(place: Place, signal: SignalDeclaration): Matcher {
  if (signal.unit === "text" || signal.unit === "boolean") {
    place.error("this signal is not a number, so it has no min or max. Give a value, oneOf or not.");
    return { kind: "range", min: null, max: null };
  }
  const [min, max] = [numberAt(place.at("min"), signal), numberAt(place.at("max"), signal)];
  if (min !== null && max !== null && min > max) place.error("min is above max, so nothing can pass. Swap them.");
  return { kind: "range", min, max };
}

export function buildMatcher(place: Place, signal: SignalDeclaration): Matcher {
  const { tree } = place;
  if (tree?.kind === "list") place.error("found a list. For any of several values, write { oneOf: [ … ] }.");
  if (tree?.kind !== "map") return { kind: "equals", value: tree?.kind === "list" ? null : valueAt(place, signal) };
  const input = place.parse(matcher());
  if (!input) return { kind: "equals", value: null };
  // `not: null` is a check of its own, though elsewhere null reads as absent.
  const forms = [given(input, "min", "max").length > 0, input.oneOf, tree.entries.has("not")].filter(Boolean);
  if (forms.length !== 1) place.error("needs exactly one of these: min and max (either or both), oneOf, not.");
  if (tree.entries.has("not")) return { kind: "not", matcher: buildMatcher(place.at("not"), signal) };
  if (!input.oneOf) return buildRange(place, signal);
  const items = place.at("oneOf").items();
  return { kind: "oneOf", values: items.map((item) => valueAt(item, signal)) };
}
