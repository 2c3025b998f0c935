// Scale-down rules that no recording covers.
import { describe, expect, test } from "vitest";
import { group, node, placed, playDrain, SAFE_TO_EVICT, timesOf, workload } from "../../support/cluster.js";
import { play } from "../../support/play.js";

const flagged = (clusterAutoscaler) => ({ clusterAutoscaler });

describe("what a kept node says", () => {
  test("the pod and the budget behind it, once", async () => {
    const run = await playDrain({ pdb: { minAvailable: 1 } });
    const budget = { id: "pod", allowed: 0, healthy: 1, desiredHealthy: 1 };
    expect(run.decided("BlockedByPod")).toMatchObject([
      {
        subject: "nodes.g-2",
        details: { blockingReason: "NotEnoughPdb", pod: "pod-1", owner: "workloads.pod", budget, utilization: 0.125 },
      },
    ]);
    expect(run.changes("nodes.g-2.blockingPod")).toEqual([[0, "pod-1"]]);
  });

  test("why its pod fits nowhere else", async () => {
    const run = await playDrain({ requests: { cpu: 2 } });
    expect(run.decided("NoPlaceToMovePods")).toMatchObject([
      { details: { pod: "pod-1", refusals: [{ reason: "Insufficient cpu", nodes: 1 }] } },
    ]);
  });

  test("nothing for a well-used node, until it has been unneeded", async () => {
    const run = await playDrain({ replicas: { "0s": 1, "1m": 9 } });
    expect(run.decided("NotUnderutilized")).toMatchObject([{ atMs: 60_000, subject: "nodes.g-2" }]);
  });
});

describe("drains", () => {
  test("a pod that arrives on an empty node after its taint stops the deletion", async () => {
    const late = workload("late", 3, { replicas: { "0s": 0, "612s": 1 }, tolerations: [{ operator: "Exists" }] });
    const run = await play({ duration: "11m", nodeGroups: [group("g", { size: 1 })], workloads: [late] });
    expect(run.decided("ScaleDownFailed")).toMatchObject([
      { atMs: 615_000, details: { cause: "no-longer-empty", pod: "late-1" } },
    ]);
    expect(run.at(615, "nodes.g-1.status")).toBe("ready");
  });

  test("a pod under two budgets is never evicted", async () => {
    const budget = (name) => ({
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata: { name },
      spec: { maxUnavailable: 1, selector: { matchLabels: { app: "pod" } } },
    });
    const run = await playDrain({}, { manifests: [budget("first"), budget("second")] });
    expect(run.decided("EvictionRefused")).toMatchObject([
      { atMs: 615_000, details: { budgets: ["first", "second"] } },
    ]);
    expect(run.decided("ScaleDownFailed")).toMatchObject([{ atMs: 735_000, details: { cause: "eviction-timed-out" } }]);
  });

  test("a pod that cannot end, because its node is dead, fails the drain after the grace period and 30 s", async () => {
    const events = [{ at: 612, nodeFailure: { nodes: ["g-2"] } }];
    const run = await playDrain({}, { events, ...flagged({ "max-graceful-termination-sec": 60 }) });
    expect(run.decided("ScaleDownFailed")).toMatchObject([{ atMs: 705_000, details: { cause: "pods-still-running" } }]);
  });

  test("the cloud refuses a deletion once the minimum has been raised", async () => {
    const run = await playDrain({}, { events: [{ at: 612, set: { "nodeGroups.g.minSize": 2 } }] });
    expect(run.decided("ScaleDownFailed")).toMatchObject([{ atMs: 615_000, details: { cause: "min-size" } }]);
  });

  test("priority bands are evicted lowest first, each within its own grace", async () => {
    const slow = { shutdownTime: "10m", terminationGracePeriodSeconds: 600 };
    const workloads = [
      placed("low", "100m", { "g-1": 1 }, slow),
      placed("high", "100m", { "g-1": 1 }, { ...slow, priority: 1000 }),
    ];
    const run = await play({
      duration: "13m",
      ...flagged({ "drain-priority-config": "1000:40,0:20" }),
      nodeGroups: [group("g", { size: 1 })],
      nodes: [node("spare")],
      workloads,
    });
    expect(run.decided("PodsEvicted").map(({ atMs, details }) => [atMs / 1000, details.pods[0].subject])).toEqual([
      [615, "workloads.low"],
      [635, "workloads.high"],
    ]);
    expect(timesOf(run, "NodeDeleted")).toEqual([675]);
  });

  test.each([
    [{}, undefined, 1],
    [{ "daemonset-eviction-for-occupied-nodes": false }, undefined, 0],
    [{ "daemonset-eviction-for-occupied-nodes": false }, "true", 1],
    [{}, "false", 0],
  ])("with flags %j and the annotation %s, %i DaemonSet pods are evicted", async (flags, wish, evictions) => {
    const annotations = wish && { "cluster-autoscaler.kubernetes.io/enable-ds-eviction": wish };
    const workloads = [
      placed("base", "2500m", { "g-1": 1 }),
      placed("pod", "500m", { "g-2": 1 }),
      workload("agent", "10m", { kind: "DaemonSet", annotations }),
    ];
    const run = await playDrain({}, { workloads, ...flagged(flags) });
    expect(run.summary.workloads.agent.evictions).toBe(evictions);
  });

  test.each([
    [{ "node-delete-delay-after-taint": "12s" }, 622],
    [{ "dynamic-node-delete-delay-after-taint-enabled": true }, 610],
    [{ "node-deletion-batcher-interval": "30s" }, 645],
  ])("with %j the node is deleted at %i s", async (flags, seconds) => {
    expect(timesOf(await playDrain({}, flagged(flags)), "NodeDeleted")).toEqual([seconds]);
  });

  test("a delay-deletion annotation costs the whole time-out", async () => {
    const nodes = [
      { name: "a", group: "g", annotations: { "delay-deletion.cluster-autoscaler.kubernetes.io/backup": "true" } },
    ];
    expect(timesOf(await play({ duration: "13m", nodeGroups: [group("g")], nodes }), "NodeDeleted")).toEqual([735]);
  });

  test("one failed drain stops the deletion of a whole zero-or-max group", async () => {
    const guarded = placed(
      "guarded",
      "100m",
      { "g-1": 1 },
      { pdb: { minAvailable: 1 }, annotations: { [SAFE_TO_EVICT]: "true" } },
    );
    const nodeGroups = [group("g", { size: 2, maxSize: 2, options: { zeroOrMaxNodeScaling: true } })];
    const run = await play({ duration: "13m", nodeGroups, nodes: [node("spare")], workloads: [guarded] });
    expect(run.decided("ScaleDownFailed").map(({ subject, details }) => [subject, details.cause])).toEqual([
      ["nodes.g-1", "eviction-timed-out"],
      ["nodes.g-2", "group-aborted"],
    ]);
    expect(run.at("13m", "nodeGroups.g.nodes")).toBe(2);
  });
});

describe("recent-eviction-memory", () => {
  // The StatefulSet's pod is evicted at 615s and lingers, so it has no replacement yet.
  // `home` has room either for that pod or for the one on h-1.
  const playMemory = (memory) =>
    play({
      duration: "12m",
      ...flagged({ "recent-eviction-memory": memory, "unremovable-node-recheck-timeout": "0s" }),
      nodeGroups: [group("g", { size: 1 }), group("h", { size: 1, options: { scaleDownUnneededTime: "1h" } })],
      nodes: [node("home", { allocatable: { cpu: 2, memory: "8Gi" } })],
      workloads: [
        placed(
          "db",
          "1500m",
          { "g-1": 1 },
          { kind: "StatefulSet", shutdownTime: "90s", terminationGracePeriodSeconds: 90 },
        ),
        placed("other", 1, { "h-1": 1 }),
      ],
    });

  test("at 0s the planner gives the evicted pod's room away; above 0s it keeps it", async () => {
    expect((await playMemory("0s")).at(700, "nodes.h-1.unneeded")).toBe(true);
    expect((await playMemory("5m")).at(700, "nodes.h-1.unneeded")).toBe(false);
  });
});

test("soft taints are limited in each loop", async () => {
  const podsOnLastNode = async (limit) => {
    const run = await play({
      duration: "10s",
      ...flagged({ "max-bulk-soft-taint-count": limit }),
      nodeGroups: [group("g", { size: 3 })],
      workloads: [workload("web", "100m", { replicas: { "0s": 0, "5s": 3 } })],
    });
    return run.at(5, "nodes.g-3.pods");
  };
  expect(await podsOnLastNode(2)).toBe(3);
  expect(await podsOnLastNode(0)).toBe(1);
});

test.each([
  [false, 0.75],
  [true, 0],
])("with ignore-mirror-pods-utilization %s a static pod of 3 cores gives %d", async (ignore, utilization) => {
  const mirror = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "proxy", annotations: { "kubernetes.io/config.mirror": "hash" } },
    spec: { nodeName: "a", containers: [{ name: "proxy", resources: { requests: { cpu: 3 } } }] },
    status: { phase: "Running" },
  };
  const run = await play({
    duration: "10s",
    ...flagged({ "ignore-mirror-pods-utilization": ignore }),
    nodeGroups: [group("g")],
    nodes: [{ name: "a", group: "g" }],
    manifests: [mirror],
  });
  expect([run.at(0, "nodes.a.utilization"), run.at(0, "nodes.a.unneeded")]).toEqual([utilization, ignore]);
});

test("a hard taint that an earlier autoscaler left is taken off", async () => {
  const taints = [{ key: "ToBeDeletedByClusterAutoscaler", value: "1", effect: "NoSchedule" }];
  const nodes = [{ name: "a", group: "g", taints, unschedulable: true }];
  const run = await play({ duration: "10s", nodeGroups: [group("g")], nodes, workloads: [workload("web", 3)] });
  expect([run.at(0, "nodes.a.status"), run.at(0, "workloads.web.ready")]).toEqual(["ready", 1]);
});
