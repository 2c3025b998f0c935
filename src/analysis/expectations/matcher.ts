import type { SignalValue } from "../../engine/track.js";
import type { Matcher } from "../../model/expectations.js";

/** Sums of doubles miss the written number by a hair: 0.1 + 0.2 cores must equal 300m. */
const ROUNDING_ERROR = 1e-12;

export function isAtMost(value: number, limit: number): boolean {
  return value <= limit + Math.abs(limit) * ROUNDING_ERROR;
}

function equals(value: SignalValue, wanted: SignalValue): boolean {
  if (typeof value !== "number" || typeof wanted !== "number") return value === wanted;
  return isAtMost(value, wanted) && isAtMost(wanted, value);
}

export function matches(value: SignalValue, wanted: Matcher): boolean {
  switch (wanted.kind) {
    case "equals":
      return equals(value, wanted.value);
    case "range":
      return typeof value === "number" && isAtMost(wanted.min ?? value, value) && isAtMost(value, wanted.max ?? value);
    case "oneOf":
      return wanted.values.some((choice) => equals(value, choice));
    case "not":
      return !matches(value, wanted.matcher);
  }
}

/** How far a value lies outside what is wanted; below 0, how far inside. 0 where there is no such distance. */
export function shortfall(value: SignalValue, wanted: Matcher): number {
  if (typeof value !== "number") return wanted.kind === "range" ? Number.MAX_SAFE_INTEGER : 0;
  if (wanted.kind === "range") return Math.max((wanted.min ?? -Infinity) - value, value - (wanted.max ?? Infinity));
  return wanted.kind === "equals" && typeof wanted.value === "number" ? Math.abs(value - wanted.value) : 0;
}
