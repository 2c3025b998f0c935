export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const UNIT_MS = new Map([
  ["ns", 1e-6],
  ["us", 1e-3],
  ["µs", 1e-3],
  ["ms", 1],
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
  ["d", 86_400_000],
]);
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h|d)/gy;

/** Go's form (`1h30m`) plus `d`, to the nearest millisecond; null for anything else, a bare number included. */
export function parseDuration(text: string): number | null {
  if (text === "0") return 0;
  let totalMs = 0;
  let length = 0;
  for (const [part, amount, unit = ""] of text.matchAll(PART)) {
    totalMs += Number(amount) * (UNIT_MS.get(unit) ?? NaN);
    length += part.length;
  }
  return length > 0 && length === text.length ? Math.round(totalMs) : null;
}

/** The shortest exact spelling, such as `4m15s`, `2h` or `1d3h0.5s`. */
export function formatDuration(durationMs: number): string {
  const wholeMs = Math.round(Math.abs(durationMs));
  const parts: [number, string][] = [
    [Math.floor(wholeMs / 86_400_000), "d"],
    [Math.floor(wholeMs / 3_600_000) % 24, "h"],
    [Math.floor(wholeMs / 60_000) % 60, "m"],
    [(wholeMs % 60_000) / 1000, "s"],
  ];
  const text = parts.map(([amount, unit]) => (amount > 0 ? `${amount}${unit}` : "")).join("");
  return text === "" ? "0s" : `${durationMs < 0 ? "-" : ""}${text}`;
}
