import { DAY_MS } from "../../../model/duration.js";

const QUARTER_HOUR_MS = 900_000;
const FIXED = /^(?:UTC|GMT|Z)?(?:([+-])(\d\d?):?(\d\d)?)?$/i;

/** How far a zone's clocks are ahead of UTC at an instant. */
export type Zone = (epochMs: number) => number;

/** An IANA name or a fixed offset such as `+02:00`; null if it is neither. */
export function findZone(name: string): Zone | null {
  const fixedMs = fixedOffsetMs(name);
  if (fixedMs !== null) return () => fixedMs;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  } catch {
    return null;
  }
  const known = new Map<number, number>();
  const lookUp = (epochMs: number, stepMs: number): number => {
    const instant = Math.floor(epochMs / stepMs) * stepMs;
    const offsetMs = known.get(instant) ?? fixedOffsetMs(format.format(instant).replace(/^.* /, "")) ?? 0;
    known.set(instant, offsetMs);
    return offsetMs;
  };
  // Asking is slow, so look closely only on a day when the clocks change.
  return (epochMs) => {
    const atMidnight = lookUp(epochMs, DAY_MS);
    return atMidnight === lookUp(epochMs + DAY_MS, DAY_MS) ? atMidnight : lookUp(epochMs, QUARTER_HOUR_MS);
  };
}

function fixedOffsetMs(name: string): number | null {
  const match = FIXED.exec(name);
  if (!match) return null;
  const [, sign, hours = "0", minutes = "0"] = match;
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The instants at which a zone's clocks show a time: one, or two in the hour that autumn repeats, earlier first. */
export function instantsOf(wallClockMs: number, zone: Zone): number[] {
  const [before, after] = [wallClockMs - zone(wallClockMs - DAY_MS), wallClockMs - zone(wallClockMs + DAY_MS)];
  if (before === after) return [before];
  const real = [before, after].filter((instant) => instant + zone(instant) === wallClockMs);
  // A time that spring skips is read by the clocks as they were.
  return real.length > 0 ? real : [before];
}
