import { expect, test } from "vitest";
import { compileFormula } from "../../../src/controllers/keda/model/formula.js";

const result = (text, values = [7, 2]) => compileFormula(text, ["a", "b"])(values);

test.each([
  ["a / b", 3.5],
  ["a - b - 1", 4],
  ["-2 ** 2", -4],
  ["(-2) ** 2", 4],
  ["2 ^ 3 ^ 2", 512],
  ["int(a) % 4", 3],
  ["1 < b < 5 ? 1 : 0", 1],
  ["1 < a < 5 ? 1 : 0", 0],
  ["a in [7, 8] and not (b > 2) ? 1_000 : .5", 1000],
  ["a < 1 ? 1 : b < 1 ? 2 : 3", 3],
  ["if a > b { a * 2 } else { b }", 14],
  ["if a < b { 1 } else if b == 2 { 2 } else { 3 }", 2],
  ["let x = a + b; let y = x * 2; x + y", 27],
  ["round(-2.5) + ceil(0.1) + floor(1.9) + abs(-1)", 0],
  ["max(a, b, 3) + min([a, b])", 9],
  ["sum([a, b]) + mean([a, b]) + median([a, b, 100])", 20.5],
  ["count([a, b], {# > 2}) + count([a, b], # > 1)", 3],
  ["all([a, b], # > 2) || any([a, b], # > 6) ? 1e3 : 0", 1000],
])("with a = 7 and b = 2, %s is %d", (text, expected) => expect(result(text)).toBe(expected));

test("nil can be tested for and replaced, and has no arithmetic", () => {
  const withNil = ["a ?? b", "a == nil ? 9 : a", "a", "a + 1"].map((text) => result(text, [null, 2]));
  expect(withNil).toEqual([2, 9, null, undefined]);
});

test.each([
  ["a > b", "the result takes a number"],
  ["a % 2", "int(…)"],
  ["a ? 1 : 2", "a condition takes a boolean"],
  ["a ?? 1 + 2", "without brackets"],
  ["sqrt(a)", "not simulated"],
  ["constructor", "unknown name"],
  ["a.constructor('return 1')()", "not simulated"],
  ["(a", "Expected )"],
  ["a b", "not one expression"],
  ["(".repeat(3000), "limit of 2000"],
])("refuses formula %#", (text, cause) => expect(() => result(text)).toThrow(cause));
