import { expect, it } from "vitest";
import { Sketch } from "../../src/experiments/sketch.js";

it("keeps each stretch's extremes, first gap and last value", () => {
  const sketch = new Sketch(10);
  [5, 6, 1, 4, 9, 7, null, null, 3, 2, 8, 8].forEach((value, timeMs) => sketch.add(timeMs, value));
  expect(sketch.finish()).toEqual({ timesMs: [0, 2, 4, 6, 9, 10], values: [5, 1, 9, null, 2, 8], thinnedToMs: 10 });
});
