import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { cronSchedule, parseCron } from "../../src/model/cron.js";

function times(text, from, count, timeZone?) {
  const schedule = cronSchedule(text, { timeZone });
  let at = Date.parse(from);
  return Array.from({ length: count }, () => new Date((at = schedule.nextAfter(at))).toISOString().slice(0, 16));
}

// 2026-01-05 is a Monday.
const MONDAY = "2026-01-05T00:00:00Z";

describe("fields", () => {
  test.each([
    ["* * * * *", ["2026-01-05T00:01", "2026-01-05T00:02"]],
    ["50/5 * * * *", ["2026-01-05T00:50", "2026-01-05T00:55", "2026-01-05T01:50"]],
    ["*/90 * * * *", ["2026-01-05T01:00", "2026-01-05T02:00"]],
    ["0 9-17/4,20 ? * ?", ["2026-01-05T09:00", "2026-01-05T13:00", "2026-01-05T17:00", "2026-01-05T20:00"]],
    ["0 0 * Dec fri-SAT", ["2026-12-04T00:00", "2026-12-05T00:00", "2026-12-11T00:00"]],
    ["0 0 29 2 *", ["2028-02-29T00:00", "2032-02-29T00:00"]],
    ["@hourly", ["2026-01-05T01:00"]],
    ["@midnight", ["2026-01-06T00:00"]],
    ["@weekly", ["2026-01-11T00:00"]],
    ["@monthly", ["2026-02-01T00:00"]],
    ["@annually", ["2027-01-01T00:00"]],
    ["@every 1h30m", ["2026-01-05T01:30", "2026-01-05T03:00"]],
    ["CRON_TZ=Asia/Kolkata 0 9 * * *", ["2026-01-05T03:30"]],
  ])("%s", (text, expected) => expect(times(text, MONDAY, expected.length)).toEqual(expected));

  test("a time is next until the millisecond before it", () => {
    const schedule = cronSchedule("0 * * * *");
    expect([3_599_999, 3_600_000, 0].map((at) => schedule.nextAfter(at))).toEqual([3_600_000, 7_200_000, 3_600_000]);
  });

  test("a date that never comes has no next time", () => {
    expect(cronSchedule("0 0 30 2 *").nextAfter(Date.parse(MONDAY))).toBe(Infinity);
  });
});

describe("the two day fields", () => {
  const days = (text) => times(text, MONDAY, 3).map((time) => time.slice(8, 10));
  test("either may match when both are restricted", () => expect(days("0 0 13 * FRI")).toEqual(["09", "13", "16"]));
  test("a star with a step is a restriction", () => expect(days("0 0 */10 * FRI")).toEqual(["09", "11", "16"]));
  test("a full range is a restriction", () => expect(days("0 0 1-31 * FRI")).toEqual(["06", "07", "08"]));
  test("a star in a list is none", () => expect(days("0 0 13,*/1 * FRI")).toEqual(["09", "16", "23"]));
});

describe("daylight saving", () => {
  test("a time that the clocks skip does not fire", () => {
    const expected = ["2026-03-07T07:30", "2026-03-09T06:30"];
    expect(times("30 2 * * *", "2026-03-07T00:00:00Z", 2, "America/New_York")).toEqual(expected);
  });

  test("a time that the clocks repeat fires twice", () => {
    const expected = ["2026-11-01T05:30", "2026-11-01T06:30", "2026-11-02T06:30"];
    expect(times("30 1 * * *", "2026-11-01T00:00:00Z", 3, "America/New_York")).toEqual(expected);
  });

  test("the next time is the first quarter hour at which the zone's clock matches", () => {
    const changes = fc.constantFrom(
      ["Europe/Berlin", "2026-03-29T01:00:00Z"],
      ["Europe/Berlin", "2026-10-25T01:00:00Z"],
      ["America/Santiago", "2026-09-06T04:00:00Z"],
      ["America/Santiago", "2026-04-05T03:00:00Z"],
    );
    const [hours, minutes] = [fc.constantFrom(23, 0, 1, 2, 3), fc.constantFrom(0, 15, 30, 45)];
    const quarters = fc.integer({ min: -12, max: 8 });
    const property = fc.property(changes, hours, minutes, quarters, ([timeZone, change], hour, minute, quarter) => {
      const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
      const shown = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
      const from = Date.parse(change) + quarter * 900_000;
      let expected = from + 900_000;
      while (clock.format(expected) !== shown) expected += 900_000;
      expect(cronSchedule(`${minute} ${hour} * * *`, { timeZone }).nextAfter(from)).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test.each([
  ["", "expected 5 fields (minute, hour, day of month, month, day of week), found 0"],
  ["0 0 0 * * *", "found 6"],
  ["0 24 * * *", "hour 24 is outside 0-23"],
  ["0 0 0 * *", "day of month 0 is outside 1-31"],
  ["0 0 * * 7", "day of week 7 is outside 0-6"],
  ["0 0 * * FRI-MON", "day of week FRI-MON runs backwards"],
  ["0 0 L * *", 'day of month "L" is not a value, a range or a step'],
  ["0 0 * * 5#2", 'day of week "5#2" is not a value'],
  ["*/0 * * * *", "minute */0 has a step of 0"],
  ["@reboot", '"@reboot" is not one of @yearly'],
  ["@every 1d", '"1d" is not a duration'],
  ["TZ=Mars/Olympus 0 0 * * *", '"Mars/Olympus" is not a time zone'],
])("refuses %j", (text, problem) => expect(parseCron(text)).toEqual({ problem: expect.stringContaining(problem) }));

test("descriptors can be refused", () => expect(parseCron("@daily", { descriptors: false })).toHaveProperty("problem"));

describe("the wall clock", () => {
  afterEach(() => vi.useRealTimers());
  test.each(["1999-01-01", "2026-11-01T06:10:00Z", "2090-01-01"])("changes nothing at %s", (now) => {
    vi.useFakeTimers({ now: new Date(now) });
    expect(times("30 1 * * *", "2026-11-01T05:40:00Z", 1, "America/New_York")).toEqual(["2026-11-01T06:30"]);
    expect(vi.getTimerCount()).toBe(0);
  });
});
