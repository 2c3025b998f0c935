import { describe, expect, test } from "vitest";
import { playPool } from "../../support/runner-pool.js";

const DAY = 86_400;
const jobFor = (runsOn, fields = {}) => ({ at: 0, duration: 100, repository: "acme/app", runsOn, ...fields });

describe("dispatch", () => {
  test("gives the oldest job first, whichever labels it asks for", async () => {
    const runners = [{ name: "other", repository: "acme/app", labels: ["a"], replicas: 0 }];
    const jobs = [jobFor(["b"]), jobFor(["a"], { at: 1, duration: 50 }), jobFor(["b"], { at: 2 })];
    const { changes } = await playPool({ labels: ["a", "b"] }, jobs, { runners });
    expect(changes("queued")).toEqual({ 0: 0, 1: 1, 2: 2, 100: 1, 150: 0 });
    expect(changes("queued", "other")).toEqual({ 0: 0, 1: 1, 100: 0 });
  });

  test("picks the runner that has been idle longest, and counts a job under the pool that ran it", async () => {
    const runners = [{ name: "other", organization: "acme" }];
    const jobs = [0, 200, 400].map((at) => jobFor(["self-hosted"], { at }));
    const { changes, run } = await playPool({}, jobs, { runners });
    expect(changes("busy", "other")).toEqual({ 0: 0, 200: 1, 300: 0 });
    expect(run.summary.runners).toMatchObject({ ci: { jobs: 2 }, other: { jobs: 1 } });
  });

  test("says once why no pool can run a kind of job", async () => {
    const runners = [{ name: "other", organization: "globex", labels: ["gpu"] }];
    const { because } = await playPool({}, [jobFor(["gpu"], { count: 3 })], { runners });
    expect(because("NoMatchingPool").map(({ message }) => message)).toEqual([
      "no pool can run jobs for [gpu] in acme/app: ci lacks gpu; other serves other repositories",
    ]);
  });
});

describe("time-outs", () => {
  const jobs = [{ at: 10, count: 2, duration: 5 }];

  test("fail a job that has been queued for 24 hours", async () => {
    const { changes, summary, because } = await playPool({ replicas: { 0: 0, [DAY + 10]: 1 } }, jobs, {
      duration: "2d",
    });
    expect(changes("queued")).toEqual({ 0: 0, 10: 2, [DAY + 10]: 0 });
    expect(summary).toMatchObject({ jobs: 2, jobsTimedOut: 2, jobsUnfinished: 0, waitMax: DAY });
    expect(because("JobTimedOut")).toMatchObject([{ message: "2 jobs failed after 1d in the queue" }]);
  });

  test("spare one that starts a second earlier", async () => {
    const { summary } = await playPool({ replicas: { 0: 0, [DAY + 9]: 1 } }, jobs, { duration: "2d" });
    expect(summary).toMatchObject({ jobs: 2, jobsTimedOut: 1 });
  });

  test.each([
    [5 * DAY, 0],
    [5 * DAY + 1, 1],
  ])("end a job of %d seconds after 5 days", async (duration, cutShort) => {
    const { changes, because } = await playPool({}, [{ at: 0, duration }], { duration: "6d" });
    expect(changes("busy")).toEqual({ 0: 1, [5 * DAY]: 0 });
    expect(because("JobRanTooLong")).toHaveLength(cutShort);
  });
});

describe("the summary", () => {
  test("counts a job that still waits with its wait so far", async () => {
    const { summary, because } = await playPool({ replicas: 0 }, [{ at: 600, duration: 5 }]);
    expect(summary).toMatchObject({ jobs: 1, jobsUnfinished: 1, waitMean: 3000, runnerHours: 0 });
    expect(because("FixedReplicas")).toMatchObject([
      { at: 600, action: "hold", details: { pool: { waitingFor: "scale-up" } } },
    ]);
  });

  test("has no wait without jobs", async () => {
    expect((await playPool({}, [])).summary).toMatchObject({ jobs: 0, waitMean: null, waitP50: null, waitMax: null });
  });

  test("leaves out the lead-in", async () => {
    const jobs = [1799, 1800].map((at) => ({ at, duration: 901 }));
    const { summary } = await playPool({ replicas: { 0: 5, 60: 1 } }, jobs, { measureFrom: "30m" });
    expect(summary).toMatchObject({
      jobs: 1,
      jobsUnfinished: 1,
      waitMax: 900,
      runnerHours: 0.5,
      idleHours: 0,
      peakRunners: 1,
    });
  });
});

test.each([
  { at: 0, count: 10_000_001 },
  { perHour: 1e6, scale: 11 },
])("%o passes the limit on jobs", async (source) => {
  await expect(playPool({}, [{ ...source, duration: 1 }])).rejects.toThrow(/limit/);
});
