import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkCloseness, measureError } from "../../src/analysis/expectations/observed.js";
import { slidingMaximum } from "../../src/analysis/expectations/sliding-maximum.js";

const track = (points) => ({ timesMs: Object.keys(points).map((time) => time * 1000), values: Object.values(points) });
const pairOf = (simulated, observed) => ({
  observation: { path: "observed.0", signal: "x" },
  simulated: track(simulated),
  observed: track(observed),
});
const SCENARIO = { measureFromMs: 0, durationMs: 100_000 };

function closeness(simulated, observed, within) {
  return checkCloseness(pairOf(simulated, observed), { abs: 0, rel: 0, lagMs: 0, ...within }, SCENARIO, "count");
}

describe("error figures", () => {
  it("weighs the mean by time", () => {
    // 4 off for 10 of 100 seconds, and 1 off for 20.
    const figures = measureError(pairOf({ 0: 2, 50: 6 }, { 0: 2, 40: 6, 80: 5 }), SCENARIO);
    expect(figures).toEqual({ meanError: 0.6, maxError: 4, worstAtMs: 40_000 });
  });

  it("leaves out the lead-in and gaps in the data", () => {
    const pair = pairOf({ 0: 90, 20: 2 }, { 0: 1, 60: null, 90: 6 });
    expect(measureError(pair, { ...SCENARIO, measureFromMs: 20_000 })).toMatchObject({ meanError: 1.6, maxError: 4 });
  });

  it("is null over nothing", () => {
    expect(measureError(pairOf({ 0: 1 }, { 0: null }), SCENARIO)).toMatchObject({ meanError: null, maxError: null });
  });
});

describe("within", () => {
  it.each([
    [12, { abs: 2 }, true],
    [12.001, { abs: 2 }, false],
    [8, { abs: 2 }, true],
    [7.999, { abs: 2 }, false],
    [11, { rel: 0.1 }, true],
    [9, { rel: 0.1 }, true],
    [11.001, { rel: 0.1 }, false],
    [12, { abs: 1, rel: 0.2 }, true],
    [12.5, { abs: 1, rel: 0.2 }, false],
    [null, { abs: 99 }, false],
  ])("%s against an observed 10, within %j: %s", (value, within, verdict) => {
    expect(closeness({ 0: 10, 50: value }, { 0: 10 }, within).passed).toBe(verdict);
  });

  it.each([
    [20, 30_000, true],
    [20, 29_999, false],
    [80, 30_000, true],
    [80, 29_999, false],
  ])("a step at %ss against one observed at 50s, with a lag of %s ms: %s", (stepAt, lagMs, verdict) => {
    expect(closeness({ 0: 2, [stepAt]: 8 }, { 0: 2, 50: 8 }, { lagMs }).passed).toBe(verdict);
  });

  it("lets the run pass through values that the samples skipped", () => {
    expect(closeness({ 0: 2, 40: 4, 55: 8 }, { 0: 2, 60: 8 }, { lagMs: 30_000 }).passed).toBe(true);
  });

  it("says when it left the band and what was observed then", () => {
    expect(closeness({ 0: 2, 80: 8 }, { 0: 2, 50: 8 }, { lagMs: 10_000 })).toMatchObject({
      actual: 2,
      wanted: { observed: 8 },
      lapses: [{ fromMs: 60_000, toMs: 80_000 }],
    });
  });

  it("skips a gap, but not on nothing", () => {
    expect(closeness({ 0: 2, 50: 9 }, { 0: 2, 50: null }, {}).passed).toBe(true);
    expect(closeness({ 0: 2 }, { 0: null }, {}).passed).toBe(false);
  });
});

it("finds the same sliding maximum as a plain scan", () => {
  const values = fc.array(fc.constantFrom(0, 1, 2, 3, NaN), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(values, fc.nat(30), (steps, reach) => {
      const times = steps.map((_, index) => index * 10);
      const highestNear = slidingMaximum(times, steps, reach);
      for (let time = 0; time < times.length * 10; time += 5) {
        const near = steps.filter((v, i) => v >= 0 && times[i] <= time + reach && times[i] + 10 > time - reach);
        expect(highestNear(time)).toBe(near.length > 0 ? Math.max(...near) : NaN);
      }
    }),
    { seed: 1 },
  );
});
