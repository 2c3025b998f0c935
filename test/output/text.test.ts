import { describe, expect, it } from "vitest";
import { csvRow, markdownText, terminalLines, terminalText, xmlText } from "../../src/output/escape.js";
import { detailsJson } from "../../src/output/json/decision.js";
import { drawTable, wrap } from "../../src/output/terminal/columns.js";
import { sparkline } from "../../src/output/terminal/sparkline.js";
import { formatValue } from "../../src/model/numbers.js";

describe("users' text", () => {
  it("cannot steer a terminal or a CI log", () => {
    expect(terminalText("a\u001b[2J\r\n\u009b\u202eé日")).toBe("a\\u001b[2J\\r\\n\\u009b\\u202eé日");
    expect(terminalLines("a::b\n  ::error::x ##[error]")).toBe("a::b\n  :\\u003aerror::x ##\\u005berror]");
    expect(wrap("aaaa ::error::x", 6)).toEqual(["aaaa ::error::x"]);
  });

  it("is never a formula in CSV, while a negative number stays a number", () => {
    expect(csvRow(["=1+1", " @a", "-x", -1, 'a,"b"', null, true, NaN])).toBe(`'=1+1,' @a,'-x,-1,"a,""b""",,true,\n`);
  });

  it("is never markup", () => {
    expect(xmlText(`<a b="&'">\u0000`)).toBe("&lt;a b=&quot;&amp;&#39;&quot;&gt;\\u0000");
    expect(["- a", "-1 (+2%)"].map(markdownText)).toEqual(["\\- a", "-1 (+2%)"]);
    expect(markdownText("<b>[a](b)|`c`*")).toBe("\\<b\\>\\[a\\](b)\\|\\`c\\`\\*");
  });
});

it.each([
  [1.5 * 2 ** 30, "bytes", "1.5Gi"],
  [0.625, "fraction", "62.5%"],
  [0.00001234, "fraction", "0.0012%"],
  [255.4, "seconds", "4m15s"],
  [2.54, "seconds", "2.5s"],
  [0.5, "money", "0.50"],
  [0.004, "money", "0.004"],
  [-0.25, "cores", "-0.25"],
  [0, "hours", "0"],
  [null, "money", "-"],
])("%s in %s reads %s", (value, unit, text) => {
  expect(formatValue(value, unit)).toBe(text);
});

it("aligns by what shows on screen", () => {
  const rows = [
    ["日本", "1"],
    ["\u001b[1mabc\u001b[22m", "100"],
  ];
  expect(drawTable(rows, (column) => column > 0)).toEqual(["日本    1", "\u001b[1mabc\u001b[22m   100"]);
});

it("keeps a one-second spike in a sparkline, and the lowest bar for zero", () => {
  const track = { timesMs: [0, 30_000, 31_000, 75_001], values: [0, 600, 0, 1] };
  expect(sparkline(track, 0, 100_000, 4)).toBe("▁▇▁▂");
});

it("gives the details of a decision in seconds, at any depth", () => {
  const details = { waitMs: 1500, items: [{ untilMs: Infinity, timesMs: [1000], ratio: NaN }], sinceMs: null, vms: 2 };
  expect(detailsJson(details)).toEqual({
    wait: 1.5,
    items: [{ until: null, times: [1], ratio: null }],
    since: null,
    vms: 2,
  });
});
