import { expect, test } from "vitest";
import { explained } from "../../support/explain.js";
import { findingsOf, kindsOf } from "../../support/findings.js";
import { among, ANY_CAPACITY, CAPACITY_TYPE, node, pool, type, withPool } from "../../support/node-pool.js";

const web = (more = {}) => ({ name: "web", replicas: 2, requests: { cpu: "500m" }, ...more });
const PROTECTED = { annotations: { "karpenter.sh/do-not-disrupt": "true" } };
const onBigNode = (workload, parts = {}) =>
  withPool({ duration: "2h", nodes: [node("big", "m8")], workloads: [workload], ...parts });
const apart = {
  podAntiAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {
        weight: 1,
        podAffinityTerm: { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { app: "web" } } },
      },
    ],
  },
};
const spot = {
  ...ANY_CAPACITY,
  instanceTypes: [type("m2", 2, 0.3, { spot: true }), type("m8", 8, 1.2, { spot: true })],
  nodes: [node("big", "m8", { capacityType: "spot" })],
};
const budgets = (...list) => ({ nodePools: [pool({}, { disruption: { budgets: list } })] });
const swings = Object.fromEntries(Array.from({ length: 12 }, (_, step) => [`${step * 6}m`, step % 2 ? 2 : 6]));

// Each has a scenario that shows it, the money that it names, and the change that its suggestion asks for.
test.each([
  [
    "PodsFitNoPool",
    onBigNode(web({ requests: { cpu: 9 } })),
    /the most is 8 cpu/,
    { instanceTypes: [type("m8", 8, 0.4), type("m32", 32, 1)] },
  ],
  [
    "PinnedAtPoolLimit",
    onBigNode(web({ requests: { cpu: 5 } }), { nodePools: [pool({}, { limits: { cpu: 8 } })] }),
    /limits.cpu/,
    { nodePools: [pool()] },
  ],
  [
    "PoolOutOfStock",
    withPool({ workloads: [web()], events: [{ at: 0, provisioningFailure: { mode: "stockout" } }] }),
    /out of stock/,
    { events: [] },
  ],
  ["DisruptionBlockedByPod", onBigNode(web(PROTECTED)), /or 0.80 at/, { workloads: [web()] }],
  [
    "DisruptionBlockedByPod",
    onBigNode(web({ pdb: { minAvailable: 2 } })),
    /maxUnavailable to 1/,
    { workloads: [web({ pdb: { maxUnavailable: 1 } })] },
  ],
  ["PoolBudgetNeverAllows", onBigNode(web(), budgets({ nodes: "0" })), /budgets.0.nodes/, budgets({ nodes: "1" })],
  [
    "PoolBudgetNeverBinds",
    onBigNode(web(), budgets({ nodes: "10%" }, { nodes: "33%", schedule: "@daily", duration: "1h" })),
    /budgets.1 allows 33%/,
    budgets({ nodes: "10%" }),
  ],
  [
    "SpotNeverShrinks",
    onBigNode(web(), spot),
    /Up to 0.60 more/,
    { nodes: [node("big", "m2", { capacityType: "spot" })] },
  ],
  [
    "NodesForPreference",
    withPool({ duration: "2h", workloads: [web({ affinity: apart })] }),
    /preferred anti-affinity/,
    { karpenter: { preferencePolicy: "Ignore" } },
  ],
  [
    "DrainNeverEnds",
    onBigNode(web(PROTECTED), { nodePools: [pool({ expireAfter: "1h" })] }),
    /no deadline/,
    { nodePools: [pool({ expireAfter: "1h", terminationGracePeriod: "5m" })] },
  ],
  [
    "LoneReplicaEvicted",
    onBigNode(web({ replicas: 1 })),
    /down 1 time/,
    { workloads: [web({ replicas: 1, ...PROTECTED })] },
  ],
  [
    "JobsKilledByDisruption",
    onBigNode({ name: "job", kind: "Job", runTime: "1h", requests: { cpu: 1 } }),
    /work lost/,
    { workloads: [{ name: "job", kind: "Job", runTime: "1h", requests: { cpu: 1 }, ...PROTECTED }] },
  ],
  [
    "NodesExpireTogether",
    withPool({
      nodePools: [pool({ expireAfter: "24h5m" })],
      nodes: ["a", "b", "c"].map((name) => node(name, "m8")),
      workloads: [web({ replicas: 3, requests: { cpu: 7 } })],
    }),
    /3 nodes of p/,
    { nodePools: [pool({ expireAfter: "Never" })] },
  ],
  [
    "ConsolidationChurn",
    withPool({ duration: "80m", workloads: [web({ replicas: swings, requests: { cpu: 1 } })] }),
    /consolidateAfter/,
    { nodePools: [pool({}, { disruption: { consolidateAfter: "15m" } })] },
  ],
])("%s is found, and goes with its cause", async (kind, scenario, words, change) => {
  const finding = (await findingsOf(scenario)).find((each) => each.kind === kind);
  expect(JSON.stringify(finding)).toMatch(words);
  expect(await kindsOf({ ...scenario, ...change })).not.toContain(kind);
});

test("a calm pool has no finding", async () => expect(await kindsOf(onBigNode(web({ replicas: 15 })))).toEqual([]));

test("a half-empty node names every gate, and how long each has kept it", async () => {
  const workloads = [web({ annotations: { "karpenter.sh/do-not-disrupt": "30m" }, age: 0 })];
  const scenario = onBigNode(web(), {
    ...spot,
    workloads,
    nodePools: [pool({ requirements: [] }, { disruption: { consolidateAfter: "40m" } })],
  });
  const early = await explained(scenario, "nodes.big", "10m");
  expect(early.answer).toMatch(/do-not-disrupt, which holds until 30m/);
  expect(early.said("also")).toMatch(
    /consolidateAfter \(40m\) runs until 40m\n.*spot m2 at 0.1\/h would do in place of its 0.4\/h/,
  );
  const late = await explained(scenario, "nodes.big", "2h");
  expect(late.said("kept for")).toBe("1h20m by SpotToSpotDisabled, 30m by PodDoNotDisrupt, 10m by NotConsolidatable");
});

test("a pending pod hears from each pool", async () => {
  const nodePools = [
    { ...pool({ taints: [{ key: "gpu", effect: "NoSchedule" }] }), name: "tainted" },
    { ...pool({ requirements: [among(CAPACITY_TYPE, "spot")] }), name: "spot" },
    { ...pool({}, { limits: { cpu: 1 } }), name: "full" },
  ];
  const { answer, said } = await explained(
    withPool({ nodePools, workloads: [web({ nodeSelector: { [CAPACITY_TYPE]: "on-demand" } })] }),
    "web",
  );
  expect(answer).toMatch(
    /tainted has the taint gpu:NoSchedule.*; spot has karpenter.sh\/capacity-type In \[spot\].*; full has used 0 cpu of its limit of 1 cpu/,
  );
  expect(said("try")).toMatch(/nodePools.full.limits.cpu/);
});

test("a node says why it has its type and why it went, and its pool what it has", async () => {
  const scenario = withPool({ workloads: [web({ replicas: { "0s": 6, "5m": 0 } })] });
  const { answer, said } = await explained(scenario, "nodes.p-1");
  expect(answer).toMatch(/is empty; saves 0.2\/h/);
  expect(said("its type")).toBe("3 types, 3 allowed, 2 large enough, m4 the cheapest; m2 at 0.1/h has 2 cpu, not 3");
  expect((await explained(scenario, "nodes.p-1", "30s")).answer).toMatch(/due to register at 1m1s/);
  expect((await explained(scenario, "nodePools.p", "3m")).answer).toMatch(/1 claim \(m4\/on-demand:1\) at 0.2\/h/);
});
