import { describe, expect, test } from "vitest";
import { nodesToFind } from "../../src/world/scheduler/scan-order.js";
import {
  deployment,
  group,
  HOSTNAME,
  node,
  placed,
  required,
  selecting,
  spreadOver,
  timesOf,
  workload,
  ZONE,
} from "../support/cluster.js";
import { play } from "../support/play.js";

const onNodes = (nodes, workloads, more = {}) =>
  play({ duration: "1m", clusterAutoscaler: false, nodes, workloads, ...more });
const podsOn = (run, time, ...names) => names.map((name) => run.at(time, `nodes.${name}.pods`));
const later = (replicas) => ({ replicas: { "0s": 0, "10s": replicas } });
const container = (name, cpu, more = {}) => ({ name, resources: { requests: { cpu } }, ...more });

describe("a pod's request", () => {
  const sidecar = (cpu) => container("proxy", cpu, { restartPolicy: "Always" });
  test.each([
    ["containers add up", { containers: [container("a", 1), container("b", 2)] }, 3],
    ["a limit stands in for a missing request", { containers: [{ name: "a", resources: { limits: { cpu: 2 } } }] }, 2],
    [
      "a request of 0 stays 0",
      { containers: [{ name: "a", resources: { requests: { cpu: 0 }, limits: { cpu: 2 } } }] },
      0,
    ],
    [
      "the largest init container counts alone",
      { containers: [container("a", 1)], initContainers: [container("i", 2), container("j", 3)] },
      3,
    ],
    [
      "an earlier sidecar runs beside an init container",
      { containers: [container("a", 1)], initContainers: [sidecar(1), container("i", 2)] },
      3,
    ],
    [
      "a later one does not",
      { containers: [container("a", "500m")], initContainers: [container("i", 2), sidecar(1)] },
      2,
    ],
    ["overhead comes on top", { containers: [container("a", 1)], overhead: { cpu: "250m" } }, 1.25],
  ])("%s", async (_, spec, cores) => {
    const run = await onNodes([node("a")], [], { manifests: [deployment("web", 1, spec)] });
    expect(run.at(0, "cluster.cpuRequested")).toBe(cores);
  });
});

describe("filters", () => {
  test("the message counts each node's first failure, and all its shortfalls", async () => {
    const labels = { pool: "x" };
    const nodes = [
      node("cordoned", { unschedulable: true, taints: [{ key: "gpu", effect: "NoSchedule" }] }),
      node("tainted", { taints: [{ key: "gpu", value: "t4", effect: "NoSchedule" }] }),
      node("other"),
      node("small", { labels, allocatable: { cpu: 1, memory: "1Gi" } }),
      node("slotless", { labels, allocatable: { cpu: 1, memory: "8Gi", pods: 0 } }),
    ];
    const run = await onNodes(nodes, [{ name: "web", requests: { cpu: 2, memory: "2Gi" }, nodeSelector: labels }]);
    expect(run.at(0, "workloads.web.pendingReason")).toBe(
      "0/5 nodes are available: 1 Insufficient memory, 1 Too many pods, 1 node(s) didn't match Pod's node affinity/selector, " +
        "1 node(s) had untolerated taint {gpu: t4}, 1 node(s) were unschedulable, 2 Insufficient cpu.",
    );
  });

  test.each([
    [{}, {}, 1],
    [{}, { protocol: "UDP" }, 0],
    [{ hostIP: "10.0.0.1" }, { hostIP: "10.0.0.2" }, 0],
    [{ hostIP: "10.0.0.1" }, {}, 1],
  ])("host ports %j and %j leave %i pending", async (first, second, pending) => {
    const listening = (name, port) => ({
      name,
      containers: [container(name, 1, { ports: [{ containerPort: 80, hostPort: 80, ...port }] })],
    });
    expect(
      (await onNodes([node("a")], [listening("one", first), listening("two", second)])).at(0, "cluster.pendingPods"),
    ).toBe(pending);
  });

  test.each([
    ["Gt", "4", 1],
    ["Gt", "5", 0],
    ["Lt", "6", 1],
    ["NotIn", "5", 0],
  ])("node affinity %s %s against a label of 5 places %i", async (operator, value, ready) => {
    const nodeSelectorTerms = [{ matchExpressions: [{ key: "generation", operator, values: [value] }] }];
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
    const run = await onNodes([node("a", { labels: { generation: "5" } })], [workload("web", 1, { affinity })]);
    expect(run.at(0, "workloads.web.ready")).toBe(ready);
  });

  const zoned = [node("a", { labels: { [ZONE]: "a" } }), node("b", { labels: { [ZONE]: "b" }, unschedulable: true })];
  test.each([
    [{}, 1],
    [{ maxSkew: 3 }, 3],
    [{ labelSelector: selecting("someone-else") }, 5],
  ])("a cordoned zone still counts in a spread: %j lets %i run", async (constraint, ready) => {
    const run = await onNodes(zoned, [
      workload("web", "100m", { replicas: 5, ...spreadOver(ZONE, "web", constraint) }),
    ]);
    expect(run.at(0, "workloads.web.ready")).toBe(ready);
  });

  test("a pod waits for the pod that it must be near", async () => {
    const run = await onNodes(
      [node("a")],
      [workload("web", 1, required("podAffinity", "cache", HOSTNAME)), workload("cache", 1, later(1))],
    );
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 0],
      [10, 1],
    ]);
    expect(run.at(0, "workloads.web.pendingReason")).toBe(
      "0/1 nodes are available: 1 node(s) didn't match pod affinity rules.",
    );
  });

  test("a running pod's anti-affinity keeps others away, even while it terminates", async () => {
    const loner = workload("loner", 1, {
      replicas: { "0s": 1, "10s": 0 },
      shutdownTime: "20s",
      ...required("podAntiAffinity", "web", HOSTNAME),
    });
    const run = await onNodes([node("a")], [loner, workload("web", 1)]);
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 0],
      [30, 1],
    ]);
  });

  test("a gated pod is never tried, and causes no scale-up", async () => {
    const manifests = [
      deployment("web", 1, { schedulingGates: [{ name: "wait" }], containers: [container("web", 1)] }),
    ];
    const run = await play({ duration: "1m", nodeGroups: [group("g")], manifests });
    expect([run.at("1m", "workloads.web.pending"), run.at("1m", "nodeGroups.g.target")]).toEqual([1, 0]);
  });
});

describe("scores", () => {
  const batch = (more = {}) => workload("batch", "500m", { kind: "Job", ...later(1), ...more });
  const uneven = [placed("base", 1, { a: 1 }, { requests: { cpu: 1, memory: "4Gi" } })];

  test.each([
    ["LeastAllocated", [1, 1]],
    ["MostAllocated", [2, 0]],
  ])("%s", async (scoringStrategy, pods) => {
    const run = await onNodes([node("a"), node("b")], [...uneven, batch()], { scheduler: { scoringStrategy } });
    expect(podsOn(run, 10, "a", "b")).toEqual(pods);
  });

  test("a soft taint outweighs free room", async () => {
    const nodes = [node("a"), node("b", { taints: [{ key: "spot", effect: "PreferNoSchedule" }] })];
    expect(podsOn(await onNodes(nodes, [...uneven, batch()]), 10, "a", "b")).toEqual([2, 0]);
  });

  test("so do preferred node affinity and pod affinity", async () => {
    const preferring = (kind, entry) =>
      batch({ affinity: { [kind]: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, ...entry }] } } });
    const byNode = preferring("nodeAffinity", {
      preference: { matchExpressions: [{ key: HOSTNAME, operator: "In", values: ["a"] }] },
    });
    const byPod = preferring("podAffinity", {
      podAffinityTerm: { labelSelector: selecting("base"), topologyKey: HOSTNAME },
    });
    for (const each of [byNode, byPod])
      expect(podsOn(await onNodes([node("a"), node("b")], [...uneven, each]), 10, "a", "b")).toEqual([2, 0]);
  });

  test.each([
    ["Deployment", [2, 2]],
    ["Job", [4, 0]],
  ])("under MostAllocated a %s lands as %j, since only the first is spread by default", async (kind, pods) => {
    const run = await onNodes([node("a"), node("b")], [workload("web", "100m", { kind, replicas: 4 })], {
      scheduler: { scoringStrategy: "MostAllocated" },
    });
    expect(podsOn(run, 0, "a", "b").sort().reverse()).toEqual(pods);
  });

  test.each([
    [99, 99],
    [100, 100],
    [1000, 420],
    [5000, 500],
    [6000, 300],
  ])("among %i nodes the search stops at %i feasible ones", (nodes, enough) => expect(nodesToFind(nodes)).toBe(enough));
});

describe("preemption", () => {
  const urgent = (cpu, more = {}) => workload("urgent", cpu, { priority: 100, ...later(1), ...more });

  test("placeholder pods give way at once, and bring a node for themselves", async () => {
    const run = await play({
      duration: "3m",
      nodeGroups: [group("g", { minSize: 1 })],
      workloads: [workload("placeholder", 3, { priority: -1 }), workload("web", 2, later(1))],
    });
    expect(run.changes("workloads.web.ready")).toEqual([
      [0, 0],
      [10, 1],
    ]);
    expect(run.changes("workloads.placeholder.ready")).toEqual([
      [0, 1],
      [10, 0],
      [110, 1],
    ]);
    expect(run.decided("Preempted")).toMatchObject([
      { details: { node: "g-1", victims: [{ subject: "workloads.placeholder", pods: 1 }] } },
    ]);
  });

  test("takes no more victims than it needs, the least important first", async () => {
    const workloads = [
      placed("low", 1, { a: 2 }, { priority: 1 }),
      placed("middle", 1, { a: 2 }, { priority: 2 }),
      urgent(1),
    ];
    const run = await onNodes([node("a")], workloads);
    expect(["low", "middle", "urgent"].map((name) => run.at(10, `workloads.${name}.ready`))).toEqual([1, 2, 1]);
  });

  test("spares pods of equal priority, and is off under preemptionPolicy Never", async () => {
    const equal = await onNodes([node("a")], [placed("base", 4, { a: 1 }, { priority: 100 }), urgent(1)]);
    const manifests = [
      {
        apiVersion: "scheduling.k8s.io/v1",
        kind: "PriorityClass",
        metadata: { name: "polite" },
        value: 100,
        preemptionPolicy: "Never",
      },
    ];
    const polite = await onNodes(
      [node("a")],
      [placed("base", 4, { a: 1 }), workload("urgent", 1, { priorityClassName: "polite", ...later(1) })],
      { manifests },
    );
    expect([equal, polite].map((run) => run.at("1m", "workloads.urgent.pending"))).toEqual([1, 1]);
  });

  test("prefers a node where no budget is broken, but breaks one if it must", async () => {
    const guarded = placed("guarded", 4, { a: 1 }, { priority: 1, pdb: { minAvailable: 1 } });
    const choice = await onNodes(
      [node("a"), node("b")],
      [guarded, placed("free", 4, { b: 1 }, { priority: 50 }), urgent(1)],
    );
    const forced = await onNodes([node("a")], [guarded, urgent(1)]);
    expect([choice, forced].map((run) => run.decided("Preempted")[0].details.node)).toEqual(["b", "a"]);
  });

  test("the room is kept for the preemptor while its victim shuts down, and no node is added for it", async () => {
    const run = await play({
      duration: "1m",
      nodeGroups: [group("g", { minSize: 1 })],
      workloads: [
        workload("victim", 3, { kind: "Pod", shutdownTime: "25s" }),
        urgent(4),
        workload("small", 1, { replicas: { "0s": 0, "32s": 1 } }),
      ],
    });
    expect(run.changes("workloads.urgent.ready")).toEqual([
      [0, 0],
      [35, 1],
    ]);
    expect(run.at(32, "workloads.small.pending")).toBe(1);
    expect(run.decided("ScaledUpGroup")).toMatchObject([{ details: { pods: [{ subject: "workloads.small" }] } }]);
    expect(timesOf(run, "Preempted")).toEqual([10]);
  });
});

test("a pod that waits for another takes a new node before pods of lower priority do", async () => {
  const run = await play({
    duration: "5m",
    nodeGroups: [group("g", { minSize: 1, maxSize: 1 })],
    workloads: [
      workload("db", 1, { priority: 1000 }),
      workload("cache", 2, { priority: 500, preemptionPolicy: "Never", ...required("podAffinity", "db", HOSTNAME) }),
      workload("batch", 3),
    ],
    events: [{ at: "1m", nodeLoss: { group: "g" } }],
  });
  expect(["db", "cache", "batch"].map((name) => run.at("4m", `workloads.${name}.ready`))).toEqual([1, 1, 0]);
});

test("a nominee whose room is taken, with nothing left to preempt, loses its nomination and brings a node", async () => {
  const run = await play({
    duration: "5m",
    nodeGroups: [group("g", { size: 1 })],
    workloads: [
      workload("spare", 3, { priority: -20, shutdownTime: 25 }),
      workload("web", 3, { replicas: { "0s": 0, "5s": 1 } }),
      workload("urgent", 3, { priority: 100, preemptionPolicy: "Never", replicas: { "0s": 0, "30s": 1 } }),
    ],
  });
  expect(run.at("30s", "workloads.urgent.ready")).toBe(1);
  expect(run.at("3m", "workloads.web.ready")).toBe(1);
});
