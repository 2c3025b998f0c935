import { describe, expect, test } from "vitest";
import { selectSamples, type SampleOptions } from "../../../src/input/data/samples.js";
import { readSeriesFile } from "../../../src/input/data/series-file.js";
import { fileWith } from "./file-with.js";

async function read(content: string | Uint8Array, options: SampleOptions = {}) {
  const samples = selectSamples(structuredClone(await readSeriesFile(fileWith(content))), options);
  const warnings = samples.warnings.map(({ message }) => message);
  return { dated: samples.dated, timesMs: [...samples.timesMs], values: [...samples.values], warnings };
}

const T0 = Date.UTC(2026, 2, 17, 10);
const MINUTE = 60_000;
const [FIRST, SECOND] = ["2026-03-17 10:00", "2026-03-17 10:05"];
const ROWS = `${FIRST},1\n${SECOND},4.5\n`;
const CLEAN = { dated: true, timesMs: [T0, T0 + 5 * MINUTE], values: [1, 4.5], warnings: [] };
const withValues = (cells: string[], delimiter = ",") =>
  [`time${delimiter}v`, ...cells.map((cell, row) => `${row * 60}${delimiter}"${cell}"`)].join("\n");

test.each<[string, string | Uint8Array, SampleOptions?]>([
  ["no header", ROWS],
  ["Grafana's quoted headings", `"Time","CPU "\r\n${T0},1\r\n${T0 + 5 * MINUTE},4.5`, { column: "CPU" }],
  ["Grafana's layout for Excel", `\uFEFFsep=;\n"Time";"a";"b"\n"${FIRST}";null;1\n"${SECOND}";2;4.5`, { column: "b" }],
  ["Grafana's long layout", `Series;Time;Value\na,b;${FIRST};1\nc;${FIRST};7\na,b;${SECOND};4.5`, { column: "a,b" }],
  [
    "the long layout, summed",
    `pod,app,t,v\na,x,${FIRST},1\nb,y,${FIRST},9\na,x,${SECOND},4\nc,x,${SECOND},0.5`,
    { labels: { app: "x" } },
  ],
  [
    "labels in headings",
    `Time,"{app=""x"",pod=""a""}","{app=""x"",pod=""b""}",{app=y}\n${FIRST},1,,9\n${SECOND},4,0.5,9`,
    { labels: { app: "x" } },
  ],
  [
    "a numeric label",
    `time,code,v\n${FIRST},200,1\n${FIRST},500,9\n${SECOND},200,4.5`,
    { column: "v", labels: { code: "200" } },
  ],
  ["a column of remarks", `time,v,note\n${FIRST},1,ok\n${SECOND},4.5,slow`],
  ["decimal commas", `Zeit;Kerne\n${FIRST};1\n${SECOND};4,5`],
  ["decimal commas and no header", `${FIRST};1,0\n${SECOND};4,5`],
  ["tabs in UTF-16", Buffer.from(`\uFEFFtime\tv\r\n${FIRST}\t1\r\n${SECOND}\t4.5\r\n`, "utf16le")],
  ["Windows-1252", Buffer.from(`time,other,café\n${FIRST},0,1\n${SECOND},0,4.5`, "latin1"), { column: "café" }],
  ["old Mac line ends", `time,v\r${FIRST},1\r${SECOND},4.5\r`],
  ["titles that hold dates", `Usage, by hour\nExported,2026-03-20\n2026-03-20,\n,\ntime,v\n${ROWS}`],
  ["a row of units", `time,v\n,cores\n${ROWS}`],
  ["comments, blank rows and a footer", `# export\ntime,v\n\n${ROWS},\nTotal,5.5\nMade by Grafana\n`],
  ["two files joined", `\uFEFFtime,v\n${SECOND},4.5\n\uFEFFtime,v\n${FIRST},1\n`],
  ["numbers as headings", `Time,200,404\n${FIRST},1,0\n${SECOND},4.5,0`, { column: "200" }],
  ["a column by its number", `${FIRST},0,1\n${SECOND},0,4.5`, { column: "3" }],
  ["an index and a trailing delimiter", `,v,time,\n0,1,${FIRST},\n1,4.5,${SECOND},`],
  ["the date and the time apart", "Date,Time,v\n17/03/2026,10:00,1\n17/03/2026,10:05 AM,4.5"],
  [
    "a second column of dates",
    `seen,sent,v\n2026-01-01 01:00,${FIRST},1\n2026-01-01 01:00,${SECOND},4.5`,
    { timeColumn: "sent" },
  ],
])("reads %s", async (_, content, options) => {
  expect(await read(content, options)).toEqual(CLEAN);
});

describe("times", () => {
  test.each([
    ...["2026-03-17T10:00:00Z", "2026-03-17T11:00:00.0009+01:00", "2026-03-17 04:30:00 -0530", "2026/3/17 10:00"],
    ...["2026-03-17 10:00:00 +0000 UTC", "17.03.2026 10:00", "3/17/26 10:00:00 AM", "17-Mar-26 10:00"],
    ...["Mar 17, 2026 @ 10:00:00.000", "Tue, 17 Mar 2026 10:00:00 GMT", "17/Mar/2026:11:00:00 +0100"],
    ...["20260317T100000Z", "20260317100000", `${T0 / 1000}`, `${T0}`, `${T0}000`, `${T0}000000`, "46098.4166667"],
  ])("%s", async (cell) => {
    expect(await read(`time,v\n"${cell}",1`)).toMatchObject({ dated: true, timesMs: [T0] });
  });

  test.each([
    ["time", "90"],
    ["minutes", "1.5"],
    ["offset_ms", "90000"],
    ["time", "1m30s"],
    ["time", "0:01:30"],
    ["time", "90 s"],
  ])("%s of %s is an offset", async (name, cell) => {
    expect(await read(`${name},v\n0,1\n${cell},2`)).toMatchObject({ dated: false, timesMs: [0, 90_000] });
  });

  test("12 AM is midnight and 12 PM is noon", async () => {
    const { timesMs } = await read("time,v\n3/17/2026 12:00 AM,1\n3/17/2026 12:00 PM,2");
    expect(timesMs).toEqual([T0 - 600 * MINUTE, T0 + 120 * MINUTE]);
  });

  test("one date can settle the order of day and month, and else dateOrder must", async () => {
    expect((await read("t,v\n03/04/2026,1\n13/04/2026,1")).timesMs[0]).toBe(Date.UTC(2026, 3, 3));
    const doubtful = "t,v\n03/04/2026,1\n12/04/2026,1";
    await expect(read(doubtful)).rejects.toThrow(/data:2: .*dateOrder/);
    expect((await read(doubtful, { dateOrder: "dmy" })).timesMs[0]).toBe(Date.UTC(2026, 3, 3));
    expect((await read(doubtful, { dateOrder: "mdy" })).timesMs[0]).toBe(Date.UTC(2026, 2, 4));
  });

  test.each(["Asia/Kolkata", "+05:30"])("the timezone %s applies to dates that state none", async (timezone) => {
    expect(await read("t,v\n2026-03-17 15:30,1\n2026-03-17T10:05Z,4.5", { timezone })).toEqual(CLEAN);
  });

  test("the hour that the clocks repeat keeps both passes, in either order of rows", async () => {
    const rows = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"].map((time, row) => `2026-10-25 ${time},${row}`);
    const timesMs = rows.map((_, row) => Date.UTC(2026, 9, 24, 23, 30 + 30 * row));
    for (const ordered of [rows, rows.toReversed()]) {
      const samples = await read(ordered.join("\n"), { timezone: "Europe/Berlin" });
      expect(samples).toMatchObject({ timesMs, values: [0, 1, 2, 3, 4, 5] });
    }
  });

  test("hourly rows keep both passes too", async () => {
    const rows = ["01", "02", "02", "03"].map((hour) => `2026-10-25 ${hour}:00,1`);
    const { timesMs } = await read(rows.join("\n"), { timezone: "Europe/Berlin" });
    expect(timesMs).toEqual(rows.map((_, row) => Date.UTC(2026, 9, 24, 23 + row)));
  });

  test("the last of a repeated time wins, with a warning", async () => {
    const warnings = [expect.stringContaining("1 of 3 rows repeat a time")];
    expect(await read(`${SECOND},9\n${ROWS}`)).toEqual({ ...CLEAN, warnings });
  });
});

describe("values", () => {
  test.each([
    [
      ["1,234.5", "1e3", "-2"],
      [1234.5, 1000, -2],
    ],
    [
      ["1.234,5", "1 234", "0,125"],
      [1234.5, 1234, 0.125],
    ],
    [
      ["512 KiB", "1.5 GiB", "2 MB", "0"],
      [2 ** 19, 1.5 * 2 ** 30, 2e6, 0],
    ],
    [
      ["950 req/s", "1.5K req/s", "2 Mil"],
      [950, 1500, 2e6],
    ],
    [
      ["250m", "2", "16Mi"],
      [0.25, 2, 2 ** 24],
    ],
    [
      ["500 ms", "2 s", "1.5 min"],
      [0.5, 2, 90],
    ],
    [
      ["5 messages", "7 messages"],
      [5, 7],
    ],
  ])("%j", async (cells, values) => {
    expect(await read(withValues(cells))).toMatchObject({ values, warnings: [] });
  });

  test.each([
    ["1,234", ",", 1234],
    ["1,234", ";", 1.234],
    ["1.234", ";", 1.234],
    ["45%", ",", 45],
  ])("%s between %j is %d, with a warning", async (cell, delimiter, value) => {
    const warnings = [expect.stringContaining("is read as")];
    expect(await read(withValues([cell], delimiter))).toMatchObject({ values: [value], warnings });
  });

  test("decimal settles what the cells do not", async () => {
    await expect(read(withValues(["1,234"], "\t"))).rejects.toThrow("decimal");
    expect(await read(withValues(["1.234"], ";"), { decimal: "," })).toMatchObject({ values: [1234], warnings: [] });
  });

  const GAPPY = "t,v\n0,\n1,5\n2,null\n3,NaN\n4,7\n8,9\n9,9";
  test.each([
    ["hold", [0, 1, 2, 3, 4, 8, 9], [5, 5, 5, 5, 7, 9, 9]],
    ["zero", [0, 1, 2, 3, 4, 5, 7, 8, 9], [0, 5, 0, 0, 7, 0, 0, 9, 9]],
    ["outage", [0, 1, 2, 3, 4, 5, 7, 8, 9], [NaN, 5, NaN, NaN, 7, NaN, NaN, 9, 9]],
  ] as const)("gaps: %s", async (gaps, seconds, values) => {
    expect(await read(GAPPY, { gaps })).toMatchObject({ timesMs: seconds.map((second) => second * 1000), values });
  });

  test("rows are missing only past one and a half steps", async () => {
    expect((await read("t,v\n0,1\n10,1\n20,1\n35,1", { gaps: "zero" })).values).toEqual([1, 1, 1, 1]);
    expect((await read("t,v\n0,1\n10,1\n20,1\n36,1", { gaps: "zero" })).values).toEqual([1, 1, 1, 0, 1]);
  });

  test("countPer counts rows in whole periods, and 0 in empty ones", async () => {
    const log = ["at", ...["00:59.999", "00:10", "01:00", "05:01"].map((time) => `2026-03-17 10:${time}`)].join("\n");
    const timesMs = [0, 1, 2, 4, 5].map((minutes) => T0 + minutes * MINUTE);
    expect(await read(log, { countPerMs: MINUTE })).toMatchObject({ timesMs, values: [2, 1, 0, 0, 1] });
  });
});

test.each<[string, string | RegExp, SampleOptions?]>([
  ["", "the file is empty"],
  ["time,v\n", "no samples"],
  [`time,v\n${FIRST},null`, "no samples"],
  ["<!DOCTYPE html>", "HTML"],
  ["name,cpu,memory\na,4,16\nb,4,16", "not a series"],
  [`time,status\n${FIRST},ok`, /data:2: no column .* "status" holds "ok"/],
  [`time,web,api\n${FIRST},1,2`, 'several series: "web", "api"'],
  [`time,web,api\n${FIRST},1,oops\n${SECOND},1,2`, 'several series: "web", "api"'],
  [`pod,time,v\na,${FIRST},1\nb,${FIRST},2`, 'several series: "a", "b"'],
  [`time,v\n${ROWS}`, 'no column or series "w"', { column: "w" }],
  [`time,v,v\n${FIRST},1,2`, "columns 2 and 3", { column: "v" }],
  [`time,v\n${ROWS}`, "has no labels", { labels: { app: "x" } }],
  [`time,v\n${ROWS}`, '"Mars/Olympus" is not known', { timezone: "Mars/Olympus" }],
  [`time,v\n${ROWS}`, "Remove column", { column: "v", countPerMs: 1000 }],
  [`time,v\n"\n",\n${ROWS}2026-03-17 10:10,#DIV/0!`, 'data:6: "#DIV/0!" in "v" is not a number'],
  [`time,v\nsoon,3\n${ROWS}`, 'data:2: "soon" in "time" is not a time'],
  [`time,v\n2026-02-30 10:00,3\n${ROWS}`, "data:2:"],
  [`time,v\n${ROWS}Total,3\n2026-03-17 10:10,1`, 'data:4: "Total"'],
  [`time,v\n${ROWS},3`, "data:4: this row has no time"],
  [`time,v\n${FIRST},1\n${SECOND},4,5`, "data:3: this row has 3 cells"],
  [`time,v\n${FIRST},1\n${SECOND},"4\n${ROWS}`, "data:3: a quote opens"],
  [withValues(["1.5", "2.5", "2,5"]), /data:4: .*one way/],
  [withValues(["5 req/s", "5 req/m"]), 'is not in "req/s"'],
  ["t,v\n13/04/2026,1\n14/04/2026,1\n04/15/2026,1", 'data:4: "04/15/2026" in "t" is no date when read day first'],
  ["Time,v\n1.77374E+12,1\n1.77374E+12,2", "a spreadsheet has rounded"],
  [`Time,v\n${T0},1\n${T0 / 1000},2`, "not all in one unit"],
])("refuses %j", async (content, message, options) => {
  await expect(read(content, options)).rejects.toThrow(message);
});

test("the same options give the same arrays again", async () => {
  const table = await readSeriesFile(fileWith(ROWS));
  expect(selectSamples(table, { gaps: "zero" })).toBe(selectSamples(table, { gaps: "zero" }));
  expect(selectSamples(table, { timezone: "+01:00" }).timesMs[0]).toBe(T0 - 60 * MINUTE);
});

test("refuses a row of nothing but delimiters before it fills the memory", async () => {
  await expect(read(`t,v\n0,1\n${",".repeat(9 * 2 ** 20)}`)).rejects.toThrow(
    "data:3: this row is larger than the limit",
  );
});

test.each([
  ["23:58,1\n23:59,2\n00:00,3", 4],
  ["00:01,1\n00:00,2\n23:59,3", 4],
  ["11:00 PM,1\n12:00 AM,2", 3],
])("refuses clock times that cross midnight: %j", async (rows, line) => {
  await expect(read(`time,v\n${rows}`)).rejects.toThrow(`data:${line}: the times cross midnight`);
});

test.each(["0:00,1\n13:00,2", "23:00,1\n24:00,2", "10:00,2\n09:00,1"])("reads the clock times %j", async (rows) => {
  expect((await read(`time,v\n${rows}`)).values).toEqual([1, 2]);
});

test("reads a day of clock times for each of several series", async () => {
  const text = "series,time,v\na,00:00,1\na,23:00,2\nb,00:00,3\nb,23:00,4";
  expect((await read(text, { column: "b" })).values).toEqual([3, 4]);
});

test("reads YYYYMMDDHH as hours", async () => {
  expect((await read("time,v\n2026031710,1\n2026031800,2")).timesMs).toEqual([T0, T0 + 14 * 60 * MINUTE]);
});

test("names the encoding where a cell could not be decoded", async () => {
  await expect(read(Buffer.from("time;price\n0;1,50 \x80\n60;2,50 \x80\n", "latin1"))).rejects.toThrow(
    /^(?!.*not UTF-8.*not UTF-8).*not UTF-8/,
  );
});
