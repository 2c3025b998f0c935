import { expect, test } from "vitest";
import { activeOverride, scheduleRejection } from "../../../src/controllers/runners/run/schedule.js";

const at = (text) => Date.parse(`${text}Z`);

function override(start, end, frequency = null, until = null, minReplicas = 5) {
  return { startEpochMs: at(start), endEpochMs: at(end), frequency, untilEpochMs: until && at(until), minReplicas };
}

const once = override("2026-01-05T09:00", "2026-01-05T17:00");
const daily = { ...once, frequency: "Daily" };
const dailyUntil = override("2026-01-05T09:00", "2026-01-05T17:00", "Daily", "2026-01-07T09:00");
const weekly = { ...once, frequency: "Weekly" };
const monthly = override("2026-01-31T22:00", "2026-02-01T02:00", "Monthly");
const leapDay = override("2024-02-29T00:00", "2024-03-01T00:00", "Yearly");

test.each([
  ["is inactive before its start", once, "2026-01-05T08:59:59", false],
  ["includes its start", once, "2026-01-05T09:00", true],
  ["lasts until just before its end", once, "2026-01-05T16:59:59", true],
  ["excludes its end", once, "2026-01-05T17:00", false],
  ["does not repeat by itself", once, "2026-01-06T10:00", false],
  ["ignores untilTime unless it recurs", { ...once, untilEpochMs: 0 }, "2026-01-05T10:00", true],
  ["does not recur backwards", daily, "2026-01-04T10:00", false],
  ["recurs daily", daily, "2026-03-30T09:00", true],
  ["ends each day", daily, "2026-03-30T17:00", false],
  ["runs an occurrence that starts at untilTime to its end", dailyUntil, "2026-01-07T16:59", true],
  ["starts none after untilTime", dailyUntil, "2026-01-08T09:00", false],
  ["recurs weekly", weekly, "2026-01-12T12:00", true],
  ["skips the days between", weekly, "2026-01-11T12:00", false],
  ["recurs monthly, into the next month", monthly, "2026-04-01T01:00", true],
  ["skips a month without the date", monthly, "2026-02-28T23:00", false],
  ["does not spill a missing date into March", monthly, "2026-03-03T23:00", false],
  ["skips a year without the date", leapDay, "2025-03-01T12:00", false],
  ["recurs in the next leap year", leapDay, "2028-02-29T12:00", true],
])("an override %s", (_, entry, now, active) => {
  expect(activeOverride([entry], at(now)) !== null).toBe(active);
});

test("the first active entry wins, even without a minimum", () => {
  const entries = [leapDay, { ...daily, minReplicas: null }, daily];
  expect(activeOverride(entries, at("2026-01-06T10:00"))).toEqual({
    index: 1,
    minReplicas: null,
    untilEpochMs: at("2026-01-06T17:00"),
  });
});

test("a window of 30 days is too long for a monthly rule only when the next month is shorter", () => {
  const entries = [override("2026-01-01T00:00", "2026-01-31T00:00", "Monthly")];
  expect(scheduleRejection(entries, at("2026-01-10T00:00"))).toBeNull();
  expect(scheduleRejection(entries, at("2026-02-10T00:00")).message).toContain(
    '720h0m0s must be equal to sor shorter than the duration implied by freq "Monthly" (672h0m0s)',
  );
});
