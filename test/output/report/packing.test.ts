import fc from "fast-check";
import { expect, it } from "vitest";
import { evenSample, fairShare } from "../../../src/output/report/budget.js";
import { fromGaps, joinMessage, splitMessage, toGaps } from "../../../src/output/report/packing.js";

it("unpacks any message as it was", () => {
  const piece = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("0", "007", " ", "1.05", "$&", "→"));
  const property = fc.property(fc.array(piece), (pieces) => {
    const { template, numbers } = splitMessage(pieces.join(""));
    expect(joinMessage(template, numbers)).toBe(pieces.join(""));
  });
  fc.assert(property, { seed: 1 });
});

it("unpacks times to the millisecond", () => {
  const property = fc.property(fc.array(fc.integer({ min: 0, max: 3650 * 86_400_000 })), (timesMs) => {
    timesMs.sort((a, b) => a - b);
    expect(fromGaps(toGaps(timesMs))).toEqual(timesMs);
  });
  fc.assert(property, { seed: 1 });
});

it("shares room so that the small lose nothing", () => {
  expect(fairShare([100, 2, 50], 152)).toBe(Infinity);
  expect(fairShare([100, 2, 50], 151)).toBe(99);
  expect(fairShare([100, 2, 50], 42)).toBe(20);
});

it("samples evenly", () => {
  expect(evenSample([0, 1, 2, 3, 4, 5, 6, 7, 8], 3)).toEqual([0, 3, 6]);
  expect(evenSample([0, 1, 2], 3)).toEqual([0, 1, 2]);
  expect(evenSample([0, 1, 2], 0)).toEqual([]);
});
