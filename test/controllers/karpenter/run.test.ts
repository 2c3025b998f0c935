import { expect, test, vi } from "vitest";
import { Fleet } from "../../../src/controllers/karpenter/run/cloud/fleet.js";
import { OpenClaim } from "../../../src/controllers/karpenter/run/scheduling/open-claim.js";
import { simulate } from "../../../src/simulation/simulate.js";
import {
  among,
  ANY_CAPACITY,
  CAPACITY_TYPE,
  node,
  pool,
  type,
  TYPES,
  withPool,
  ZONE,
} from "../../support/node-pool.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

// What the recordings leave out. The expected values follow from upstream's source.

const web = (more = {}) => ({ name: "web", replicas: 1, requests: { cpu: 1 }, ...more });
const launched = (run) =>
  run.decided("Launched").map(({ details }) => `${details.instanceType}/${details.capacityType}`);

test("a replacement is narrowed to spot, and so does not fall back to on-demand", async () => {
  const run = await play(
    withPool({
      ...ANY_CAPACITY,
      duration: "1m",
      instanceTypes: [type("m2", 2, 0.3, { spot: true }), type("m4", 4, 0.2)],
      nodes: [node("big", "m4")],
      workloads: [web()],
      events: [{ at: 0, provisioningFailure: { mode: "stockout", capacityType: "spot" } }],
    }),
  );
  expect(run.decided("InsufficientCapacity")[0].details.outOfStock.map(({ capacityType }) => capacityType)).toEqual([
    "spot",
    "spot",
  ]);
  expect(launched(run)).toEqual([]);
  expect(run.at("1m", "nodes.big.status")).toBe("ready");
});

test("a replacement that allows both carries the requirement for spot", async () => {
  const request = vi.spyOn(Fleet.prototype, "request");
  await play(
    withPool({
      ...ANY_CAPACITY,
      instanceTypes: [type("m2", 2, 0.3, { spot: true }), type("m4", 4, 0.2)],
      nodes: [node("big", "m4")],
      workloads: [web()],
    }),
  );
  expect(String(request.mock.calls[0][0].requirements.get(CAPACITY_TYPE))).toBe("In [spot]");
  request.mockRestore();
});

test.each([
  [15, []],
  [14, ["t15/spot"]],
])(
  "spot-to-spot lists the 15 cheapest of 20 types: with %i out of stock it launches %j",
  async (outOfStock, expected) => {
    const cheaper = Array.from({ length: 20 }, (_, index) =>
      type(`t${index + 1}`, 2, 0.1 + index / 100, { spot: true }),
    );
    const run = await play(
      withPool({
        ...ANY_CAPACITY,
        duration: 20,
        karpenter: { featureGates: { SpotToSpotConsolidation: true } },
        instanceTypes: [...cheaper, type("big", 8, 3, { spot: true })],
        nodes: [node("old", "big", { capacityType: "spot" })],
        workloads: [web()],
        events: [
          {
            at: 0,
            provisioningFailure: {
              mode: "stockout",
              instanceType: cheaper.slice(0, outOfStock).map(({ name }) => name),
            },
          },
        ],
      }),
    );
    expect(launched(run)).toEqual(expected);
    expect(run.decided("InsufficientCapacity")).toHaveLength(1 - expected.length);
  },
);

const claimIn = (zone) => [
  {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: "disk" },
    spec: {
      nodeAffinity: {
        required: { nodeSelectorTerms: [{ matchExpressions: [among("topology.ebs.csi.aws.com/zone", zone)] }] },
      },
    },
  },
  { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" }, spec: { volumeName: "disk" } },
];
const mounting = web({ volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] });

test.each(["a", "b"])("a node is launched in the zone of its pod's volume, %s", async (zone) => {
  const run = await play(withPool({ manifests: claimIn(zone), workloads: [mounting] }));
  expect(run.at("2m", "nodes.p-1.zone")).toBe(zone);
  expect(run.at("2m", "workloads.web.ready")).toBe(1);
});

test("no node is launched for a volume in a zone that the pool lacks", async () => {
  const elsewhere = await play(withPool({ manifests: claimIn("c"), workloads: [mounting] }));
  expect(elsewhere.decided("NoPoolFits")[0].details.pools).toEqual([
    { pool: "p", cause: "volume", key: ZONE, wanted: "In [c]", allowed: "In [a, b]" },
  ]);
  expect(launched(elsewhere)).toEqual([]);
});

test("pods that a quota refuses get no node", async () => {
  const quota = {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "q" },
    spec: { hard: { "requests.cpu": "2" } },
  };
  expect(launched(await play(withPool({ manifests: [quota], workloads: [web({ replicas: 8 })] })))).toEqual([
    "m2/on-demand",
  ]);
});

const staticPool = (more, events = []) =>
  play(
    withPool({
      duration: "20m",
      karpenter: { featureGates: { StaticCapacity: true } },
      nodePools: [pool({}, more)],
      events,
      workloads: [web({ replicas: 9 })],
    }),
  );

test("a static pool keeps its replicas of the cheapest type, within its limit, whatever the pods need", async () => {
  const run = await staticPool({ replicas: 2, limits: { nodes: 3 } }, [
    { at: "5m", set: { "nodePools.p.replicas": 5 } },
    { at: "10m", set: { "nodePools.p.replicas": 1 } },
  ]);
  expect(run.changes("nodePools.p.mix")).toEqual([
    [0, "m2/on-demand:2"],
    [300, "m2/on-demand:3"],
    [605, "m2/on-demand:1"],
  ]);
});

test("a static pool replaces a drifted node one for one, the new one first", async () => {
  const run = await staticPool({ replicas: 2 }, [
    { at: "5m", set: { "nodePools.p.template.spec.expireAfter": "100h" } },
  ]);
  expect(run.changes("nodePools.p.claims").map(([, claims]) => claims)).toEqual([2, 3, 2, 3, 2]);
  expect(run.summary.nodePools.p.drifted).toBe(2);
});

test("a lost node is replaced only for its pods", async () => {
  const run = await play(
    withPool({ nodes: [node("n", "m2")], workloads: [web()], events: [{ at: "1m", nodeLoss: { nodes: ["n"] } }] }),
  );
  expect(run.changes("nodePools.p.claims")).toEqual([
    [0, 1],
    [60, 0],
    [61, 1],
  ]);
  expect(run.changes("workloads.web.ready").at(-1)).toEqual([151, 1]);
});

test("a node group's nodes take pods, and Karpenter never removes them", async () => {
  const nodeGroups = [{ name: "g", minSize: 1, maxSize: 1, allocatable: { cpu: 2, memory: "8Gi" }, pricePerHour: 1 }];
  const run = await play(withPool({ nodeGroups, workloads: [web({ replicas: { "0s": 4, "5m": 0 } })] }));
  expect(launched(run)).toEqual(["m2/on-demand"]);
  expect([run.at("4m", "cluster.costPerHour"), run.at("10m", "cluster.costPerHour")]).toEqual([1.1, 1]);
});

test("KEDA wakes a workload from zero onto a pool with no node, and both go back to zero", async () => {
  const keda = { cooldownPeriod: 60, triggers: [{ type: "prometheus", name: "load", metadata: { threshold: "10" } }] };
  const run = await play(
    withPool({
      duration: "15m",
      workloads: [{ name: "web", requests: { cpu: 1 }, keda }],
      metrics: [{ name: "load", value: { "0s": 0, "1m": 5, "5m": 0 } }],
    }),
  );
  // The poll at 60s, a batch of 1s, and 90s for the node.
  expect(run.changes("workloads.web.ready")[1]).toEqual([151, 1]);
  expect(run.changes("nodePools.p.nodes").map(([, nodes]) => nodes)).toEqual([0, 1, 0]);
});

test("runners that wait from 0s get a node after a batch of 1s", async () => {
  const run = await play(
    withPool({ runners: [{ name: "ci", repository: "acme/app", replicas: 1, requests: { cpu: 1 } }] }),
  );
  expect(run.changes("nodePools.p.claims")).toEqual([
    [0, 0],
    [1, 1],
  ]);
});

test("a launch gives its funnel and the next size down", async () => {
  const run = await play(
    withPool({
      instanceTypes: [...TYPES, type("x", 16, 0.01)],
      nodePools: [pool({ requirements: [among("node.kubernetes.io/instance-type", "m2", "m4", "m8")] })],
      workloads: [web({ replicas: 3 })],
    }),
  );
  expect(run.decided("Launched")[0].details).toMatchObject({
    instanceType: "m4",
    funnel: { offered: 4, allowed: 3, compatible: 3, largeEnough: 2, launchable: 2 },
    nextSizeDown: { instanceType: "m2", resource: "cpu", needed: 3000, allocatable: 2000 },
  });
  // 599s at 0.2 an hour.
  expect(run.summary.nodePools.p.cost).toBeCloseTo((599 * 0.2) / 3600, 9);
});

test("a pass that needs more than 50,000 claims is refused", async () => {
  const workloads = [web({ replicas: 50_001, requests: { cpu: 8 } })];
  const scenario = await scenarioFrom(withPool({ workloads }));
  expect(() => simulate(scenario)).toThrow("its pods take the run past the limit of 50000 nodes");
});

test("a claim that is full is not tried again for each pod", async () => {
  const tries = vi.spyOn(OpenClaim.prototype, "isTooFullFor");
  const run = await play(withPool({ duration: 2, workloads: [web({ replicas: 200, requests: { cpu: 4 } })] }));
  const { length } = tries.mock.calls;
  tries.mockRestore();
  expect(run.decided("Launched")).toHaveLength(100);
  expect(length).toBeLessThanOrEqual(2 * 200);
});

test("twice the workloads with anti-affinity take twice the looks at pods' labels, not four times", async () => {
  const looksWith = async (count) => {
    const workloads = Array.from({ length: count }, (_, index) => {
      const labels = { app: `w${index}` };
      const term = { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: labels } };
      const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
      return web({ name: labels.app, labels, affinity });
    });
    const scenario = await scenarioFrom(withPool({ duration: 2, workloads }));
    let looks = 0;
    for (const { template } of scenario.workloads) {
      const { labels } = template;
      Object.defineProperty(template, "labels", { get: () => ++looks && labels });
    }
    simulate(scenario);
    return looks;
  };
  expect((await looksWith(100)) / (await looksWith(50))).toBeCloseTo(2, 1);
});
