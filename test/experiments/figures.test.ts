import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareFigures } from "../../src/experiments/compare.js";
import { fingerprint } from "../../src/experiments/fingerprint.js";
import { frontOf } from "../../src/experiments/front.js";
import { measureOf } from "../../src/experiments/measure.js";
import { difference, estimate } from "../../src/experiments/spread.js";

describe("a figure over seeds", () => {
  it("has the mean and the sample standard deviation", () => {
    expect(estimate([1, 3, 5])).toEqual({ mean: 3, spread: 2 });
    expect(estimate([0.1, 0.1, 0.1])).toEqual({ mean: 0.1, spread: 0 });
  });

  it("has no spread on one seed, and no value if a seed has none", () => {
    expect(estimate([4])).toEqual({ mean: 4, spread: null });
    expect(estimate([4, null])).toBeNull();
  });

  it.each([
    [12, true],
    [12.01, false],
    [8, true],
    [7.99, false],
    [10, false],
  ])("holds the step from 10 ±1 to %d ±2 to be inside the spread: %s", (mean, insideSpread) => {
    expect(difference({ mean: 10, spread: 1 }, { mean, spread: 2 }).insideSpread).toBe(insideSpread);
  });

  it("takes a rounding error for no difference", () => {
    expect(difference({ mean: 0.3, spread: null }, { mean: 0.1 + 0.2, spread: null }).amount).toBe(0);
  });

  it("notices a small change that goes one way on every seed", () => {
    const sides = [
      [10, 20, 30],
      [11, 21, 31],
      [14, 19, 30],
    ].map((costs) => costs.map((cost) => ({ cost })));
    expect(compareFigures(sides, ["summary.cost"])[0].changes).toEqual([
      { amount: 1, insideSpread: true, onEverySeed: true },
      { amount: 1, insideSpread: true, onEverySeed: false },
    ]);
  });
});

describe("the trade-off front", () => {
  it("holds exactly the items that no other dominates", () => {
    const item = fc.record({ cost: fc.nat(6), service: fc.nat(6) });
    const property = fc.property(fc.array(item), (items) => {
      const isBeaten = (a) =>
        items.some((b) => b.cost <= a.cost && b.service <= a.service && b.cost + b.service < a.cost + a.service);
      const front = frontOf(items);
      expect(items.map((each) => front.includes(each))).toEqual(items.map((each) => !isBeaten(each)));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a figure over all ids", () => {
  const summary = {
    nodeGroups: { priced: { cost: 1 }, unpriced: { cost: null } },
    workloads: {},
    runners: {
      a: { runnerHours: 2, waitP95: 40 },
      "b.c": { runnerHours: 3, waitP95: 25 },
      idle: { runnerHours: 0, waitP95: null },
    },
  };

  it.each([
    ["summary.runners.*.runnerHours", 5],
    ["summary.runners.*.waitP95", 40],
    ["summary.runners.b.c.waitP95", 25],
    ["summary.nodeGroups.*.cost", null],
    ["summary.workloads.*.podHours", null],
  ])("%s is %s", (name, value) => {
    expect(measureOf(summary, name)).toBe(value);
  });
});

describe("a fingerprint", () => {
  it("is the same for a copy, and differs with any part", () => {
    const data = { times: Float64Array.of(1, 2), limit: Infinity, names: new Map([["a", "1"]]) };
    const others = [{ times: Float64Array.of(1, 3) }, { limit: null }, { names: new Map([["a", 1]]) }];
    expect(fingerprint(structuredClone(data))).toBe(fingerprint(data));
    for (const other of others) expect(fingerprint({ ...data, ...other })).not.toBe(fingerprint(data));
  });
});
