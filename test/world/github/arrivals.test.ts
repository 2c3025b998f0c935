import { describe, expect, test } from "vitest";
import { expectedJobs } from "../../../src/model/job-counts.js";
import { constantSeries } from "../../../src/model/series.js";
import { arrivalsOf } from "../../../src/world/github/arrivals.js";

const HOUR_MS = 3_600_000;
const route = { repository: null, runsOn: ["self-hosted"] };
const horizon = { seed: 7, durationMs: 100 * HOUR_MS };
const random = { kind: "arrivals", id: "a", scale: 1, route, perHour: constantSeries(200), duration: { fixedMs: 1 } };
const jobsOf = (source, within = horizon) => [...arrivalsOf(source, within)];

describe("random arrivals", () => {
  test("follow a varying rate, and hold it through an outage", () => {
    const timesMs = Float64Array.of(0, 25, 50, 75).map((hours) => hours * HOUR_MS);
    const source = { kind: "points", timesMs, values: Float64Array.of(100, 0, 400, NaN), between: "step" };
    const jobs = jobsOf({ ...random, perHour: { ...constantSeries(0), source } });
    [2500, 0, 10_000, 10_000].forEach((mean, quarter) => {
      const count = jobs.filter(({ atMs }) => Math.floor(atMs / (25 * HOUR_MS)) === quarter).length;
      expect(Math.abs(count - mean)).toBeLessThanOrEqual(4 * Math.sqrt(mean));
    });
  });

  test("grow with scale", () => {
    expect(expectedJobs({ ...random, scale: 0.25 }, horizon, Infinity)).toBeCloseTo(5000);
    expect(Math.abs(jobsOf({ ...random, scale: 0.25 }).length - 5000)).toBeLessThan(4 * Math.sqrt(5000));
  });

  test("have the median and 95th percentile that were asked for", () => {
    const jobs = jobsOf({ ...random, duration: { medianMs: 300_000, p95Ms: 1_200_000 } });
    const shareWithin = (limitMs) => jobs.filter(({ durationMs }) => durationMs <= limitMs).length / jobs.length;
    expect(shareWithin(300_000)).toBeCloseTo(0.5, 1);
    expect(shareWithin(1_200_000)).toBeCloseTo(0.95, 2);
  });

  test("depend on the seed and the id, but not on the durations or the length of the run", () => {
    const times = (source, change) =>
      jobsOf(source, { seed: 7, durationMs: HOUR_MS, ...change })
        .slice(0, 50)
        .map(({ atMs }) => atMs);
    expect(times({ ...random, duration: { medianMs: 1, p95Ms: 9 } }, { durationMs: 2 * HOUR_MS })).toEqual(
      times(random),
    );
    expect(times(random, { seed: 8 })).not.toEqual(times(random));
    expect(times({ ...random, id: "b" })).not.toEqual(times(random));
  });
});

test.each([
  [1, 10],
  [2.5, 25],
  [0.26, 3],
  [0, 0],
])("a burst of 10 at scale %d has %d jobs", (scale, count) => {
  expect(jobsOf({ ...random, kind: "burst", atMs: 0, count: 10, scale })).toHaveLength(count);
});

describe("a history", () => {
  const rows = Array.from({ length: 1002 }, (_, row) => row - 1);
  const history = {
    arrivalsMs: Float64Array.from(rows, (row) => row * 1000),
    durationsMs: Float64Array.from(rows, (row) => (row % 2 ? 10 : 20)),
    routeIndexes: new Uint32Array(rows.length),
    runNumbers: Uint32Array.from(rows, (row) => (row + 2) >> 1),
    routes: [route],
  };
  const replayed = (scale) => jobsOf({ kind: "history", id: "h", scale, history }, { seed: 0, durationMs: 999_000 });

  test.each([1, 3, 0.5, 2.25])("at scale %d has exactly that many times the jobs within the run", (scale) => {
    expect(replayed(scale)).toHaveLength(1000 * scale);
  });

  test("is thinned at random, not by dropping every second job", () => {
    const long = replayed(0.5).filter(({ durationMs }) => durationMs === 20);
    expect(Math.abs(long.length - 250)).toBeLessThan(40);
  });

  test("gives each copy workflow runs of its own", () => {
    expect(new Set(replayed(3).map(({ runNumber }) => runNumber)).size).toBe(1500);
  });
});
