// Upstream: actions-runner-controller/controllers/actions.summerwind.net/schedule.go
import { DAY_MS } from "../../../model/duration.js";
import type { Rejection } from "../model/metric-settings.js";
import { overlongOverride, type Frequency } from "../model/rejection.js";
import type { ScheduledOverride } from "../model/spec.js";

export interface ActiveOverride {
  index: number;
  minReplicas: number | null;
  untilEpochMs: number;
}

const PERIODS = {
  Daily: { days: 1, months: 0 },
  Weekly: { days: 7, months: 0 },
  Monthly: { days: 0, months: 1 },
  Yearly: { days: 0, months: 12 },
};

/** By the UTC calendar, which the controller's container keeps. A date past its month's end spills into the next. */
function periodsLater(epochMs: number, frequency: Frequency, periods: number): Date {
  const { days, months } = PERIODS[frequency];
  const date = new Date(epochMs);
  date.setUTCMonth(date.getUTCMonth() + months * periods, date.getUTCDate() + days * periods);
  return date;
}

/** The start of the last occurrence at or before `limitEpochMs`. A month or year without the date is skipped. */
function latestStart({ startEpochMs, frequency }: ScheduledOverride, limitEpochMs: number): number | null {
  if (limitEpochMs < startEpochMs) return null;
  if (frequency === null) return startEpochMs;
  const { days, months } = PERIODS[frequency];
  if (days > 0) return limitEpochMs - ((limitEpochMs - startEpochMs) % (days * DAY_MS));
  const [start, limit] = [new Date(startEpochMs), new Date(limitEpochMs)];
  const monthsApart =
    (limit.getUTCFullYear() - start.getUTCFullYear()) * 12 + limit.getUTCMonth() - start.getUTCMonth();
  for (let periods = Math.floor(monthsApart / months); periods > 0; periods--) {
    const date = periodsLater(startEpochMs, frequency, periods);
    if (date.getUTCDate() === start.getUTCDate() && date.getTime() <= limitEpochMs) return date.getTime();
  }
  return startEpochMs;
}

/** The first entry that is active wins, even if it sets no minimum. */
export function activeOverride(overrides: readonly ScheduledOverride[], epochMs: number): ActiveOverride | null {
  for (const [index, override] of overrides.entries()) {
    const lastStartEpochMs = (override.frequency && override.untilEpochMs) ?? Infinity;
    const startEpochMs = latestStart(override, Math.min(epochMs, lastStartEpochMs));
    if (startEpochMs === null) continue;
    const untilEpochMs = startEpochMs + override.endEpochMs - override.startEpochMs;
    if (epochMs < untilEpochMs) return { index, minReplicas: override.minReplicas, untilEpochMs };
  }
  return null;
}

/** A period is measured forward from now, so a 30-day monthly override fails only around February. */
export function scheduleRejection(overrides: readonly ScheduledOverride[], epochMs: number): Rejection | null {
  return overlongOverride(overrides, (frequency) => periodsLater(epochMs, frequency, 1).getTime() - epochMs);
}
