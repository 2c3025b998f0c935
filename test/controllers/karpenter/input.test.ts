import { expect, test } from "vitest";
import { dependsOnSeed } from "../../../src/experiments/randomness.js";
import { among, ANY_CAPACITY, node, pool, type, withPool, ZONE } from "../../support/node-pool.js";
import { play } from "../../support/play.js";
import { attempt, scenarioFrom } from "../../support/scenario.js";

const MI = 2 ** 20;
const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "default" };
const nodePool = (spec = {}, template = {}, apiVersion = "karpenter.sh/v1") => ({
  apiVersion,
  kind: "NodePool",
  metadata: { name: "p" },
  spec: { template: { spec: { requirements: [], nodeClassRef, ...template } }, ...spec },
});
const ec2 = (spec = {}) => ({
  apiVersion: "karpenter.k8s.aws/v1",
  kind: "EC2NodeClass",
  metadata: { name: "default" },
  spec,
});
const from = (...manifests) => ({ duration: "5m", manifests });
const poolOf = async (...manifests) => (await scenarioFrom(from(...manifests))).nodePools[0];
const typeOf = async (name, ...manifests) =>
  (await poolOf(...manifests)).instanceTypes.find((type) => type.name === name);

test.each([
  ["m5.large", {}, { cpu: 1930, memory: 6903 * MI, pods: 29 }],
  // The reservation goes by the network's limit, whatever maxPods says.
  [
    "m5.large",
    { kubelet: { maxPods: 110, evictionSoft: { "memory.available": "1Gi" } } },
    { memory: 6903 * MI, pods: 110 },
  ],
  ["m5.large", { amiFamily: "Bottlerocket", kubelet: { maxPods: 110 } }, { memory: (8192 - 615 - 1465 - 100) * MI }],
  [
    "m5.large",
    { kubelet: { maxPods: 20, podsPerCore: 2, kubeReserved: { cpu: "200m" }, systemReserved: { cpu: "100m" } } },
    { cpu: 1700, pods: 4 },
  ],
  ["c6a.large", { amiSelectorTerms: [{ alias: "windows2022@latest" }] }, { memory: 2223 * MI, pods: 110 }],
])("%s under %j has %j", async (name, spec, allocatable) => {
  expect((await typeOf(name, nodePool(), ec2(spec))).allocatable).toMatchObject(allocatable);
});

test.each([
  ["EC2NodeClass", "karpenter.k8s.aws/instance-family", ["c6a", "m5"], "c6a.large", 0.0765],
  ["NodeClass", "eks.amazonaws.com/instance-family", ["c6g"], "c6g.large", 0.068],
  [
    "AKSNodeClass",
    "karpenter.azure.com/sku-name",
    ["Standard_D2ps_v6", "Standard_D4ps_v6"],
    "Standard_D2ps_v6",
    0.0702,
  ],
  ["GCENodeClass", "karpenter.k8s.gcp/instance-family", ["e2"], "e2-standard-2", 0.067011],
])("a pool of %s buys from its provider", async (kind, key, values, instanceType, pricePerHour) => {
  const requirements = [among(key, ...values), among("karpenter.sh/capacity-type", "on-demand")];
  const workloads = [{ name: "w", replicas: 1, requests: { cpu: 1, memory: "2Gi" } }];
  const run = await play({
    ...from(nodePool({}, { requirements, nodeClassRef: { kind, name: "default" } })),
    workloads,
  });
  expect(run.decided("Launched")[0].details).toMatchObject({ instanceType, pricePerHour });
});

test("a v1beta1 pool is read with its own spellings", async () => {
  const disruption = { consolidationPolicy: "WhenUnderutilized", expireAfter: "168h" };
  const read = await poolOf(nodePool({ disruption }, { kubelet: { maxPods: 7 } }, "karpenter.sh/v1beta1"));
  expect(read.disruption).toMatchObject({ consolidationPolicy: "WhenEmptyOrUnderutilized", consolidateAfterMs: 0 });
  expect(read.template.expireAfterMs).toBe(168 * 3_600_000);
  expect(read.instanceTypes[0].allocatable.pods).toBe(7);
});

test.each([
  [nodePool({}, { expireAfter: "30d" }), /refuses "30d".*720h/],
  [nodePool({ disruption: { consolidationPolicy: "WhenEmpty" } }), /without consolidateAfter/],
  [nodePool({ disruption: { consolidateAfter: "0s", budgets: [{ nodes: 1 }] } }), /Write "1"/],
  [nodePool({}, { kubelet: {} }), /belongs in the node class/],
  [
    nodePool({}, { requirements: [among("karpenter.k8s.aws/instance-famly", "m5")] }),
    /Did you mean "karpenter.k8s.aws\/instance-family"/,
  ],
])("what the API server refuses is an error with its line: %#", async (manifest, message) => {
  const { errors } = await attempt(from(manifest, ec2()));
  expect(errors).toEqual([expect.stringMatching(message)]);
  expect(errors[0]).toMatch(/^scenario.yaml:\d+:\d+: /);
});

test.each([
  [
    [nodePool({}, { requirements: [among("karpenter.k8s.aws/instance-family", "m5x")] }), ec2()],
    /allows no instance type.*instance-family In \[m5x\]/,
  ],
  [
    [nodePool({}, { requirements: [among("karpenter.sh/capacity-type", "reserved", "on-demand")] }), ec2()],
    /reserved capacity is not simulated/,
  ],
  [
    [
      nodePool(),
      ec2(),
      { apiVersion: "karpenter.sh/v1alpha1", kind: "NodeOverlay", metadata: { name: "o" }, spec: {} },
    ],
    /overlays are not simulated/,
  ],
  [[nodePool()], /no EC2NodeClass "default"/],
])("warns: %#", async (manifests, message) => {
  expect((await attempt(from(...manifests))).warnings).toContainEqual(expect.stringMatching(message));
});

test("a pool that allows spot where none is on offer is warned of", async () => {
  expect((await attempt(withPool(ANY_CAPACITY))).warnings).toEqual([
    expect.stringContaining("every replacement will fail"),
  ]);
  expect((await attempt(withPool({}))).warnings).toEqual([]);
});

test("a workload that no pool can serve is warned of before it has a pod", async () => {
  const workloads = [{ name: "w", replicas: 0, requests: { cpu: 1 }, nodeSelector: { team: "x" } }];
  expect((await play(withPool({ workloads }))).warnings).toEqual([
    { path: "workloads.w", message: expect.stringContaining("does not define the label team") },
  ]);
  const labelled = { ...pool(), template: { metadata: { labels: { team: "x" } } } };
  expect((await play(withPool({ workloads, nodePools: [labelled] }))).warnings).toEqual([]);
});

const TEAM = { team: "x" };
const group = (more) => ({ nodeGroups: [{ name: "g", maxSize: 1, allocatable: { cpu: 16 }, ...more }] });

// The pool's largest type has 8 cores.
test.each([
  ["a group without the label", { nodeSelector: TEAM }, group({}), true],
  ["a group with the label", { nodeSelector: TEAM }, group({ labels: TEAM }), false],
  ["a group in the zone", { nodeSelector: { [ZONE]: "d" } }, group({ zones: ["c", "d"] }), false],
  ["a group that is large enough", { requests: { cpu: 16 } }, group({}), false],
  ["a group that is too small", { requests: { cpu: 17 } }, group({}), true],
  ["a node that is too small", { requests: { cpu: 9 } }, { nodes: [node("n", "m2")] }, true],
])("a workload that no pool can serve, beside %s", async (_, pod, machines, isWarnedOf) => {
  const run = await play(withPool({ duration: 10, ...machines, workloads: [{ name: "w", replicas: 0, ...pod }] }));
  expect(run.warnings.map(({ path }) => path)).toEqual(isWarnedOf ? ["workloads.w"] : []);
});

test("runners that no pool can serve are warned of, unless only for want of stock", async () => {
  const warningsOf = async (cpu, events) => {
    const runners = [{ name: "ci", repository: "acme/app", replicas: 1, requests: { cpu } }];
    return (await play(withPool({ duration: "1m", runners, events }))).warnings;
  };
  expect(await warningsOf(9, [])).toEqual([{ path: "runners.ci", message: expect.stringContaining("no pool can") }]);
  expect(await warningsOf(8, [{ at: 0, provisioningFailure: { mode: "stockout" } }])).toEqual([]);
});

test.each([
  [{ instanceType: "m2", zone: "a" }, []],
  [{ instanceType: "m3" }, ['instance type "m3"']],
  [{ zone: "b" }, []],
  [{ zone: "c" }, ['zone "c"']],
])("a failure of %j must name what is on offer, to any pool or none", async (filters, errors) => {
  const events = [{ at: 0, provisioningFailure: { mode: "stockout", ...filters } }];
  expect((await attempt(withPool({ nodePools: [pool({}, { zones: ["a"] })], events }))).errors).toEqual(
    errors.map((error) => expect.stringContaining(error)),
  );
});

const OUTAGE = { events: [{ at: "1m", nodeLoss: { selector: { [ZONE]: "a" } } }] };

test.each([
  ["zones that nothing goes by", {}, false],
  ["types of one size", { instanceTypes: [type("m", 2, 0.1), type("n", 2, 0.1)] }, false],
  ["types of two sizes", { instanceTypes: [type("m", 2, 0.1), type("n", 4, 0.1)] }, true],
  ["zones, of which one is lost", OUTAGE, true],
  [
    "zones, of which the pool allows one",
    { ...OUTAGE, nodePools: [pool({ requirements: [among(ZONE, "a")] })] },
    false,
  ],
  ["zones, of which pods need one", { workloads: [{ name: "w", nodeSelector: { [ZONE]: "a" } }] }, true],
])("whether equal prices make a run depend on its seed: %s", async (_, parts, expected) => {
  expect(dependsOnSeed(await scenarioFrom(withPool(parts)))).toBe(expected);
});

test("Karpenter's own Deployment gives its settings", async () => {
  const env = [
    { name: "BATCH_MAX_DURATION", value: "30s" },
    { name: "FEATURE_GATES", value: "SpotToSpotConsolidation=true,Other=true" },
  ];
  const template = {
    metadata: { labels: { app: "k" } },
    spec: { containers: [{ name: "c", image: "public.ecr.aws/karpenter/controller:1.13.0", env }] },
  };
  const own = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "karpenter" },
    spec: { selector: { matchLabels: { app: "k" } }, template },
  };
  expect((await scenarioFrom(from(nodePool(), ec2(), own))).karpenter).toMatchObject({
    batchMaxMs: 30_000,
    spotToSpotConsolidation: true,
  });
});

test("a dumped node belongs to its pool, which is made up if need be, and has not drifted", async () => {
  const labels = {
    "karpenter.sh/nodepool": "p",
    "karpenter.sh/capacity-type": "on-demand",
    "node.kubernetes.io/instance-type": "m5.large",
    "topology.kubernetes.io/zone": "eu-west-1b",
    "kubernetes.io/arch": "amd64",
  };
  const dumped = {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: "ip-1", labels },
    status: { allocatable: { cpu: "1930m", memory: "7Gi", pods: "29" } },
  };
  expect((await attempt(from(dumped))).warnings).toEqual([expect.stringContaining("is made up from its nodes")]);
  const run = await play(from(dumped));
  expect(run.changes("nodePools.p.costPerHour")).toEqual([
    [0, 0.096],
    [20, 0],
  ]);
  expect(run.decided("DriftDetected")).toEqual([]);
});

test("the output of kubectl describe is named for what it is", async () => {
  const files = { "claim.txt": "Name:         p-x9wxq\nNamespace:\nLabels:       a=b\n              c: d: e\n" };
  expect((await attempt(from("claim.txt"), { files })).errors).toEqual([
    expect.stringContaining("kubectl get -o yaml"),
  ]);
});
