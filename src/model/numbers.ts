import type { SignalValue } from "../engine/track.js";
import { formatDuration } from "./duration.js";
import type { Unit } from "./signals.js";

/** `1 pod`, `2 pods`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** At most `decimals` places, without trailing zeros. */
export function rounded(value: number, decimals = 2): string {
  return String(Number(value.toFixed(decimals)));
}

export function percent(fraction: number, decimals = 0): string {
  return `${rounded(fraction * 100, decimals)}%`;
}

const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];

/** `1.5Gi`. */
export function bytes(amount: number): string {
  const power = Math.min(BINARY_SUFFIXES.length - 1, Math.floor(Math.log2(Math.max(1, amount)) / 10));
  return `${rounded(amount / 1024 ** power)}${BINARY_SUFFIXES[power] ?? ""}`;
}

/** A small value keeps two digits, so that only zero reads as zero. */
function short(value: number, decimals: number): string {
  return Math.abs(value) < 10 ** (1 - decimals) ? String(Number(value.toPrecision(2))) : rounded(value, decimals);
}

function formatNumber(value: number, unit: Unit): string {
  switch (unit) {
    case "bytes":
      return bytes(value);
    case "fraction":
      return `${short(value * 100, 1)}%`;
    case "money":
      return value > 0 && value < 0.01 ? short(value, 2) : value.toFixed(2);
    case "dollars":
      return `$${formatNumber(value, "money")}`;
    case "seconds":
      return formatDuration(Number(value < 60 ? short(value, 1) : rounded(value, 0)) * 1000);
    case "hours":
    case "minutes":
      return short(value, value < 100 ? 2 : 1);
    default:
      return short(value, 3);
  }
}

/** A value as people read it: `1.5Gi`, `62.5%`, `4m15s`. Hours, minutes and money are bare, as their names say the unit. */
export function formatValue(value: SignalValue, unit: Unit): string {
  if (typeof value !== "number") return String(value ?? "-");
  return `${value < 0 ? "-" : ""}${formatNumber(Math.abs(value), unit)}`;
}

/** As Go's strconv reads a decimal number: no suffix, no space. NaN for any other text. */
export function plainNumber(written: string | undefined): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(written ?? "") ? Number(written) : NaN;
}
