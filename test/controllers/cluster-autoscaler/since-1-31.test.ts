// The recordings come from 1.31 and avoid what changed after it. These are the rules of 1.34, read from its source.
import { expect, test } from "vitest";
import { groupEquivalents } from "../../../src/controllers/cluster-autoscaler/run/scale-up/equivalence.js";
import { startSimulation } from "../../../src/simulation/simulate.js";
import {
  deployment,
  group,
  HOSTNAME,
  node,
  placed,
  playDrain,
  required,
  spreadOver,
  timesOf,
  workload,
  ZONE,
} from "../../support/cluster.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

const small = group("small", { allocatable: { cpu: 2, memory: "8Gi" } });
const large = group("large", { allocatable: { cpu: 8, memory: "32Gi" } });
const requesting = (name, cpu, more = {}) => ({ name, resources: { requests: { cpu } }, ...more });

test.each([0, 1, 2, 3, 4, 5])("the default expander is least-waste, whatever the seed (%i)", async (seed) => {
  const run = await play({ duration: "20s", seed, nodeGroups: [large, small], workloads: [workload("web", 1)] });
  expect(run.decided("ScaledUpGroup")).toMatchObject([{ details: { chosen: "small", decidedBy: "least-waste" } }]);
});

test.each([
  ["2000m", true],
  ["2001m", false],
])("a 4-core node that holds %s is unneeded: %s", async (cpu, unneeded) => {
  const run = await play({
    duration: "10s",
    nodeGroups: [group("g", { size: 1 })],
    nodes: [node("spare")],
    workloads: [placed("web", cpu, { "g-1": 1 })],
  });
  expect(run.at(0, "nodes.g-1.unneeded")).toBe(unneeded);
});

test("a loop that scales up goes on to delete, where no cool-down applies", async () => {
  const run = await play({
    duration: "11m",
    clusterAutoscaler: { "scale-down-delay-after-add": "0s" },
    nodeGroups: [{ ...small, size: 1 }, large],
    workloads: [workload("big", 6, { replicas: { "0s": 0, "600s": 1 } })],
  });
  expect(timesOf(run, "ScaledUpGroup")).toEqual([610]);
  expect(run.changes("nodes.small-1.status")).toContainEqual([610, "draining"]);
});

test("a kube-system pod without a budget blocks only until it is an hour old", async () => {
  // It is an hour old at 300s, when the cached verdict of 0s lapses and is renewed until 600s.
  const run = await playDrain({ namespace: "kube-system", age: "55m" });
  expect(run.changes("nodes.g-2.blockingReason")).toEqual([
    [0, "UnmovableKubeSystemPod"],
    [600, null],
  ]);
  expect(run.at(600, "nodes.g-2.unneeded")).toBe(true);
});

test("a draining node is cordoned, and so leaves room under max-nodes-total", async () => {
  const scaleUps = async (cordon) => {
    const run = await play({
      duration: "12m",
      clusterAutoscaler: { "max-nodes-total": 2, "cordon-node-before-terminating": cordon },
      nodeGroups: [group("g", { size: 2 })],
      workloads: [
        placed("base", "2500m", { "g-1": 1 }),
        placed("slow", "500m", { "g-2": 1 }, { shutdownTime: "5m", terminationGracePeriodSeconds: 300 }),
        workload("late", 3, { replicas: { "0s": 0, "620s": 1 } }),
      ],
    });
    return timesOf(run, "ScaledUpGroup");
  };
  expect(await scaleUps(true)).toEqual([630]);
  expect(await scaleUps(false)).toEqual([]);
});

test("a node under simulation loses its DaemonSet pods, so they no longer repel what it moves", async () => {
  const run = await play({
    duration: "10s",
    nodeGroups: [group("g", { size: 1, labels: { [ZONE]: "a", agent: "yes" } })],
    nodes: [node("spare", { labels: { [ZONE]: "a" } })],
    manifests: [
      {
        apiVersion: "v1",
        kind: "Pod",
        metadata: {
          name: "web-0",
          labels: { app: "web" },
          ownerReferences: [{ apiVersion: "apps/v1", kind: "StatefulSet", name: "web", controller: true }],
        },
        spec: {
          nodeName: "g-1",
          containers: [requesting("web", "500m")],
          ...required("podAntiAffinity", "agent", ZONE),
        },
        status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
      },
      {
        apiVersion: "v1",
        kind: "Pod",
        metadata: {
          name: "agent-x",
          labels: { app: "agent" },
          annotations: { "cluster-autoscaler.kubernetes.io/daemonset-pod": "true" },
        },
        spec: { nodeName: "g-1", containers: [requesting("agent", "100m")] },
        status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
      },
    ],
  });
  expect(run.at(0, "nodes.g-1.pods")).toBe(2);
  expect(run.at(0, "nodes.g-1.unneeded")).toBe(true);
});

test("a node under simulation still counts as an empty domain of a spread", async () => {
  const unremovable = async (nodeTaintsPolicy) => {
    const web = placed("web", "500m", { "g-1": 1, spare: 1 }, spreadOver(HOSTNAME, "web", { nodeTaintsPolicy }));
    const run = await play({
      duration: "10s",
      nodeGroups: [group("g", { size: 1 })],
      nodes: [node("spare")],
      workloads: [web],
    });
    return run.at(0, "nodes.g-1.unremovable");
  };
  expect(await unremovable("Ignore")).toBe("NoPlaceToMovePods");
  expect(await unremovable("Honor")).toBe("NotUnneededLongEnough");
});

test("least-waste counts what init containers request", async () => {
  const web = { name: "web", containers: [requesting("web", "100m")], initContainers: [requesting("setup", "1500m")] };
  const run = await play({ duration: "20s", nodeGroups: [small, large], workloads: [web] });
  // All of the memory is unused, and (2 − 1.5) ÷ 2 of the cpu.
  expect(run.decided("ScaledUpGroup")[0].details.options[0].scores).toEqual({ "least-waste": 1.25 });
});

test("pod-level requests replace the containers'", async () => {
  const spec = { resources: { requests: { cpu: 3 } }, containers: [requesting("web", "100m")] };
  const run = await play({ duration: "20s", nodeGroups: [group("g")], manifests: [deployment("web", 2, spec)] });
  expect(run.at(10, "nodeGroups.g.target")).toBe(2);
});

test("under a hostname spread, bin-packing goes back to earlier nodes before it adds one", async () => {
  // With fewer than 3 domains a node takes one pod; from then on each takes another.
  const web = workload("web", "500m", { replicas: 6, ...spreadOver(HOSTNAME, "web", { minDomains: 3 }) });
  const run = await play({ duration: "20s", nodeGroups: [group("g")], workloads: [web] });
  expect(run.at(10, "nodeGroups.g.target")).toBe(3);
});

test("once the node limit is hit, later pods only share the nodes already added", async () => {
  const run = await play({
    duration: "10s",
    clusterAutoscaler: { "max-nodes-per-scaleup": 1 },
    nodeGroups: [group("g")],
    workloads: [workload("big", 3, { replicas: 2 }), workload("little", "500m", { replicas: 3 })],
  });
  const pods = [
    { subject: "workloads.big", pods: 1 },
    { subject: "workloads.little", pods: 2 },
  ];
  expect(run.decided("ScaledUpGroup")).toMatchObject([
    { to: 1, details: { pods, limitedBy: "max-nodes-per-scaleup" } },
  ]);
});

test("pods that differ only in their environment are equivalent", async () => {
  const pod = (index) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: `web-${index}`,
      ownerReferences: [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: "web", controller: true }],
    },
    spec: { containers: [requesting("web", 1, { env: [{ name: "SHARD", value: String(index) }] })] },
  });
  const { world } = startSimulation(
    await scenarioFrom({ duration: "10s", nodeGroups: [group("g")], manifests: [pod(0), pod(1)] }),
  );
  const lots = [...world.cluster.pendingPods].map((oldest) => ({ oldest, count: 1 }));
  expect(groupEquivalents(lots).map(({ count }) => count)).toEqual([2]);
});

test.each([0, 1, 2, 3, 4, 5])("a draining node does not stand for its group, whatever the seed (%i)", async (seed) => {
  // In a loop that took the small node as the template, no new node would seem to have room for the late pod.
  const run = await play({
    seed,
    duration: "11m",
    clusterAutoscaler: { "cordon-node-before-terminating": false },
    nodeGroups: [group("g")],
    nodes: [
      { name: "small", group: "g", allocatable: { cpu: 2, memory: "16Gi" } },
      { name: "usual", group: "g" },
    ],
    workloads: [
      placed("base", 3, { usual: 1 }),
      placed("slow", "500m", { small: 1 }, { shutdownTime: "5m", terminationGracePeriodSeconds: 300 }),
      workload("late", 3, { replicas: { "0s": 0, "615s": 1 } }),
    ],
  });
  expect(timesOf(run, "ScaledUpGroup")).toEqual([620]);
});

test("a template leaves out expendable DaemonSet pods", async () => {
  const run = await play({
    duration: "1m",
    nodeGroups: [group("g", { minSize: 1 })],
    workloads: [
      workload("agent", 1, { kind: "DaemonSet", priority: -20 }),
      placed("base", 3, { "g-1": 1 }),
      workload("web", 2, { replicas: 2, priority: -5 }),
    ],
  });
  // Without the agent's core, one new node takes both pods.
  expect(run.at(10, "nodeGroups.g.target")).toBe(2);
});

test.each([
  ["system-node-critical", false, 3],
  [undefined, true, 3],
  [undefined, false, 2],
])(
  "a DaemonSet of class %s that is missing from the copied node, with force-ds %s, gives %i nodes",
  async (priorityClassName, force, target) => {
    const run = await play({
      duration: "10s",
      clusterAutoscaler: { "force-ds": force },
      nodeGroups: [group("g", { minSize: 1 })],
      // The selector keeps the agent off the one real node, but not off a new one.
      workloads: [
        workload("agent", 1, {
          kind: "DaemonSet",
          priorityClassName,
          affinity: {
            nodeAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: {
                nodeSelectorTerms: [{ matchExpressions: [{ key: HOSTNAME, operator: "NotIn", values: ["g-1"] }] }],
              },
            },
          },
        }),
        placed("base", 3, { "g-1": 1 }),
        workload("web", 2, { replicas: 2 }),
      ],
    });
    expect(run.at(10, "nodeGroups.g.target")).toBe(target);
  },
);

test.each(["nvidia.com/gpu", "amd.com/gpu", "habana.ai/gaudi", "microsoft.com/directx"])(
  "a pod that asks for %s waits 30 s",
  async (gpu) => {
    const run = await play({
      duration: "1m",
      nodeGroups: [group("g", { allocatable: { cpu: 4, memory: "16Gi", [gpu]: 1 } })],
      workloads: [{ name: "train", limits: { [gpu]: 1 } }],
    });
    expect(timesOf(run, "ScaledUpGroup")).toEqual([30]);
  },
);

test("a node whose utilization cannot be worked out stays", async () => {
  const run = await play({
    duration: "10s",
    nodeGroups: [group("g", { size: 1, allocatable: { cpu: 4, memory: 0 } })],
  });
  expect(run.at(0, "nodes.g-1.unremovable")).toBe("UnexpectedError");
});

const atomic = (more = {}) => group("g", { maxSize: 3, options: { zeroOrMaxNodeScaling: true, ...more } });

test("a zero-or-max group stays while one of its nodes is needed, and says so", async () => {
  const run = await play({
    duration: "11m",
    nodeGroups: [{ ...atomic(), size: 3 }],
    workloads: [placed("web", 3, { "g-1": 1 })],
  });
  expect(run.at(610, "nodes.g-2.unremovable")).toBe("AtomicScaleDownFailed");
  expect(run.at("11m", "nodeGroups.g.nodes")).toBe(3);
});

const loseOneForGood = (mode) => [
  { at: 0, provisioningFailure: { group: "g", mode } },
  { at: 0, nodeLoss: { nodes: ["g-3"] } },
];

test("a zero-or-max group goes when all its registered nodes are due, though its target is higher", async () => {
  const run = await play({
    duration: "11m",
    nodeGroups: [{ ...atomic(), size: 3 }],
    events: loseOneForGood("neverRegisters"),
  });
  expect(run.changes("nodeGroups.g.nodes")).toEqual([
    [0, 2],
    [615, 0],
  ]);
});

test.each([
  [false, 0],
  [true, 2],
])(
  "with allowNonAtomicScaleUpToMax %s, one failed machine leaves a zero-or-max group %i nodes",
  async (allow, nodes) => {
    const nodeGroups = [{ ...atomic({ allowNonAtomicScaleUpToMax: allow }), size: 3 }];
    const run = await play({ duration: "1m", nodeGroups, events: loseOneForGood("stockout") });
    expect(run.at("1m", "nodeGroups.g.nodes")).toBe(nodes);
  },
);

test("under drain-priority-config, the DaemonSet pods of an empty node are not waited for", async () => {
  const run = await play({
    duration: "12m",
    clusterAutoscaler: { "drain-priority-config": "0:120", "daemonset-eviction-for-empty-nodes": true },
    nodeGroups: [group("g", { size: 1 })],
    workloads: [workload("agent", "100m", { kind: "DaemonSet", shutdownTime: "25s" })],
  });
  expect(timesOf(run, "NodeDeleted")).toEqual([615]);
  expect(run.summary.workloads.agent.evictions).toBe(1);
});

test("a cluster at max-nodes-total names that limit", async () => {
  const run = await play({
    duration: "1m",
    clusterAutoscaler: { "max-nodes-total": 1 },
    nodeGroups: [group("g", { size: 1 })],
    workloads: [workload("web", 3, { replicas: 2 })],
  });
  expect(run.decided("ScaleUpLimitedByMaxNodesTotal")).toMatchObject([
    { atMs: 10_000, details: { pods: 1, limit: 1 } },
  ]);
});

test.each([
  [false, 1],
  [true, 0],
])("with force-delete-unregistered-nodes %s, a group at its minimum ends with target %i", async (force, target) => {
  const run = await play({
    duration: "17m",
    clusterAutoscaler: { "force-delete-unregistered-nodes": force },
    nodeGroups: [group("g", { size: 3, minSize: 3 })],
    events: loseOneForGood("neverRegisters"),
  });
  expect(run.at("17m", "nodeGroups.g.target")).toBe(2 + target);
});
