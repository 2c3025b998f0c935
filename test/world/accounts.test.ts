import { describe, expect, test } from "vitest";
import { group, node, placed, workload } from "../support/cluster.js";
import { play } from "../support/play.js";

/** A second node is asked for at 610s, registers at 670s, and takes its pod at 700s. */
const growing = (spec, more = {}) =>
  play({
    duration: "1h",
    nodeGroups: [group("g", { minSize: 1, ...spec })],
    workloads: [workload("web", 3, { replicas: { "0s": 1, "600s": 2 }, startupTime: "20s" })],
    ...more,
  });

describe("the summary", () => {
  test("bills from the request, unrounded, and counts the wait", async () => {
    const { summary, slowestStarts } = await growing({ pricePerHour: 0.0416 });
    const nodeHours = (3600 + 2990) / 3600;
    expect(summary.nodeHours).toBeCloseTo(nodeHours, 12);
    expect(summary.cost).toBeCloseTo(0.0416 * nodeHours, 12);
    expect(summary.idleCoreHours).toBeCloseTo((3600 + 4 * 30 + 2900) / 3600, 12);
    expect(summary.pendingPodMinutes).toBeCloseTo(100 / 60, 12);
    expect(summary.nodeGroups.g).toMatchObject({ peakNodes: 2, nodesAdded: 1, nodesRemoved: 0 });
    expect(summary.workloads.web).toMatchObject({
      peakReplicas: 2,
      scaleUps: 1,
      scaleDowns: 0,
      pendingP95: 100,
      podHours: 6500 / 3600,
    });
    expect(slowestStarts.get("workloads.web")).toEqual({
      createdAtMs: 600_000,
      nodeRequestedAtMs: 610_000,
      nodeReadyAtMs: 700_000,
      boundAtMs: 700_000,
      readyAtMs: 720_000,
    });
  });

  test("leaves out the lead-in", async () => {
    const { summary } = await growing({ pricePerHour: 1 }, { measureFrom: "30m" });
    expect(summary).toMatchObject({ cost: 1, nodeHours: 1, pendingPodMinutes: 0 });
    expect(summary.nodeGroups.g.nodesAdded).toBe(0);
    expect(summary.workloads.web).toMatchObject({ scaleUps: 0, pendingP95: null });
  });

  test("follows a price that changes", async () => {
    const run = await play({
      duration: "1h",
      nodeGroups: [group("g", { minSize: 2, pricePerHour: { "0s": 1, "15m": 3 } })],
    });
    expect(run.changes("cluster.costPerHour")).toEqual([
      [0, 2],
      [900, 6],
    ]);
    expect(run.summary.cost).toBe(2 * (0.25 + 3 * 0.75));
  });

  test("has no cost where an autoscaled node has no price, and leaves other unpriced nodes out", async () => {
    const priced = group("priced", { minSize: 1, pricePerHour: 2 });
    const unknown = await play({ duration: "1h", nodeGroups: [priced, group("unpriced", { minSize: 1 })] });
    const partial = await play({ duration: "1h", nodeGroups: [priced], nodes: [node("control")] });
    expect([unknown.summary.cost, unknown.summary.nodeGroups.priced.cost, partial.summary.cost]).toEqual([null, 2, 2]);
  });

  test("has no cost where capacity is unlimited, and no DaemonSet pods", async () => {
    const run = await play({
      duration: "1h",
      workloads: [workload("web", 1), workload("agent", 1, { kind: "DaemonSet" })],
    });
    expect([run.summary.cost, run.at(0, "workloads.web.ready"), run.at(0, "workloads.agent.ready")]).toEqual([
      null,
      1,
      0,
    ]);
  });

  test("counts a pod that is still pending with its wait so far", async () => {
    const { summary } = await growing({ maxSize: 1 });
    expect(summary.workloads.web.pendingP95).toBe(3000);
  });
});

describe("node faults", () => {
  const failing = (events, more = {}) =>
    play({
      duration: "20m",
      clusterAutoscaler: false,
      nodes: [node("a"), node("b")],
      workloads: [placed("web", 1, { a: 1 }, more)],
      events,
    });

  test.each([
    [
      299,
      [
        [0, 1],
        [60, 0],
        [359, 1],
      ],
      0,
    ],
    [
      301,
      [
        [0, 1],
        [60, 0],
        [360, 1],
      ],
      1,
    ],
  ])("a failure of %i s leaves the pod ready as %j", async (seconds, changes, moved) => {
    const run = await failing([{ at: 60, nodeFailure: { nodes: ["a"], for: seconds } }]);
    expect(run.changes("workloads.web.ready")).toEqual(changes);
    expect(run.at("20m", "nodes.b.pods")).toBe(moved);
  });

  test("a pod's own toleration replaces the 300 s", async () => {
    const tolerations = [
      { key: "node.kubernetes.io/unreachable", operator: "Exists", effect: "NoExecute", tolerationSeconds: 20 },
    ];
    const run = await failing([{ at: 60, nodeFailure: { nodes: ["a"] } }], { tolerations });
    expect(run.changes("nodes.b.pods")).toEqual([
      [0, 0],
      [80, 1],
    ]);
  });

  test("a repeated event with a count fails other nodes, and overlapping failures end with the last", async () => {
    const run = await play({
      duration: "5m",
      clusterAutoscaler: false,
      nodeGroups: [group("g", { size: 3 })],
      events: [
        { at: 10, every: "4m", nodeFailure: { group: "g", count: 1, for: "5m" } },
        { at: 20, nodeFailure: { nodes: ["g-1"], for: 10 } },
      ],
    });
    expect(run.changes("cluster.readyNodes")).toEqual([
      [0, 3],
      [10, 2],
      [250, 1],
    ]);
  });
});

test.each([
  [
    "nodes",
    {
      nodeGroups: [group("g", { maxSize: 100_000 })],
      clusterAutoscaler: { "max-nodes-per-scaleup": 0, "enforce-node-group-min-size": true },
      events: [{ at: 10, set: { "nodeGroups.g.minSize": 50_001 } }],
    },
  ],
  [
    "pods",
    {
      workloads: [workload("web", 1, { hpa: { minReplicas: 1, maxReplicas: 2_000_000 } })],
      events: [{ at: 10, set: { "workloads.web.hpa.minReplicas": 1_000_001 } }],
    },
  ],
  ["pods", { runners: [{ name: "ci", scaleSet: {} }], jobs: [{ at: 0, count: 1_000_001, duration: "1m" }] }],
])("a run that reaches the limit of %s is refused", async (thing, scenario) => {
  await expect(play({ duration: "1m", ...scenario })).rejects.toThrow(new RegExp(`limit of [\\d,]+ ${thing}`));
});
