import { expect, test } from "vitest";
import { BUSY, playPool, QUEUE, webhookTrigger } from "../../support/runner-pool.js";

const EACH_MINUTE = { runnerController: { syncPeriod: "1m" } };
const jobs = (count, fields = {}) => [{ at: 0, count, duration: "2h", ...fields }];

function play(rules, { pool, autoscaler, jobs = [], ...rest }) {
  const spec = { ...pool, autoscaler: { minReplicas: 0, maxReplicas: 50, metrics: [QUEUE], ...autoscaler } };
  return playPool(spec, jobs, { rules, duration: "25m", ...rest });
}

test.each([
  ["no metrics", { autoscaler: { metrics: [] }, jobs: jobs(4) }, { 0: 4 }, { 0: 0 }],
  ["several metrics", { autoscaler: { metrics: [BUSY, QUEUE] }, jobs: jobs(1), duration: 30 }, { 0: 0 }, { 0: 1 }],
  ["labels", { jobs: jobs(3, { runsOn: ["ubuntu-latest"] }) }, { 0: 3 }, { 0: 0 }],
  [
    "a failed job listing",
    { jobs: [...jobs(4), ...jobs(3)], events: [{ at: 0, githubApiFailure: { call: "listJobs" } }] },
    { 0: 2 },
    { 0: 0 },
  ],
  ["paging", { jobs: jobs(35) }, { 0: 30 }, { 0: 35 }],
  [
    "the busy fraction's base",
    // Four busy runners stay on after the count is set to 2.
    {
      pool: { replicas: 4 },
      autoscaler: { minReplicas: 4, metrics: [BUSY] },
      jobs: jobs(4),
      events: [{ at: 30, set: { "runners.ci.replicas": 2 } }],
      duration: 60,
      ...EACH_MINUTE,
    },
    { 0: 4, 30: 2, 60: 6 },
    { 0: 4, 30: 2, 60: 4 },
  ],
  [
    "the clamp, before or after reservations",
    { autoscaler: { minReplicas: 3, scaleUpTriggers: webhookTrigger() }, jobs: jobs(1) },
    { 0: 3, 3: 4, 600: 5, 1200: 6 },
    { 0: 3 },
  ],
  ["the sync period", { jobs: jobs(2, { at: 30 }) }, { 0: 0, 600: 2 }, { 0: 0, 60: 2 }],
  ["the end of the hold", { jobs: jobs(2, { duration: 30 }), ...EACH_MINUTE }, { 0: 2, 660: 0 }, { 0: 2, 600: 0 }],
  [
    "scheduled overrides",
    {
      autoscaler: {
        scheduledOverrides: [{ startTime: "2026-01-05T00:00:00Z", endTime: "2026-01-06T00:00:00Z", minReplicas: 3 }],
      },
    },
    { 0: 0 },
    { 0: 3 },
  ],
])("the rule sets differ in %s", async (_, scenario, classic, current) => {
  expect((await play("classic", scenario)).changes("desired")).toEqual(classic);
  expect((await play("v1.34", scenario)).changes("desired")).toEqual(current);
});

test("the cache answers until it expires, and a hit does not extend it", async () => {
  const runnerController = { syncPeriod: "1m", cacheDuration: "3m" };
  const pool = { autoscaler: { minReplicas: 0, maxReplicas: 5, metrics: [QUEUE] } };
  const { changes, because } = await playPool(pool, jobs(2, { at: 30 }), { rules: "classic", runnerController }, true);
  expect(changes("desired")).toEqual({ 0: 0, 180: 2 });
  expect(because("CachedReplicas").find(({ at }) => at === 120).message).toBe(
    "0 cached until 3m; 2 jobs waiting for a scale-up (up to 1m30s)",
  );
});

test.each([
  [589, 600],
  [590, 590],
])("the cache lasts the sync period less 10s: a pass at %ds sees the jobs by %ds", async (at, seenAt) => {
  const events = [{ at, set: { "runners.ci.autoscaler.maxReplicas": 40 } }];
  expect((await play("classic", { jobs: jobs(2, { at: 30 }), events })).changes("desired")).toEqual({
    0: 0,
    [seenAt]: 2,
  });
});

test("a sync period of 10s or less caches for 10 minutes", async () => {
  const { changes } = await play("classic", { jobs: jobs(2, { at: 30 }), runnerController: { syncPeriod: 10 } });
  expect(changes("desired")).toEqual({ 0: 0, 600: 2 });
});
