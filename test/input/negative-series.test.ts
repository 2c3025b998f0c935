import { expect, it } from "vitest";
import { readSeries } from "../../src/model/series-reader.js";
import { attempt } from "../support/scenario.js";

const files = { "delta.csv": "time,value\n0,-2\n60,3\n" };
const read = (series: string) => attempt(`duration: 1m\nmetrics: [{ name: q, value: ${series} }]`, { files });

it.each([
  ["{ steps: { 0s: 1, 1m: 3 }, scale: -1, offset: 2 }", [1, 0], 0],
  ["{ ramp: { 0s: -2, 1m: 3 }, offset: 5 }", [3, 8], 0],
  ["{ ramp: { 0s: -2, 1m: 3 } }", [0, 3], 1],
  ["{ wave: { min: -1, max: 1, period: 2m } }", [0, 1], 1],
  ["{ steps: { 0s: 1 }, scale: -1 }", [0, 0], 1],
  ["{ file: delta.csv }", [0, 3], 1],
])("%s is held at 0 only after its modifiers", async (series, values, warningCount) => {
  const { scenario, warnings } = await read(series);
  const readers = scenario!.metrics.flatMap((metric) => (metric.kind === "value" ? readSeries(metric.value, 0) : []));
  expect([0, 60_000].map((timeMs) => readers[0]?.valueAt(timeMs))).toEqual(values);
  expect(warnings.filter((warning) => warning.includes("goes below 0"))).toHaveLength(warningCount);
});

it.each(["-1", "{ 0s: -1 }"])("%s, which no modifier can lift, is refused", async (series) => {
  expect((await read(series)).errors).toEqual([expect.stringContaining("0 or more")]);
});
