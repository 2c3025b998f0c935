import { expect, test } from "vitest";
import { fitCpu, pairSamples } from "../../../src/cli/init/cpu-fit.js";

function points(stepSeconds: number, values: number[], firstSecond = 0) {
  const timesMs = Float64Array.from(values, (_, index) => (firstSecond + index * stepSeconds) * 1000);
  return { timesMs, values: Float64Array.from(values) };
}
const pairs = (...values: number[][]) => values.map(([traffic, cpu]) => ({ traffic: traffic!, cpu: cpu! }));

test("fits a line by least squares", () => {
  // Means 2 and 2; Sxy = 1, Sxx = 2, Syy = 2; residuals -0.5, 1, -0.5.
  expect(fitCpu(pairs([1, 1], [2, 3], [3, 2]))).toEqual({
    coresPerUnit: 0.5,
    idleCores: 1,
    explained: 0.25,
    meanErrorCores: 2 / 3,
    meanCores: 2,
    samples: 3,
  });
});

test("finds no fit where either is constant, or cpu falls", () => {
  expect(fitCpu(pairs([0.1, 1], [0.1, 2], [0.1, 4]))).toBeNull();
  expect(fitCpu(pairs([1, 0.1], [2, 0.1], [4, 0.1]))).toBeNull();
  expect(fitCpu(pairs([1, 3], [2, 2], [3, 1]))).toBeNull();
});

test("pairs a coarse sample with the mean of the fine ones in its step, where both have data", () => {
  const [fine, coarse] = [points(60, [1, 3, 5, 7]), points(120, [10, 20, 30])];
  expect(pairSamples(fine, coarse)).toEqual(pairs([2, 10], [6, 20]));
  expect(pairSamples(coarse, fine)).toEqual(pairs([10, 2], [20, 6]));
});

test.each([-5, 5])("pairs samples that are stamped %d s apart", (shiftSeconds) => {
  expect(pairSamples(points(60, [1, 2], shiftSeconds), points(60, [10, 20]))).toEqual(pairs([1, 10], [2, 20]));
});
