import { describe, expect, test } from "vitest";
import { BUSY, playPool, QUEUE } from "../../support/runner-pool.js";

const scaled = (metrics, fields = {}, pool = {}) => ({
  ...pool,
  autoscaler: { minReplicas: 0, maxReplicas: 10, metrics, ...fields },
});
const NO_DELAY = { scaleDownDelaySecondsAfterScaleOut: 0 };
const outage = (call, at, length) => ({ events: [{ at, githubApiFailure: { call, for: length } }] });

describe("the queue metric", () => {
  const burst = [{ at: 30, count: 4, duration: 100 }];

  test("scales out at the next pass, and in when the delay ends", async () => {
    const { changes, decisions } = await playPool(scaled([QUEUE]), burst);
    expect(changes("desired")).toEqual({ 0: 0, 60: 4, 660: 0 });
    expect(decisions.map(({ at, reason, message }) => [at, reason, message])).toEqual([
      [60, "QueuedAndRunningJobs", "4 queued + 0 running jobs"],
      [180, "ScaleDownDelay", "no job counted: wants 0, held by the scale-down delay until 11m"],
      [660, "MinReplicas", "no job counted"],
    ]);
  });

  test("follows the sync period, and warns that a short one flatters the real controller", async () => {
    const { changes, run } = await playPool(scaled([QUEUE], NO_DELAY), burst, { runnerController: { syncPeriod: 20 } });
    expect(changes("desired")).toEqual({ 0: 0, 40: 4, 140: 0 });
    expect(run.warnings).toMatchObject([{ path: "runnerController.syncPeriod" }]);
  });

  test("says once that it is pinned at the maximum, and on every pass only when traced", async () => {
    const pinned = [scaled([QUEUE], { minReplicas: 2, maxReplicas: 2 }), [{ at: 30, count: 4, duration: "2h" }], {}];
    expect((await playPool(...pinned)).decisions).toMatchObject([
      {
        at: 60,
        message:
          "2 queued + 2 running jobs: wants 4, limited by maxReplicas 2; 2 jobs waiting for a free runner (up to 30s)",
      },
    ]);
    expect((await playPool(...pinned, true)).because("MaxReplicas")).toHaveLength(60);
  });

  test("counts only the listed repositories of an organization", async () => {
    const pool = scaled([{ ...QUEUE, repositoryNames: ["app"] }], {}, { organization: "acme" });
    const jobs = ["acme/app", "acme/docs"].map((repository) => ({ at: 0, count: 2, duration: "2h", repository }));
    const { changes, because } = await playPool(pool, jobs);
    expect(changes("desired")).toEqual({ 0: 2 });
    expect(because("JobsNotCounted")).toMatchObject([{ details: { cause: "repository-not-listed", count: 2 } }]);
  });

  test("overlooks a label in another case, which GitHub accepts", async () => {
    const { decisions } = await playPool(scaled([QUEUE], {}, { labels: ["gpu"] }), [
      { at: 30, duration: 5, runsOn: ["GPU"] },
    ]);
    expect(decisions.map(({ message }) => message)).toEqual([
      `the autoscaler overlooks 1 queued job for [GPU] in acme/app: the pool's labels do not include "GPU"`,
      `stuck at 0 with 1 job queued: no job counted; the pool's labels do not include "GPU"`,
    ]);
  });

  test("leaves the count alone while runs cannot be listed", async () => {
    const { changes, because } = await playPool(scaled([QUEUE]), burst, outage("listRuns", 60, 120));
    expect(changes("desired")).toMatchObject({ 0: 0, 180: 4 });
    expect(because("RunnerAutoscalingFailure")).toMatchObject([{ at: 60, action: "fail" }]);
  });

  test("sees no jobs while those cannot be listed", async () => {
    const jobs = [{ at: 0, count: 4, duration: "2h" }];
    const { changes } = await playPool(scaled([QUEUE], NO_DELAY), jobs, outage("listJobs", 60, 121));
    expect(changes("desired")).toEqual({ 0: 4, 60: 0, 240: 4 });
  });
});

describe("the busy metric", () => {
  const flood = [{ at: 30, count: 50, duration: "2h" }];

  test("steps up once a period, because the pass after its own write sees GitHub's cached answer", async () => {
    const { changes, because } = await playPool(scaled([BUSY], { minReplicas: 4 }), flood);
    expect(changes("desired")).toEqual({ 0: 4, 60: 6, 120: 8, 180: 10 });
    expect(because("AboveBusyThreshold")[0].message).toBe("4 of 4 runners busy (100%), at least 80%: 4 × 1.3 → 6");
    expect(because("MaxReplicas")[0].message).toContain("8 × 1.3 → 11: limited by maxReplicas 10");
  });

  test("steps down each second, since every write causes another pass", async () => {
    const { changes, because } = await playPool(scaled([BUSY], { minReplicas: 1 }, { replicas: 10 }), []);
    expect(changes("desired")).toEqual({ 0: 7, 600: 4, 601: 2, 602: 1 });
    expect(because("BelowBusyThreshold")).toHaveLength(4);
  });

  test("holds between the thresholds", async () => {
    const { because } = await playPool(
      scaled([BUSY], {}, { replicas: 4 }),
      [{ at: 0, count: 1, duration: "2h" }],
      {},
      true,
    );
    expect(because("WithinBusyThresholds").at(-1).message).toBe("1 of 2 runners busy (50%), between 30% and 80%");
  });

  test("never leaves zero alone, but does with the queue as its fallback", async () => {
    const alone = await playPool(scaled([BUSY]), flood);
    expect(alone.decisions).toMatchObject([
      { at: 60, reason: "StuckAtZero", details: { uncounted: [{ cause: "no-queue-metric", count: 50 }] } },
    ]);
    expect((await playPool(scaled([BUSY, QUEUE]), flood)).changes("desired")).toMatchObject({ 0: 0, 60: 10 });
  });

  test("works for an enterprise, and fails while runners cannot be listed", async () => {
    const pool = scaled([BUSY], { minReplicas: 1, maxReplicas: 2 }, { enterprise: "megacorp" });
    expect((await playPool(pool, flood, outage("listRunners", 0, 300))).changes("desired")).toEqual({ 0: 1, 300: 2 });
  });

  test("counts a runner that was refused leave as busy until it is gone", async () => {
    const pool = scaled([BUSY], { minReplicas: 1, maxReplicas: 1 }, { ephemeral: false });
    const events = [{ at: 30, set: { "runners.ci.replicas": 0 } }];
    const { decisions } = await playPool(pool, [{ at: 0, duration: 40 }], { events }, true);
    expect(decisions.find(({ at }) => at === 60).details).toMatchObject({
      metrics: [{ busy: 1 }],
      pool: { busy: 0, leaving: 1 },
    });
  });
});

test("a scheduled override raises the minimum each day", async () => {
  const override = { startTime: "2026-01-01T10:00:00+01:00", endTime: "2026-01-01T17:00:00Z", minReplicas: 5 };
  const scheduledOverrides = [{ ...override, recurrenceRule: { frequency: "Daily" } }];
  const { changes, because } = await playPool(scaled([], { minReplicas: 1, scheduledOverrides }), [], {
    duration: "2d",
  });
  expect(changes("desired")).toEqual({ 0: 1, [9 * 3600]: 5, [17 * 3600]: 1, [33 * 3600]: 5, [41 * 3600]: 1 });
  expect(because("ScheduledOverride")[0].message).toBe("the scheduled minimum of 5 (until 17h)");
});

test("a change to the autoscaler causes a pass at once", async () => {
  const events = [{ at: 90, set: { "runners.ci.autoscaler.minReplicas": 3 } }];
  expect((await playPool(scaled([QUEUE]), [], { events })).changes("desired")).toEqual({ 0: 0, 90: 3 });
});
