import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSeries } from "../../src/model/series-reader.js";
import { constantSeries } from "../../src/model/series.js";

const series = (source, modifiers = {}) => ({ ...constantSeries(0), source, ...modifiers });
const points = (between, pairs, modifiers = {}) =>
  series(
    {
      kind: "points",
      between,
      timesMs: Float64Array.from(pairs, ([seconds]) => seconds * 1000),
      values: Float64Array.from(pairs, ([, value]) => value),
    },
    modifiers,
  );
function bound(of, seed) {
  const reader = readSeries(of, seed);
  return Object.fromEntries(
    ["valueAt", "heldValueAt", "nextChangeAfter"].map((name) => [name, (timeMs) => reader[name](timeMs)]),
  );
}
const valuesAt = (read, ...seconds) => seconds.map((time) => read(time * 1000));

describe("sources", () => {
  test("a step holds from its time on, and the first also before it", () => {
    const { valueAt, nextChangeAfter } = bound(
      points("step", [
        [10, 1],
        [20, 8],
      ]),
      0,
    );
    expect(valuesAt(valueAt, 0, 19.999, 20, 1e6)).toEqual([1, 1, 8, 8]);
    expect(valuesAt(nextChangeAfter, 0, 20)).toEqual([20_000, Infinity]);
  });

  test("a ramp is sampled every 15s and at its own points", () => {
    const { valueAt, nextChangeAfter } = bound(
      points("linear", [
        [10, 0],
        [40, 30],
        [50, 0],
      ]),
      0,
    );
    expect(valuesAt(valueAt, 0, 14.999, 15, 29, 30, 40, 44, 45, 50)).toEqual([0, 0, 5, 5, 20, 30, 30, 15, 0]);
    expect(valuesAt(nextChangeAfter, 0, 30, 40, 45, 50)).toEqual([15_000, 40_000, 45_000, 50_000, Infinity]);
  });

  test("a wave peaks at peakAt and is lowest half a period away", () => {
    const wave = series({ kind: "wave", min: 2, max: 10, periodMs: 240_000, peakAtMs: 60_000 });
    expect(valuesAt(bound(wave, 0).valueAt, 0, 14, 60, 180, 300)).toEqual([6, 6, 10, 2, 10]);
  });
});

describe("modifiers", () => {
  test("scale comes before offset, and no value is below 0", () => {
    const { valueAt } = bound(
      points(
        "step",
        [
          [0, 1],
          [10, 4],
        ],
        { scale: 2, offset: -3 },
      ),
      0,
    );
    expect(valuesAt(valueAt, 0, 10)).toEqual([0, 5]);
  });

  test("rounding comes last, after a use has been scaled", () => {
    const used = series({ kind: "series", series: constantSeries(0.00044) }, { scale: 10 });
    expect(readSeries(used, 0).valueAt(0)).toBe(0.004);
    expect(readSeries(constantSeries(0.0416), 0, { rounded: false }).valueAt(0)).toBe(0.0416);
  });

  test("a huge scale gives a finite value", () => {
    expect(readSeries({ ...constantSeries(1e300), scale: 1e300 }, 0).valueAt(0)).toBe(9e15);
  });

  test("repeat starts the source again, while samples stay on the run's clock", () => {
    const { valueAt, nextChangeAfter } = bound(
      points(
        "linear",
        [
          [0, 0],
          [100, 100],
        ],
        { repeatMs: 40_000 },
      ),
      0,
    );
    expect(valuesAt(valueAt, 39, 40, 44, 45, 60)).toEqual([30, 0, 0, 5, 20]);
    expect(valuesAt(nextChangeAfter, 30, 40)).toEqual([40_000, 45_000]);
  });
});

describe("noise", () => {
  const noisy = (noiseKey) => ({ ...constantSeries(1000), noise: 0.1, noiseKey });
  const draws = (of, seed, count = 20) =>
    Array.from({ length: count }, (_, index) => readSeries(of, seed).valueAt(index * 15_000));

  test("has the stated relative deviation", () => {
    const values = draws(noisy("a"), 1, 10_000);
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    expect(mean / 1000).toBeCloseTo(1, 2);
    expect(Math.sqrt(variance) / 1000).toBeCloseTo(0.1, 2);
  });

  test("depends on the seed and the series, and is shared by every use of one series", () => {
    expect(draws(noisy("a"), 1)).not.toEqual(draws(noisy("a"), 2));
    expect(draws(noisy("a"), 1)).not.toEqual(draws(noisy("b"), 1));
    expect(draws(series({ kind: "series", series: noisy("a") }, { noiseKey: "b" }), 1)).toEqual(draws(noisy("a"), 1));
  });

  test("holds for 15s", () => {
    const { valueAt } = bound(noisy("a"), 1);
    expect(valueAt(14_999)).toBe(valueAt(0));
    expect(valueAt(15_000)).not.toBe(valueAt(0));
  });
});

describe("outages", () => {
  test("the held value is the last one before, noise included", () => {
    const { valueAt, heldValueAt } = bound(
      points(
        "linear",
        [
          [0, 5],
          [40, NaN],
          [60, NaN],
          [90, 7],
        ],
        { noise: 0.2 },
      ),
      0,
    );
    expect(valuesAt(valueAt, 40, 89)).toEqual([NaN, NaN]);
    expect(valuesAt(heldValueAt, 40, 89, 90)).toEqual(valuesAt(valueAt, 39, 39, 90));
  });

  test("one that opens the series takes the first value, and in later cycles the last", () => {
    const { heldValueAt } = bound(
      points(
        "step",
        [
          [0, NaN],
          [10, 3],
          [20, 4],
        ],
        { repeatMs: 30_000 },
      ),
      0,
    );
    expect(valuesAt(heldValueAt, 5, 35)).toEqual([3, 4]);
    expect(readSeries(constantSeries(NaN), 0).heldValueAt(0)).toBe(0);
  });
});

test("no value changes before nextChangeAfter", () => {
  const pair = fc.tuple(fc.integer({ min: -20, max: 120 }), fc.constantFrom(0, 1, 50, 300, NaN));
  const pairs = fc
    .uniqueArray(pair, { minLength: 1, selector: ([seconds]) => seconds })
    .map((list) => list.sort(([a], [b]) => a - b));
  const modifiers = fc.record({ noise: fc.constantFrom(0, 0.2), repeatMs: fc.constantFrom(null, 7000, 50_000) });
  const property = fc.property(
    fc.constantFrom("step", "linear"),
    pairs,
    modifiers,
    modifiers,
    (between, list, inner, outer) => {
      const nested = series({ kind: "series", series: points(between, list, inner) }, outer);
      const reader = readSeries(nested, 3);
      // What it was asked before makes no difference.
      for (const seconds of [0, 15, 31, 45, 100, 60, 2, 75, 119, 30, 14, 90])
        expect(reader.nextChangeAfter(1000 * seconds)).toBe(readSeries(nested, 3).nextChangeAfter(1000 * seconds));
      for (let fromMs = 0; fromMs < 150_000; fromMs = reader.nextChangeAfter(fromMs)) {
        const lastMs = Math.min(reader.nextChangeAfter(fromMs) - 1, 200_000);
        expect(lastMs).toBeGreaterThanOrEqual(fromMs);
        expect([reader.valueAt(lastMs), reader.heldValueAt(lastMs)]).toEqual([
          reader.valueAt(fromMs),
          reader.heldValueAt(fromMs),
        ]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
