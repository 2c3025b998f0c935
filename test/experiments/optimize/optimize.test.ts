import { describe, expect, it } from "vitest";
import { parseAxes } from "../../../src/experiments/axis.js";
import { Grid } from "../../../src/experiments/grid.js";
import { chooseStrategy, optimize } from "../../../src/experiments/optimize/optimize.js";

const COST = { direction: "minimize", name: "summary.cost", amountAt: null };

/** `outcome` stands in for a run: it gives a cost and a wait, which may be at most 0. */
async function solve(vary: string[], outcome, { stopAfter = Infinity, ...choices } = {}) {
  const grid = new Grid(parseAxes(vary));
  const question = {
    grid,
    objective: COST,
    costMeasure: COST.name,
    seeds: 1,
    dependsOnSeed: false,
    budget: null,
    ...choices,
  };
  const made = [];
  async function* runSlots(slots) {
    for (const slot of slots) {
      if (made.length >= stopAfter) return;
      made.push(slot);
      const { cost, wait = 0, error = null } = outcome(grid.valuesAt(slot.combination), slot.seedOffset);
      const failures = wait > 0 ? [{ wanted: { kind: "range", min: null, max: 0 }, actual: wait, lapses: [] }] : [];
      yield [slot, { summary: error ? null : { cost }, error, failures, dependsOnSeed: question.dependsOnSeed }];
    }
  }
  const { best, nearestMiss, interrupted } = await optimize(question, chooseStrategy(question), runSlots);
  const valuesOf = (candidate) => candidate && grid.valuesAt(candidate.combination);
  return { best: valuesOf(best), nearestMiss: valuesOf(nearestMiss), interrupted, made };
}

describe("a small grid", () => {
  it("is tried whole, so even a lone pass is found", async () => {
    const { best, made } = await solve(["a=1..25", "b=1..20"], ({ a, b }) => ({
      cost: a + b,
      wait: a === 17 && b === 3 ? 0 : 1,
    }));
    expect(best).toEqual({ a: 17, b: 3 });
    expect(made).toHaveLength(500);
  });

  it("ends at 500 runs, unless the budget says otherwise", () => {
    const triesAll = (size: number, seeds = 1, budget = null) =>
      chooseStrategy({ grid: { size }, seeds, budget }).triesAll;
    expect([triesAll(500), triesAll(501), triesAll(100, 5), triesAll(101, 5)]).toEqual([true, false, true, false]);
    expect([triesAll(900, 1, 900), triesAll(20, 1, 19)]).toEqual([true, false]);
  });

  it("never picks an invalid combination, or one without a value", async () => {
    const { best } = await solve(
      ["a=1..4"],
      ({ a }) => [{ error: "invalid" }, { cost: null }, { cost: 3 }, { cost: 4 }][a - 1],
    );
    expect(best).toEqual({ a: 3 });
  });

  it("names the nearest miss when nothing passes", async () => {
    const outcome = await solve(["a=1..9"], ({ a }) => ({ cost: a, wait: 1 + Math.abs(a - 6) }));
    expect(outcome).toMatchObject({ best: null, nearestMiss: { a: 6 } });
  });

  it("settles a tie on a varied value by cost", async () => {
    const objective = { direction: "maximize", name: "a", amountAt: ([place]) => place };
    const { best } = await solve(["a=1..5", "b=1..3"], ({ a, b }) => ({ cost: Math.abs(b - 2), wait: a - 4 }), {
      objective,
    });
    expect(best).toEqual({ a: 4, b: 2 });
  });
});

describe("seeds", () => {
  const luckyUpTo =
    (lastLuckySeed: number) =>
    ({ a }, seed) => ({ cost: a, wait: a < 4 && seed > lastLuckySeed ? 1 : 0 });

  it("must all pass", async () => {
    expect((await solve(["a=1..6"], luckyUpTo(1), { seeds: 2 })).best).toEqual({ a: 1 });
    expect((await solve(["a=1..6"], luckyUpTo(1), { seeds: 3 })).best).toEqual({ a: 4 });
  });

  it("are fresh for the winner, and a lucky leader gives way to the next", async () => {
    const { best, made } = await solve(["a=1..6"], luckyUpTo(4), { dependsOnSeed: true });
    expect(best).toEqual({ a: 4 });
    expect(made.filter(({ combination }) => combination === 3).map(({ seedOffset }) => seedOffset)).toEqual([
      0, 1, 2, 3, 4, 5,
    ]);
  });

  it("leave no winner when the budget ends before one is confirmed", async () => {
    const { best, nearestMiss, made } = await solve(["a=1..6"], luckyUpTo(0), { dependsOnSeed: true, budget: 12 });
    expect([best, nearestMiss, made.length]).toEqual([null, { a: 2 }, 11]);
  });

  it("need a budget that holds one combination and its confirmation", async () => {
    await expect(solve(["a=5..9"], luckyUpTo(0), { dependsOnSeed: true, budget: 5 })).rejects.toThrow(
      "--budget 6 or more",
    );
    expect((await solve(["a=5..9"], luckyUpTo(0), { dependsOnSeed: true, budget: 6 })).best).not.toBeNull();
  });
});

describe("a search", () => {
  const vary = ["a=1..30", "b=1..30", "c=1..5"];
  const bowl = ({ a, b, c }) => ({ cost: 2 * a + 3 * b + 4 * Math.abs(c - 2), wait: 216 - a * b });

  it.each([1, 7, 40])("keeps to a budget of %d, and repeats no run", async (budget) => {
    const { made } = await solve(vary, bowl, { budget });
    expect(new Set(made.map(({ combination }) => combination)).size).toBe(budget);
    expect(made).toHaveLength(budget);
  });

  it("follows a curved boundary to its cheapest point", async () => {
    // 2a + 3b under ab ≥ 216 is least where 2a = 3b.
    expect((await solve(vary, bowl, { budget: 200 })).best).toEqual({ a: 18, b: 12, c: 2 });
  });

  it("finds a small corner that passes, from the misses around it", async () => {
    const corner = ({ a, b, c }) => ({ cost: c, wait: Math.abs(a - 22) + Math.abs(b - 7) });
    expect((await solve(vary, corner, { budget: 200 })).best).toEqual({ a: 22, b: 7, c: 1 });
  });

  it("closes in on the most that passes", async () => {
    const objective = { direction: "maximize", name: "a", amountAt: ([place]) => place };
    const { best } = await solve(["a=1..2000"], ({ a }) => ({ cost: 0, wait: a - 1234 }), { objective, budget: 100 });
    expect(best).toEqual({ a: 1234 });
  });

  it("gives the best so far when it is interrupted", async () => {
    const { best, interrupted, made } = await solve(vary, bowl, { budget: 200, stopAfter: 30 });
    expect([interrupted, made.length]).toEqual([true, 30]);
    expect(best.a * best.b).toBeGreaterThanOrEqual(216);
  });
});
