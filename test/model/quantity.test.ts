import { expect, test } from "vitest";
import { parseQuantity } from "../../src/model/quantity.js";
import { nearestName, suggestion } from "../../src/model/names.js";

test.each([
  ["500m", 0, 0.5],
  ["1.1", 3, 1100],
  ["1.5Gi", 0, 1.5 * 2 ** 30],
  ["1k", 0, 1000],
  ["2e3", 0, 2000],
  ["1E", 0, 1e18],
  [".5", 0, 0.5],
  ["-2", 0, -2],
  [0.007, 3, 7],
  ["250u", 6, 250],
])("%s shifted by %d is %d", (text, shift, value) => {
  expect(parseQuantity(text, shift)).toBe(value);
});

test.each(["16GB", "1K", "1gi", "", "m", "1 Gi", "1,5", "1e999", "0x10"])("%j is no quantity", (text) => {
  expect(parseQuantity(text)).toBeNull();
});

test("a suggestion is the nearest name, or else a list", () => {
  expect(nearestName("wbe", ["api", "web"])).toBe("web");
  expect(nearestName("db", ["api", "web"])).toBeNull();
  expect(suggestion("web", ["shop/web", "api"])).toBe('Did you mean "shop/web"?');
  expect(suggestion("db", ["api", "web"])).toBe("Choose from api, web.");
});
