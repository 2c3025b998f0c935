import fc from "fast-check";
import { expect, test } from "vitest";
import { Clock, Phase } from "../../src/engine/clock.js";
import { percentile } from "../../src/engine/collections.js";
import { Gauge } from "../../src/engine/gauge.js";
import { hashedUniform, randomKey, randomStream } from "../../src/engine/random.js";
import { formatDuration, parseDuration } from "../../src/model/duration.js";

const SEEDED = { seed: 1 };
const ignore = () => undefined;

test("an instant runs by phase, goes back for earlier phases, and includes the last millisecond", () => {
  const clock = new Clock();
  const log: string[] = [];
  const reconcile = clock.reconciler(Phase.Workloads, () => log.push("workloads"));
  clock.at(5, Phase.ClusterAutoscaler, () => {
    log.push("autoscaler");
    reconcile();
    reconcile();
  });
  clock.at(5, Phase.Scenario, () => log.push("event"));
  clock.at(5, Phase.Hpa, () => log.push("cancelled")).cancel();
  clock.at(6, Phase.Scenario, () => log.push("too late"));
  clock.runUntil(5, () => log.push("settled"));
  expect(log).toEqual(["event", "autoscaler", "workloads", "settled"]);
});

test("timers run by time, then by phase, then in the order in which they were set", () => {
  const timer = fc.record({ atMs: fc.nat(4), phase: fc.constantFrom(Phase.Scenario, Phase.Hpa), kept: fc.boolean() });
  const property = fc.property(fc.array(timer, { maxLength: 40, size: "max" }), (timers) => {
    const clock = new Clock();
    const ran = [];
    timers.forEach(({ atMs, phase, kept }, index) => {
      const set = clock.at(atMs, phase, () => ran.push([clock.nowMs, index]));
      if (!kept) set.cancel();
    });
    clock.runUntil(4, ignore);
    const due = timers.flatMap((each, index) => (each.kept ? { ...each, index } : []));
    due.sort((a, b) => a.atMs - b.atMs || a.phase - b.phase || a.index - b.index);
    expect(ran).toEqual(due.map(({ atMs, index }) => [atMs, index]));
  });
  fc.assert(property, SEEDED);
});

test("a gauge counts only from its start, and only values that end an instant", () => {
  const clock = new Clock();
  const gauge = new Gauge(clock, 1000);
  gauge.set(9);
  clock.at(500, Phase.Scenario, () => gauge.set(2));
  clock.at(2000, Phase.Scenario, () => gauge.set(100));
  clock.at(2000, Phase.Workloads, () => gauge.set(3));
  clock.runUntil(4000, ignore);
  expect([gauge.seconds(), gauge.peak()]).toEqual([2 + 3 * 2, 3]);
});

test("percentiles are nearest-rank", () => {
  const twenty = Array.from({ length: 20 }, (_, index) => index + 1);
  expect([50, 95, 96].map((percent) => percentile(twenty, percent))).toEqual([10, 19, 20]);
  expect(percentile([], 95)).toBeNull();
});

test("streams and hashes are uniform, repeatable, and differ by seed and name", () => {
  const draws = (next) => Array.from({ length: 20_000 }, (_, index) => next(index));
  const hashed = (seed, name) => (index) => hashedUniform(randomKey(seed, name), index);
  for (const source of [randomStream, hashed]) {
    const values = draws(source(1, "a"));
    // Four standard deviations of the mean of 20,000 uniform numbers.
    expect(Math.abs(values.reduce((a, b) => a + b) / values.length - 0.5)).toBeLessThan(0.0082);
    expect(draws(source(1, "a"))).toEqual(values);
    expect([source(2, "a")(0), source(1, "b")(0)]).not.toContain(values[0]);
  }
});

test("a duration reads back as it is written", () => {
  fc.assert(
    fc.property(
      fc.nat({ max: 400 * 86_400_000 }),
      (durationMs) => parseDuration(formatDuration(durationMs)) === durationMs,
    ),
    SEEDED,
  );
  expect(["1h30m", "1.5d", "250ms", "1:30", "5", "-1s", ""].map(parseDuration)).toEqual([
    5_400_000,
    129_600_000,
    250,
    null,
    null,
    null,
    null,
  ]);
});
