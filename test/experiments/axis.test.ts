import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { amountsOf, parseAxes } from "../../src/experiments/axis.js";
import { Grid } from "../../src/experiments/grid.js";

const valuesOf = (text: string) => parseAxes([`path=${text}`])[0]!.values;

describe("--vary values", () => {
  it.each([
    ["2..5", "2 3 4 5"],
    ["10..45:10", "10 20 30 40"],
    ["7..7", "7"],
    ["-10..10:10", "-10 0 10"],
    ["0.1..0.7:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7"],
    ["0.5..0.8", "0.5 0.6 0.7 0.8"],
    ["1..2:0.25", "1 1.25 1.5 1.75 2"],
    ["0.0001..0.0003", "0.0001 0.0002 0.0003"],
    ["10%..30%:10%", "10% 20% 30%"],
    ["10%..30%:10", "10% 20% 30%"],
    ["30m..90m:30m", "30m 60m 90m"],
    ["0..10m:5m", "0m 5m 10m"],
    ["30s..2m:30s", "30s 1m 1m30s 2m"],
    ["1h..1h30m:15m", "1h 1h15m 1h30m"],
    ["60..3m:1m", "1m 2m 3m"],
    ["500m..2:500m", "500m 1 1500m 2"],
    ["500m..1.5:0.5", "500m 1 1500m"],
    ["512Mi..2Gi:512Mi", "512Mi 1Gi 1536Mi 2Gi"],
    ["0, 5..15:5 ,15,40", "0 5 10 15 40"],
    ["m6i.large,m6i.xlarge", "m6i.large m6i.xlarge"],
    ["../a.csv,../b.csv", "../a.csv ../b.csv"],
    ["it's,isn't", "it's isn't"],
  ])("reads %s", (text, values) => {
    expect(valuesOf(text)).toEqual(values.split(" "));
  });

  it("keeps the commas inside brackets and quotes", () => {
    const values = ["{ cpu: 2, memory: 4Gi }", "[a, b]", '"least-waste,random"', "'1..2'"];
    expect(valuesOf(values.join(","))).toEqual(values);
  });

  it("leaves no floating-point litter, and reaches the upper end", () => {
    const thousandths = fc.integer({ min: 1, max: 5000 });
    const property = fc.property(thousandths, thousandths, fc.integer({ min: 1, max: 40 }), (low, step, steps) => {
      const values = valuesOf(`${low / 1000}..${(low + steps * step) / 1000}:${step / 1000}`);
      expect(values).toHaveLength(steps + 1);
      for (const value of values) expect(value).toMatch(/^\d+(\.\d{1,3})?$/);
    });
    fc.assert(property, { seed: 1 });
  });

  it.each([
    ["path", "write PATH=VALUES"],
    ["=1,2", "write PATH=VALUES"],
    ["path=", "a value is empty"],
    ["path=1,,2", "a value is empty"],
    ["path=1..", "write low..high"],
    ["path=5..1", "lower end first"],
    ["path=5m..30s:30s", "lower end first"],
    ["path=1..5:0", "above 0"],
    ["path=1..5:-1", "above 0"],
    ["path=a..z", "all numbers, durations"],
    ["path=1s..2Gi:1s", "all numbers, durations"],
    ["path=30s..5m", "give a step"],
    ["path=5m..30m:5", "give its step a unit"],
    ["path=0..600:1m", "minutes or thousandths"],
    ["path=0..1000000", "1000001 values, and the limit is 1000000"],
  ])("refuses %s", (flag, message) => {
    expect(() => parseAxes([flag])).toThrow(message);
  });

  it("refuses one path twice", () => {
    expect(() => parseAxes(["a=1", "a=2"])).toThrow("already varied");
  });

  it.each([
    ["500m,1,2", [0.5, 1, 2]],
    ["30s,2m,1m", [30_000, 120_000, 60_000]],
    ["30,1m", [30_000, 60_000]],
    ["5%,25%", [5, 25]],
    ["1,large", null],
  ])("ranks %s", (text, amounts) => {
    expect(amountsOf({ path: "path", values: valuesOf(text) })).toEqual(amounts);
  });
});

describe("a grid", () => {
  const grid = new Grid(parseAxes(["a=1,2", "b=5m,true,{ x: 1 }"]));

  it("moves its last axis fastest, and gives values as data", () => {
    expect(Array.from({ length: grid.size }, (_, combination) => Object.values(grid.valuesAt(combination)))).toEqual([
      [1, "5m"],
      [1, true],
      [1, { x: 1 }],
      [2, "5m"],
      [2, true],
      [2, { x: 1 }],
    ]);
  });

  it("numbers each point once", () => {
    for (let combination = 0; combination < grid.size; combination++) {
      expect(grid.combinationAt(grid.pointAt(combination))).toBe(combination);
    }
  });

  it("keeps what is not YAML as text, and __proto__ as a name", () => {
    expect(JSON.stringify(new Grid(parseAxes(["__proto__=*none", "b={"])).valuesAt(0))).toBe(
      '{"__proto__":"*none","b":"{"}',
    );
  });
});
