import { describe, expect, it } from "vitest";
import { checkExpectation } from "../../src/analysis/expectations/check.js";
import { describeExpectation } from "../../src/output/expectation-wording.js";

const atLeast = (min) => ({ kind: "range", min, max: null });
const atMost = (max) => ({ kind: "range", min: null, max });
const equals = (value) => ({ kind: "equals", value });
const at = (seconds) => ({ kind: "at", atMs: seconds * 1000 });
const by = (from, to) => ({ kind: "by", fromMs: from * 1000, toMs: to * 1000 });
const during = (from, to) => ({ kind: "throughout", fromMs: from * 1000, toMs: to * 1000 });

/** `signals` gives each signal as `{ seconds: value }`. */
function check(signals, when, wanted, except = null, unit = "count") {
  const tracks = Object.entries(signals).map(([name, points]) => [
    name,
    { timesMs: Object.keys(points).map((seconds) => seconds * 1000), values: Object.values(points) },
  ]);
  const run = { signals: new Map(tracks), summary: { cost: 2.5, workloads: { "a.b": { podHours: null } } } };
  const checks = Object.entries(wanted).map(([signal, matcher]) => ({ signal, wanted: matcher }));
  return checkExpectation({ path: "expect.0", name: null, when, checks, except }, run, () => unit);
}

const passes = (...args) => check(...args).every(({ passed }) => passed);

describe("matchers", () => {
  it.each([
    [5, atLeast(5), true],
    [4.999, atLeast(5), false],
    [5, atMost(5), true],
    [5.001, atMost(5), false],
    [0.1 + 0.2, atMost(0.3), true],
    [0.1 + 0.2, equals(0.3), true],
    [2 ** 36 + 1, equals(2 ** 36), false],
    [null, atMost(5), false],
    [null, atLeast(0), false],
    [null, equals(null), true],
    [0, equals(null), false],
    [false, equals(0), false],
    ["ready", { kind: "oneOf", values: ["ready", "draining"] }, true],
    ["absent", { kind: "oneOf", values: ["ready", "draining"] }, false],
    ["ready", { kind: "not", matcher: equals("ready") }, false],
    [3, { kind: "not", matcher: atLeast(4) }, true],
  ])("%s against %j is %s", (value, matcher, verdict) => {
    expect(passes({ x: { 0: value } }, at(0), { x: matcher })).toBe(verdict);
  });
});

describe("times", () => {
  const dip = { x: { 0: 5, 60: 3, 70: 2, 90: 6 } };

  it.each([
    [at(59.999), true],
    [at(60), false],
    [at(90), true],
    [during(0, 59.999), true],
    [during(0, 60), false],
    [during(89.999, 200), false],
    [during(90, 200), true],
    [by(60, 89.999), false],
    [by(60, 90), true],
    [by(59.999, 70), true],
  ])("%j is %s", (when, verdict) => {
    expect(passes(dip, when, { x: atLeast(5) })).toBe(verdict);
  });

  it("reports where a span first broke, and for how long", () => {
    const [result] = check(dip, during(0, 200), { x: atLeast(5) });
    expect(result).toMatchObject({ actual: 3, atMs: 60_000, lapses: [{ fromMs: 60_000, toMs: 90_000 }] });
    expect(describeExpectation(result)).toBe("x: wanted at least 5 from 0s to 3m20s; got 3 at 1m; missed for 30s");
  });

  it("reports the narrowest margin of a span that held", () => {
    expect(check(dip, during(0, 200), { x: atLeast(1) })).toMatchObject([{ passed: true, actual: 2, atMs: 70_000 }]);
  });

  it("reports how near a deadline came", () => {
    expect(check(dip, by(0, 80), { x: atLeast(6) })).toMatchObject([{ passed: false, actual: 5, atMs: 0 }]);
  });

  it("needs all the signals of `by` at one instant", () => {
    const wanted = { x: equals(1), y: equals(1) };
    expect(check({ x: { 0: 1, 10: 0 }, y: { 0: 0, 10: 1 } }, by(0, 60), wanted)).toMatchObject([
      { passed: false, together: ["y"] },
      { passed: false, together: ["x"] },
    ]);
    expect(passes({ x: { 0: 1, 11: 0 }, y: { 0: 0, 10: 1 } }, by(0, 60), wanted)).toBe(true);
  });

  it("blames only the signal that broke a span", () => {
    const results = check({ ...dip, y: { 0: 1 } }, during(0, 200), { x: atLeast(5), y: equals(1) });
    expect(results.map(({ passed }) => passed)).toEqual([false, true]);
  });
});

describe("except", () => {
  const twoLapses = { x: { 0: 0, 10: 1, 20: 2, 40: 0, 100: 1, 150: 0 } };
  const allowing = (longest, total) => ({ longestMs: longest * 1000, totalMs: total * 1000 });

  it.each([
    [50, Infinity, true],
    [49.999, Infinity, false],
    [Infinity, 80, true],
    [Infinity, 79.999, false],
  ])("lapses of 30s and 50s against longest %s and total %s: %s", (longest, total, verdict) => {
    expect(passes(twoLapses, during(0, 200), { x: equals(0) }, allowing(longest, total))).toBe(verdict);
  });

  it("points at the lapse that was too much", () => {
    expect(check(twoLapses, during(0, 200), { x: equals(0) }, allowing(30, 999))[0].atMs).toBe(100_000);
  });

  it("counts only the part of a lapse that lies in the span", () => {
    expect(passes(twoLapses, during(30, 110), { x: equals(0) }, allowing(10, 20))).toBe(true);
    expect(passes(twoLapses, during(30, 111), { x: equals(0) }, allowing(10, 99))).toBe(false);
  });

  it("joins the lapses of all its signals", () => {
    const signals = { x: { 0: 1, 20: 0 }, y: { 0: 0, 20: 1, 40: 0 } };
    expect(passes(signals, during(0, 99), { x: equals(0), y: equals(0) }, allowing(39, 99))).toBe(false);
    expect(passes(signals, during(0, 99), { x: equals(0), y: equals(0) }, allowing(40, 99))).toBe(true);
  });
});

it("reads summary figures, whose ids may hold dots", () => {
  expect(check({}, at(0), { "summary.cost": atMost(2), "summary.workloads.a.b.podHours": equals(null) })).toMatchObject(
    [
      { passed: false, actual: 2.5, atMs: null },
      { passed: true, actual: null },
    ],
  );
});

it("takes a node that never existed to be absent and empty", () => {
  expect(passes({}, during(0, 60), { "nodes.a-9.status": equals("absent"), "nodes.a-9.pods": equals(0) })).toBe(true);
  expect(passes({}, by(0, 60), { "nodes.a-9.status": equals("ready") })).toBe(false);
});

it("shows more digits where rounding would hide why it failed", () => {
  const [result] = check({}, at(0), { "summary.cost": atMost(2.499) }, null, "money");
  expect(describeExpectation(result)).toBe("summary.cost: wanted at most 2.499; got 2.5");
});
