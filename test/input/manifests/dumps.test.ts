import { expect, test } from "vitest";
import { attempt } from "../../support/scenario.js";
import { CONTAINERS, node, object, ownedBy, pod, workload } from "./objects.js";

const POOL = { "eks.amazonaws.com/nodegroup": "main", "node.kubernetes.io/instance-type": "m5.large" };
const zone = (name: string) => ({ "topology.kubernetes.io/zone": name });
const NODES = [node("a", { ...POOL, ...zone("x") }), node("b", { ...POOL, ...zone("y") })];
const OF_WEB = { ...ownedBy("ReplicaSet", "web-5d"), labels: { app: "web", "pod-template-hash": "5d" } };

async function dump(items: object[], rest: object = {}) {
  const { scenario, warnings, errors } = await attempt(
    { duration: "1h", manifests: ["dump.json"], ...rest },
    { files: { "dump.json": { kind: "List", items } } },
  );
  expect(errors).toEqual([]);
  return { ...scenario!, warnings };
}

test("nothing is counted twice, and pods keep their nodes and ages", async () => {
  const token = (name: string) => ({ volumes: [{ name, projected: {} }] });
  const { workloads } = await dump([
    ...NODES,
    workload("Deployment", "web", { replicas: 3 }),
    workload("ReplicaSet", "web-5d", { replicas: 3 }, ownedBy("Deployment", "web")),
    workload("ReplicaSet", "web-old", { replicas: 0 }, ownedBy("Deployment", "web")),
    pod(
      "web-5d-1",
      "a",
      { ...OF_WEB, creationTimestamp: "2026-03-17T11:00:00Z", annotations: { ip: "1" } },
      token("token-1"),
    ),
    pod("web-5d-2", "b", { ...OF_WEB, annotations: { ip: "2" } }, token("token-2")),
    pod("web-5d-3", undefined, OF_WEB, {}, "Pending"),
    pod("web-5d-4", "a", OF_WEB, {}, "Failed"),
    pod("web-5d-5", "a", { ...OF_WEB, deletionTimestamp: "2026-03-17T11:59:00Z" }),
    { ...workload("Job", "done"), status: { conditions: [{ type: "Complete", status: "True" }] } },
  ]);
  expect(workloads).toMatchObject([
    {
      id: "web",
      replicas: { source: { value: 3 } },
      initialPods: [{ node: "a", ageMs: 3_600_000, ready: true }, { node: "b" }, { node: null, ready: false }],
    },
  ]);
  expect(workloads[0]!.initialPods[0]!.template).toBe(workloads[0]!.initialPods[1]!.template);
});

test("a missing owner is made up", async () => {
  const { workloads } = await dump([
    ...NODES,
    pod("web-5d-1", "a", OF_WEB),
    pod("web-5d-2", "b", OF_WEB),
    pod("kafka-0", "a", ownedBy("StrimziPodSet", "kafka")),
    pod("debug", "a"),
    pod("proxy-a", "a", { ...ownedBy("Node", "a"), annotations: { "kubernetes.io/config.mirror": "1f" } }),
  ]);
  expect(workloads).toMatchObject([
    {
      id: "web",
      kind: "Deployment",
      controllerKind: "ReplicaSet",
      replicas: { source: { value: 2 } },
      selector: [{ key: "app" }],
    },
    { id: "kafka", kind: "Deployment", controllerKind: "StrimziPodSet" },
    { id: "debug", kind: "Pod", controllerKind: null, initialPods: [{ node: "a" }] },
    { id: "proxy-a", kind: "Pod", template: { mirror: true } },
  ]);
});

test("a made-up DaemonSet keeps to the pools that have its pods", async () => {
  const terms = [{ matchFields: [{ key: "metadata.name", operator: "In", values: ["a"] }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } } };
  const { workloads } = await dump([
    ...NODES,
    node("c"),
    pod("agent-1", "a", ownedBy("DaemonSet", "agent"), { affinity }),
  ]);
  expect(workloads[0]!.template.nodeAffinity.required).toEqual([
    { labels: [{ key: "eks.amazonaws.com/nodegroup", operator: "In", values: ["main"] }], fields: [] },
  ]);
});

test("new pods get the sidecars and the priority that the running ones were given", async () => {
  const template = {
    metadata: { labels: { app: "web" } },
    spec: { containers: CONTAINERS, priorityClassName: "high" },
  };
  const containers = [...CONTAINERS, { name: "proxy", resources: { requests: { cpu: "100m" } } }];
  const { workloads } = await dump([
    ...NODES,
    workload("Deployment", "web", { template }),
    pod("web-5d-1", "a", OF_WEB, { containers, priorityClassName: "high", priority: 7 }),
  ]);
  expect(workloads[0]!.template).toMatchObject({
    priority: 7,
    containers: [{ name: "app" }, { name: "proxy", requests: { cpu: 100 } }],
  });
});

test("groups are inferred from pool labels, and prices from instance types", async () => {
  const taints = [
    { key: "DeletionCandidateOfClusterAutoscaler", effect: "PreferNoSchedule" },
    { key: "own", effect: "NoSchedule" },
  ];
  const { nodeGroups, nodes, warnings } = await dump([
    node("a", { ...POOL, ...zone("x"), odd: "1" }, { taints }),
    NODES[1]!,
    node("master", { "kops.k8s.io/instancegroup": "masters", "node-role.kubernetes.io/control-plane": "" }),
  ]);
  expect(nodeGroups).toMatchObject([
    { name: "main", size: 2, zones: ["x", "y"], pricePerHour: { source: { value: 0.096 } } },
  ]);
  expect(nodeGroups[0]!.machine).toMatchObject({
    allocatable: { cpu: 1930, pods: 29 },
    capacity: { cpu: 2000 },
    taints: [],
  });
  expect(nodeGroups[0]!.machine.labels).toEqual(POOL);
  expect(nodes).toMatchObject([
    { group: "main", machine: { taints } },
    { group: "main" },
    { group: null, pricePerHour: null },
  ]);
  expect(warnings).toEqual([
    expect.stringContaining("size limits are guesses"),
    expect.stringContaining("nodes.master: has no price"),
  ]);
});

test("a selector comes before a pool label, and stated limits and prices silence the guesses", async () => {
  const { nodes, warnings } = await dump(NODES, {
    nodeGroups: [
      { name: "left", selector: zone("x"), maxSize: 3, pricePerHour: 1 },
      { name: "main", maxSize: 4 },
    ],
  });
  expect(nodes).toMatchObject([{ group: "left", pricePerHour: { source: { value: 1 } } }, { group: "main" }]);
  expect(warnings).toEqual([]);
});

test("a cluster's two kinds of one name both stay", async () => {
  const { workloads } = await dump([
    workload("Deployment", "redis", {}, { uid: "1" }),
    workload("StatefulSet", "redis", {}, { uid: "2" }),
  ]);
  expect(workloads.map(({ id }) => id)).toEqual(["redis", "redis.statefulset"]);
});

test("a pool's runner pods are the pool's to make", async () => {
  const pool = object("actions.github.com/v1alpha1", "AutoscalingRunnerSet", "ci", { spec: {} });
  expect(
    await dump([...NODES, pool, pod("ci-x-runner-1", "a", ownedBy("EphemeralRunner", "ci-x-runner-1"))]),
  ).toMatchObject({ workloads: [], runners: [{ id: "ci" }] });
});

test("a change to the template, and a pod on an unknown node, are warnings", async () => {
  const rest = { nodeGroups: [{ name: "main", maxSize: 4 }], workloads: [{ name: "web", priority: 5 }] };
  const { workloads, warnings } = await dump([...NODES, pod("web-5d-1", "gone", OF_WEB)], rest);
  expect(workloads[0]!.initialPods).toMatchObject([{ node: null, template: { priority: 0 } }]);
  expect(warnings).toEqual([
    expect.stringContaining("applies to new pods only"),
    expect.stringContaining("is on gone"),
  ]);
});
