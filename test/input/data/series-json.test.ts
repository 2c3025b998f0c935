import { expect, test } from "vitest";
import { selectSamples, type SampleOptions } from "../../../src/input/data/samples.js";
import { readSeriesFile } from "../../../src/input/data/series-file.js";
import { fileWith } from "./file-with.js";

const T0 = Date.UTC(2026, 2, 17, 10) / 1000;
const iso = (second: number) => new Date((T0 + second) * 1000).toISOString();

/** The value at each second after T0. */
async function read(content: string | object, options: SampleOptions = {}) {
  const { timesMs, values } = selectSamples(await readSeriesFile(fileWith(content)), options);
  return Object.fromEntries([...timesMs].map((timeMs, index) => [(timeMs - T0 * 1000) / 1000, values[index]]));
}

function series(metric: object, samples: Record<number, string | number>) {
  return { metric, values: Object.entries(samples).map(([second, value]) => [T0 + Number(second), String(value)]) };
}
const reply = (...result: object[]) => ({ status: "success", data: { resultType: "matrix", result } });
const [WEB, API] = [series({ pod: "web" }, { 0: 1, 60: 2, 120: 3 }), series({ pod: "api" }, { 60: 10 })];

test.each([reply(WEB, API), reply(WEB, API).data, [WEB, API]])("sums a Prometheus reply (%#)", async (content) => {
  expect(await read(content)).toEqual({ 0: 1, 60: 12, 120: 3 });
});

test("chooses Prometheus series by label", async () => {
  expect(await read(reply(WEB, API), { labels: { pod: "api" } })).toEqual({ 60: 10 });
  expect(await read(reply(WEB, API), { column: "api" })).toEqual({ 60: 10 });
});

test("adds up series that are sampled at different moments", async () => {
  const late = series({ pod: "late" }, { 20.474: 10, 80.474: 20 });
  expect(await read(reply(WEB, late))).toEqual({ 0: 1, 20.474: 11, 60: 12, 80.474: 22, 120: 23 });
});

test("joins pages, and counts their overlap once", async () => {
  const pages = [reply(WEB), reply(series({ pod: "web" }, { 120: 3, 180: 4 }))];
  expect(await read(pages.map((page) => JSON.stringify(page)).join("\n"))).toEqual({ 0: 1, 60: 2, 120: 3, 180: 4 });
});

test("takes NaN, infinity and absent samples for gaps", async () => {
  const gappy = reply(series({}, { 0: 1, 60: "NaN", 120: "+Inf", 180: 2, 300: 3 }));
  expect(await read(gappy, { gaps: "zero" })).toEqual({ 0: 1, 60: 0, 120: 0, 180: 2, 240: 0, 300: 3 });
});

const STATISTICS = {
  Label: "CPUUtilization",
  Datapoints: [60, 0].map((second) => ({ Timestamp: iso(second), Maximum: second + 1.125, Sum: 7, Unit: "Percent" })),
};
const METRIC_DATA = {
  MetricDataResults: ["m1", "m2"].map((Id, at) => ({
    Id,
    Label: `L${at}`,
    Timestamps: [iso(60), iso(0)],
    Values: [at, 5],
  })),
};

test("reads both of CloudWatch's replies", async () => {
  expect(await read(STATISTICS, { column: "Maximum" })).toEqual({ 0: 1.125, 60: 61.125 });
  expect(await read(METRIC_DATA, { column: "m2" })).toEqual({ 0: 5, 60: 1 });
  expect(await read(METRIC_DATA, { column: "L0" })).toEqual({ 0: 5, 60: 0 });
});

test.each([[[{ time: iso(0), rps: 3 }]], [[[T0, 3]]]])("reads a plain list (%#)", async (list) => {
  expect(await read(list)).toEqual({ 0: 3 });
});

test.each<[string | object, string, SampleOptions?]>([
  [reply(), "no samples"],
  [`HTTP/1.1 200 OK\n\n${JSON.stringify(reply(WEB))}`, "text before the JSON that starts on line 3"],
  [[[1e300, 1]], "too large to be a time"],
  [{ status: "error", error: "parse error at char 4" }, "parse error at char 4"],
  [{ data: { resultType: "vector", result: [{ metric: {}, value: [T0, "1"] }] } }, "query_range"],
  [reply(WEB, API), 'Its values are "web", "api"', { labels: { pod: "wbe" } }],
  [reply(WEB), 'The labels are "pod"', { labels: { constructor: "x" } }],
  [reply(series({}, { 0: "many" })), '"many" in the series "{}" is not a number'],
  [STATISTICS, 'several series: "Maximum", "Sum"'],
  [METRIC_DATA, 'several series: "L0", "L1"'],
  [{ MetricDataResults: [{ Timestamps: [iso(0)], Values: [] }] }, "1 Timestamps but 0 Values"],
  [`${JSON.stringify(reply(WEB))}\ncurl: (18) transfer closed`, "data:2:"],
])("refuses a reply and names the cause (%#)", async (content, message, options) => {
  await expect(read(content, options)).rejects.toThrow(message);
});

async function warningsOf(content) {
  return selectSamples(await readSeriesFile(fileWith(content))).warnings.map(({ message }) => message);
}

test("passes on what a reply says of its own gaps", async () => {
  const page = (second, StatusCode, more = {}) =>
    JSON.stringify({ MetricDataResults: [{ Id: "m", Timestamps: [iso(second)], Values: [1], StatusCode }], ...more });
  const first = page(60, "PartialData", { NextToken: "x" });
  expect(await warningsOf(first + page(0, "Complete"))).toEqual([]);
  expect(await warningsOf(first)).toEqual([expect.stringContaining("NextToken")]);
  expect(await warningsOf(first + page(0, "PartialData"))).toEqual([expect.stringContaining("PartialData")]);
  const limited = page(0, "Complete", { Messages: [{ Code: "MaxMetricsExceeded", Value: "too many" }] });
  expect(await warningsOf(limited)).toEqual([expect.stringContaining("too many")]);
  expect(await warningsOf({ ...reply(WEB), warnings: ["store down"] })).toEqual([
    expect.stringContaining("store down"),
  ]);
});

test("reads CloudWatch's percentiles", async () => {
  const Datapoints = [0, 60].map((at) => ({ Timestamp: iso(at), ExtendedStatistics: { p50: 1, "p99.9": at } }));
  expect(await read({ Label: "Latency", Datapoints }, { column: "p99.9" })).toEqual({ 0: 0, 60: 60 });
});

test("says what to export in place of a histogram", async () => {
  const native = { metric: {}, histograms: [[T0, { count: "3", sum: "1" }]] };
  const buckets = reply(series({ le: "1" }, { 0: 2 }), series({ le: "+Inf" }, { 0: 3 }));
  for (const content of [reply(native), buckets]) await expect(read(content)).rejects.toThrow("histogram_quantile");
  expect(await read(buckets, { labels: { le: "+Inf" } })).toEqual({ 0: 3 });
});

test("tells a value before its time from one after it", async () => {
  const pairs = [30, 90, 60].map((value, row) => [value, T0 + 60 * row]);
  expect(await read(pairs)).toEqual({ 0: 30, 60: 90, 120: 60 });
  expect(await read([{ target: "backlog", datapoints: pairs }])).toEqual({ 0: 30, 60: 90, 120: 60 });
  const bytes = await read([2e9, 3e9, 2.2e9].map((value, row) => [60 * row, value]));
  expect(Object.values(bytes)).toEqual([2e9, 3e9, 2.2e9]);
  await expect(read([10, 20, 30].map((value, row) => [value, T0 + 60 * row]))).rejects.toThrow("timeColumn");
});
