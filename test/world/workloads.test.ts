import { describe, expect, test } from "vitest";
import { resizeInProportion, rolloutBounds } from "../../src/world/workloads/rolling-update.js";
import { group, node, placed, timesOf, workload } from "../support/cluster.js";
import { play } from "../support/play.js";

const alone = (spec, more = {}) => play({ duration: "3m", workloads: [workload("web", 1, spec)], ...more });
const rollout = { events: [{ at: 10, rollout: { workload: "web" } }] };

describe("a Deployment", () => {
  const rolling = (rollingUpdate) => ({
    replicas: 4,
    startupTime: "20s",
    strategy: { type: "RollingUpdate", rollingUpdate },
  });

  test("rolls out within 25% surge and 25% unavailable by default", async () => {
    // Two new pods at a time: one as surge, one in the place of an old one.
    const run = await alone({ replicas: 4, startupTime: "20s" }, rollout);
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 4],
      [10, 3],
      [50, 4],
    ]);
    expect(run.changes("cluster.cpuRequested")).toEqual([
      [0, 4],
      [10, 5],
      [50, 4],
    ]);
    expect(timesOf(run, "RolloutComplete")).toEqual([50]);
  });

  test("with no unavailability it replaces one pod at a time, each after minReadySeconds", async () => {
    const run = await alone({ ...rolling({ maxSurge: 1, maxUnavailable: 0 }), minReadySeconds: 5 }, rollout);
    expect(Math.min(...run.changes("workloads.web.ready").map(([, ready]) => ready))).toBe(4);
    expect(timesOf(run, "RolloutComplete")).toEqual([10 + 4 * 25]);
  });

  test("under Recreate it waits for the last old pod to go", async () => {
    const run = await alone(
      { replicas: 4, startupTime: "20s", shutdownTime: "15s", strategy: { type: "Recreate" } },
      rollout,
    );
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 4],
      [10, 0],
      [45, 4],
    ]);
  });

  test("a surge that fits nowhere stalls the rollout", async () => {
    const run = await alone(rolling({ maxSurge: 1, maxUnavailable: 0 }), { ...rollout, nodes: [node("a")] });
    expect([run.at("3m", "workloads.web.ready"), run.at("3m", "workloads.web.pending")]).toEqual([4, 1]);
  });

  test.each([
    [{ percent: 25 }, { percent: 25 }, 10, { maxSurge: 3, maxUnavailable: 2 }],
    [{ count: 0 }, { percent: 25 }, 3, { maxSurge: 0, maxUnavailable: 1 }],
  ])("surge %j rounds up and unavailable %j down, of %i", (maxSurge, maxUnavailable, replicas, bounds) => {
    expect(rolloutBounds({ type: "RollingUpdate", maxSurge, maxUnavailable }, replicas)).toEqual(bounds);
  });

  test("a resize in mid-rollout is shared in proportion", () => {
    // From 10 to 15 replicas with a surge of 3: 8 × 18 ÷ 13 and 5 × 18 ÷ 13.
    const sets = [8, 5].map((wanted) => ({ wanted, available: 0 }));
    resizeInProportion(sets, 13, 18);
    expect(sets.map(({ wanted }) => wanted)).toEqual([11, 7]);
  });
});

describe("scale-in", () => {
  const shrinking = async (replicas, placement, more = {}) => {
    const nodes = [node("a"), node("b", { allocatable: { cpu: 1, memory: "1Gi" } })];
    const run = await play({
      duration: "10m",
      clusterAutoscaler: false,
      nodes,
      workloads: [workload("web", 1, { replicas, placement, ...more })],
    });
    return ["nodes.a.pods", "nodes.b.pods", "workloads.web.pending"].map((signal) => run.at("10m", signal));
  };

  test("takes pending pods first", async () =>
    expect(await shrinking({ "0s": 7, "1m": 5 }, { a: 4, b: 1 })).toEqual([4, 1, 0]));

  test("then those on the most crowded node, counted once", async () => {
    expect(await shrinking({ "0s": 3, "1m": 1 }, { a: 2, b: 1 })).toEqual([0, 1, 0]);
  });

  test("but a pod that is not ready before either", async () => {
    const nodes = [node("a", { allocatable: { cpu: 2, memory: "1Gi" } }), node("b")];
    const web = workload("web", 1, {
      replicas: { "0s": 2, "1m": 3, "70s": 2 },
      placement: { a: 2 },
      startupTime: "30s",
    });
    const run = await play({ duration: "2m", clusterAutoscaler: false, nodes, workloads: [web] });
    expect(run.changes("nodes.b.pods")).toEqual([
      [0, 0],
      [60, 1],
      [70, 0],
    ]);
  });
});

describe("a StatefulSet", () => {
  const set = (more) => ({
    kind: "StatefulSet",
    startupTime: "10s",
    shutdownTime: "5s",
    replicas: { "0s": 0, "10s": 3, "1m": 1 },
    ...more,
  });

  test("starts and stops its pods one at a time", async () => {
    expect((await alone(set({}))).changes("workloads.web.ready")).toEqual([
      [0, 0],
      [20, 1],
      [30, 2],
      [40, 3],
      [60, 2],
      [65, 1],
    ]);
  });

  test("or all at once under Parallel", async () => {
    expect((await alone(set({ podManagementPolicy: "Parallel" }))).changes("workloads.web.ready")).toEqual([
      [0, 0],
      [20, 3],
      [60, 1],
    ]);
  });

  test("does not replace a pod that is stuck on a dead node", async () => {
    const run = await play({
      duration: "12m",
      clusterAutoscaler: false,
      nodes: [node("a"), node("b")],
      workloads: [placed("db", 1, { a: 1 }, { kind: "StatefulSet" }), placed("web", 1, { a: 1 })],
      events: [{ at: "1m", nodeFailure: { nodes: ["a"], for: "10m" } }],
    });
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 1],
      [60, 0],
      [360, 1],
    ]);
    expect(run.changes("workloads.db.ready")).toEqual([
      [0, 1],
      [60, 0],
      [660, 1],
    ]);
  });
});

test("a DaemonSet's pod waits for the node to be ready, and is bound before pods that have waited longer", async () => {
  const workloads = [workload("web", 1, { replicas: 4 }), workload("agent", 1, { kind: "DaemonSet" })];
  const run = await play({ duration: "2m", nodeGroups: [group("g", { maxSize: 1 })], workloads });
  expect(run.changes("workloads.agent.replicas")).toEqual([
    [0, 0],
    [100, 1],
  ]);
  expect(["agent", "web"].map((name) => run.at(100, `workloads.${name}.ready`))).toEqual([1, 3]);
});

test.each([
  [
    "Job",
    [
      [0, 1],
      [130, 0],
    ],
  ],
  [
    "Pod",
    [
      [0, 1],
      [30, 0],
    ],
  ],
])("when its node is lost, a %s is ready as %j", async (kind, changes) => {
  const web = placed("web", 1, { a: 1 }, { kind, runTime: kind === "Job" ? "100s" : undefined });
  const run = await play({
    duration: "3m",
    nodes: [node("a"), node("b")],
    workloads: [web],
    events: [{ at: 30, nodeLoss: { nodes: ["a"] } }],
  });
  expect(run.changes("workloads.web.ready")).toEqual(changes);
});

test.each([
  [{ minAvailable: "50%" }, 3],
  [{ maxUnavailable: "50%" }, 4],
  [{ minAvailable: 6 }, 1],
])("of 7 healthy pods, a budget of %j lets %i go at once", async (pdb, evicted) => {
  const web = placed("web", "100m", { "g-1": 7 }, { pdb, startupTime: "1h" });
  const run = await play({
    duration: "11m",
    nodeGroups: [group("g", { size: 1 })],
    nodes: [node("spare")],
    workloads: [web],
  });
  expect(run.summary.evictions).toBe(evicted);
});

test("placement that does not fit is refused with the reason", async () => {
  await expect(play({ duration: "1m", nodes: [node("a")], workloads: [placed("web", 3, { a: 2 })] })).rejects.toThrow(
    /Insufficient cpu/,
  );
});

test("under an HPA a workload starts with at least the pods that it places", async () => {
  const web = workload("web", 1, { placement: { a: 3 }, hpa: { maxReplicas: 5 } });
  const run = await play({
    duration: "10s",
    nodes: [node("a")],
    workloads: [web],
    metrics: [{ workload: "web", name: "cpu", total: "100m" }],
  });
  expect(run.at(0, "workloads.web.ready")).toBe(3);
});
