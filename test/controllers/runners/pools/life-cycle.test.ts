import { describe, expect, test } from "vitest";
import { playPool } from "../../../support/runner-pool.js";

const node = (name, cpu = 1) => ({ name, allocatable: { cpu, memory: "8Gi" } });
const setReplicas = (at, replicas) => ({ at, set: { "runners.ci.replicas": replicas } });
const onNodes = { requests: { cpu: 1 }, placement: { a: 1 } };

describe("a runner", () => {
  const twoJobs = [{ at: 10, count: 2, duration: 100 }];

  test("that is ephemeral exits after one job, and its replacement has to start", async () => {
    const { changes, summary } = await playPool({ startupTime: 20 }, twoJobs);
    expect(changes("online")).toEqual({ 0: 1, 110: 0, 130: 1, 230: 0, 250: 1 });
    expect(changes("queued")).toEqual({ 0: 0, 10: 1, 130: 0 });
    expect(summary).toMatchObject({ jobs: 2, waitMean: 60, waitP50: 0, waitP95: 120, waitMax: 120, peakRunners: 1 });
    expect(summary.runnerHours * 3600).toBeCloseTo(3560);
    expect(summary.idleHours * 3600).toBeCloseTo(3360);
  });

  test("that is persistent takes the next job at once", async () => {
    const { changes } = await playPool({ startupTime: 20, ephemeral: false }, twoJobs);
    expect(changes("busy")).toEqual({ 0: 0, 10: 1, 210: 0 });
  });

  test("gets through jobs of no length within their instant", async () => {
    const { changes, summary } = await playPool({}, [{ at: 10, count: 5, duration: 0 }]);
    expect(changes("queued")).toEqual({ 0: 0 });
    expect(summary).toMatchObject({ jobs: 5, jobsUnfinished: 0, waitMax: 0 });
  });

  test("waits for a node, which the jobs' wait includes", async () => {
    const nodeGroups = [
      { name: "g", maxSize: 3, allocatable: { cpu: 4, memory: "8Gi" }, provisionTime: 60, startupTime: 30 },
    ];
    const pool = { requests: { cpu: 1 }, startupTime: 20 };
    const { summary, decisions } = await playPool(pool, [{ at: 0, duration: 10 }], { nodeGroups }, true);
    // The pod is too new for Cluster Autoscaler's loop at 0s, so the node is asked for at 10s.
    expect(summary.waitMax).toBe(10 + 60 + 30 + 20);
    expect(decisions.find(({ at }) => at === 60).message).toContain("1 job waiting for a node (1m)");
  });
});

describe("scaling in", () => {
  const longJob = [{ at: 0, duration: 150 }];

  test("keeps the newest runner though it is idle, and lets the busy one finish", async () => {
    const { changes, summary } = await playPool({ replicas: { 0: 1, 10: 2, 20: 1 } }, longJob);
    expect(changes("online")).toEqual({ 0: 1, 10: 2, 150: 1 });
    expect(summary).toMatchObject({ jobsLost: 0, jobsUnfinished: 0 });
  });

  test("removes an idle runner at once, and says that the scenario asked for it", async () => {
    const { changes, because } = await playPool({ replicas: 3 }, [], { events: [setReplicas(20, 1)] });
    expect(changes("online")).toEqual({ 0: 3, 20: 1 });
    expect(because("FixedReplicas")).toMatchObject([{ at: 20, action: "scale-down", from: 3, to: 1 }]);
  });

  test("tries a busy persistent runner again each minute, and it may take a job in between", async () => {
    const pool = { ephemeral: false, replicas: { 0: 1, 20: 0 } };
    expect((await playPool(pool, longJob)).changes("online")).toEqual({ 0: 1, 200: 0 });
    const { changes } = await playPool(pool, [...longJob, { at: 199, duration: 10 }]);
    expect(changes("online")).toEqual({ 0: 1, 260: 0 });
  });

  test("never withdraws its request", async () => {
    const pool = { ephemeral: false, startupTime: 5, replicas: { 0: 1, 20: 0, 30: 1 } };
    expect((await playPool(pool, longJob)).changes("online")).toEqual({ 0: 1, 200: 0, 205: 1 });
  });

  test("lets a starting runner register and then removes it, before it can take a job", async () => {
    const { changes } = await playPool({ startupTime: 30, replicas: { 0: 0, 10: 1, 20: 0 } }, longJob);
    expect(changes("online")).toEqual({ 0: 0 });
    expect(changes("queued")).toEqual({ 0: 1 });
  });

  test("keeps pending runners until the running ones are enough", async () => {
    const pool = { requests: { cpu: 1 }, replicas: { 0: 4, 90: 2, 150: 1 } };
    const { decisions } = await playPool(pool, [], { nodes: [node("a")] }, true);
    const pendingAt = (seconds) => decisions.find(({ at }) => at === seconds).details.pool.pending;
    expect([60, 120, 180].map(pendingAt)).toEqual([3, 3, 0]);
  });
});

describe("a job is lost", () => {
  const nodes = [node("a"), node("b")];
  const job = (duration) => [{ at: 0, duration }];
  const failure = (length) => ({ nodes, events: [{ at: 100, nodeFailure: { nodes: ["a"], for: length } }] });

  test("with its node, and the runner is replaced", async () => {
    const events = [{ at: 100, nodeLoss: { nodes: ["a"] } }];
    const { changes, summary, because } = await playPool({ ...onNodes, startupTime: 20 }, job(500), { nodes, events });
    expect(changes("online")).toEqual({ 0: 1, 100: 0, 120: 1 });
    expect(summary).toMatchObject({ jobs: 1, jobsLost: 1, jobsUnfinished: 0 });
    expect(because("JobLost")[0].message).toBe("a job was lost after 1m40s: the pod of runner ci-1 vanished with a");
  });

  test("when a failed node's pods are deleted, even if it would have ended before", async () => {
    const { changes, because } = await playPool(onNodes, job(200), failure(301));
    expect(changes("online")).toEqual({ 0: 1, 100: 0, 400: 1 });
    expect(because("JobLost")).toMatchObject([{ at: 400, details: { cause: "node-failed" } }]);
  });

  test("unless the node recovers first", async () => {
    const { changes, summary } = await playPool(onNodes, job(500), failure(299));
    expect(changes("busy")).toEqual({ 0: 1, 100: 0, 399: 1, 500: 0 });
    expect(summary).toMatchObject({ jobsLost: 0, jobsUnfinished: 0 });
    expect((await playPool(onNodes, job(200), failure(299))).summary).toMatchObject({ jobsLost: 0, jobsUnfinished: 0 });
  });

  test("when its pod is preempted", async () => {
    const workloads = [{ name: "web", requests: { cpu: 1 }, priority: 10, replicas: { 0: 0, 100: 1 } }];
    const { because } = await playPool(onNodes, job(500), { nodes: [node("a")], workloads });
    expect(because("JobLost")).toMatchObject([{ at: 100, details: { cause: "preempted", node: "a" } }]);
  });

  test("when its node is drained", async () => {
    const annotations = { "cluster-autoscaler.kubernetes.io/safe-to-evict": "true" };
    const pool = { replicas: 2, requests: { cpu: 1 }, annotations, placement: { "g-1": 1, "g-2": 1 } };
    const nodeGroups = [{ name: "g", minSize: 1, maxSize: 2, size: 2, allocatable: { cpu: 8, memory: "8Gi" } }];
    const { summary, because } = await playPool(pool, [{ at: 0, count: 2, duration: "2h" }], { nodeGroups });
    expect(because("JobLost")).toMatchObject([{ details: { cause: "evicted" } }]);
    expect(summary).toMatchObject({ jobs: 2, jobsLost: 1, jobsUnfinished: 1 });
  });
});

test("a count beyond the pod limit is refused before any pod is made", async () => {
  await expect(playPool({ replicas: { 0: 1, 10: 2_000_000 } }, [])).rejects.toThrow(/limit/);
});
