import { expect, test } from "vitest";
import { resolve } from "../../src/scenario/resolve.js";
import { attempt, scenarioFrom } from "../support/scenario.js";

const job = (id: number, start: string, end: string, label: string) => ({
  id,
  run_id: id,
  status: "completed",
  conclusion: "success",
  labels: [label],
  created_at: `2026-03-17T${start}:00Z`,
  started_at: `2026-03-17T${start}:00Z`,
  completed_at: `2026-03-17T${end}:00Z`,
});

const files = {
  "a.csv": "time,web,api\n2026-03-17T10:00:00Z,1,5\n2026-03-17T11:00:00Z,2,6\n",
  "b.csv": "time,web\n2026-03-17T10:30:00Z,3\n2026-03-17T12:00:00Z,4\n",
  "later.csv": "time,web\n2026-04-01T00:00:00Z,3\n2026-04-01T01:00:00Z,4\n",
  "jobs.json": {
    jobs: [
      job(1, "10:10", "10:20", "self-hosted"),
      job(2, "10:15", "10:16", "macos"),
      job(3, "10:50", "11:30", "linux"),
    ],
  },
};
const A = "{ name: a, value: { file: a.csv, column: web } }";
const minutes = (...values: number[]) => Float64Array.from(values, (value) => value * 60_000);

test("files share a clock that starts at the earliest time and ends at the latest", async () => {
  const scenario = await scenarioFrom(`metrics: [${A}, { name: b, value: { file: b.csv, between: linear } }]`, {
    files,
  });
  expect(scenario).toMatchObject({ startEpochMs: Date.UTC(2026, 2, 17, 10), durationMs: 7_200_000 });
  expect(scenario.metrics[1]).toMatchObject({ value: { source: { timesMs: minutes(30, 120), between: "linear" } } });
});

test("start moves the clock", async () => {
  const scenario = await scenarioFrom(`start: 2026-03-17T11:45:00+01:00\nmetrics: [${A}]`, { files });
  expect(scenario).toMatchObject({
    durationMs: 900_000,
    metrics: [{ value: { source: { timesMs: minutes(-45, 15) } } }],
  });
});

test("a file that misses the others or the run is an error, unless it is aligned", async () => {
  const withLater = (options: string) =>
    attempt(`metrics: [${A}, { name: b, value: { file: later.csv${options} } }]`, { files });
  expect((await withLater("")).errors[1]).toContain(
    "later.csv spans 2026-04-01T00:00:00Z to 2026-04-01T01:00:00Z, but a.csv spans",
  );
  expect((await withLater(", align: start")).scenario!.metrics[1]).toMatchObject({
    value: { source: { timesMs: minutes(0, 60) } },
  });
  for (const duration of ["", "duration: 1h\n"]) {
    const { errors } = await attempt(`${duration}start: 2026-03-18T00:00:00Z\nmetrics: [${A}]`, { files });
    expect(errors).toEqual([expect.stringContaining("but the run spans 2026-03-18T00:00:00Z")]);
  }
});

test("a file that covers only part of the run is a warning", async () => {
  expect((await attempt(`duration: 2h\nmetrics: [${A}]`, { files })).warnings).toEqual([
    expect.stringContaining("its nearest value holds"),
  ]);
});

test("options of a file need no second reading; another file does", async () => {
  const { sources } = await attempt(`metrics: [${A}]`, { files });
  const changed = resolve(sources!, [
    { path: "metrics.a.value.column", value: "api" },
    { path: "metrics.a.value.scale", value: "2" },
  ]);
  expect(changed.scenario.metrics[0]).toMatchObject({ value: { scale: 2, source: { values: Float64Array.of(5, 6) } } });
  expect(() => resolve(sources!, [{ path: "metrics.a.value.file", value: "b.csv" }])).toThrow("has not been read");
});

test("a history keeps the jobs that a pool can run, and lasts until the last of them would end", async () => {
  const { scenario, warnings } = await attempt("runners: [{ name: ci }]\njobs: [{ file: jobs.json }]", { files });
  expect(scenario).toMatchObject({
    durationMs: 80 * 60_000,
    jobs: [{ history: { arrivalsMs: minutes(0, 40), durationsMs: minutes(10, 40) } }],
  });
  expect(warnings).toEqual([expect.stringContaining("dropped 1 of its jobs, which no pool can run (runsOn [macos])")]);
});

test("a history with no usable job is an error that runsOn mends", async () => {
  const withEntry = (more: string) =>
    attempt(`runners: [{ name: ci, scaleSet: {} }]\njobs: [{ file: jobs.json${more} }]`, { files });
  expect((await withEntry("")).errors).toEqual([expect.stringContaining("no pool can run any job")]);
  expect((await withEntry(", runsOn: ci")).scenario!.jobs[0]).toMatchObject({
    history: { arrivalsMs: minutes(0, 5, 40) },
  });
});
