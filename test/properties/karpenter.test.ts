import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Bounds } from "../../src/controllers/karpenter/run/disruption/bounds.js";
import { Verdicts } from "../../src/controllers/karpenter/run/disruption/verdicts.js";
import { startSimulation } from "../../src/simulation/simulate.js";
import { sum } from "../reference/naive-filters.js";
import { naivePack } from "../reference/naive-packer.js";
import { among, CAPACITY_TYPE, ZONE } from "../support/node-pool.js";
import { play } from "../support/play.js";
import { scenarioFrom } from "../support/scenario.js";
import { checkClusters } from "./random-cluster.js";

const oneOf = (...values) => fc.constantFrom(...values);
const between = (min, max) => fc.integer({ min, max });
const named = (prefix, arbitrary, minLength, maxLength) =>
  fc
    .array(arbitrary, { minLength, maxLength })
    .map((all) => all.map((each, index) => ({ ...each, name: `${prefix}${index}` })));

const types = named(
  "t",
  fc.record({
    cpu: oneOf(2, 4, 8, 16),
    perCore: oneOf(2, 4),
    arch: oneOf("amd64", "amd64", "arm64"),
    rate: between(30, 60),
    zones: oneOf(["a", "b"], ["a", "b"], ["a"]),
  }),
  2,
  6,
).map((all) =>
  all.map(({ cpu, perCore, rate, zones, ...rest }) => ({
    ...rest,
    cpu,
    memory: cpu * perCore,
    offerings: zones.map((zone, index) => ({ zone, pricePerHour: (cpu * rate + index) / 1000 })),
  })),
);
const pools = named(
  "p",
  fc.record({
    weight: oneOf(1, 1, 50),
    tainted: oneOf(false, false, true),
    limit: oneOf(undefined, 24, 48),
    budget: oneOf("1", "3", "20%", "100%"),
    wait: oneOf(0, 60),
  }),
  1,
  3,
);
const workloads = named(
  "w",
  fc.record({
    cpu: oneOf(0.25, 0.5, 1, 3),
    memory: oneOf(0.5, 1, 6),
    counts: fc.array(between(0, 12), { minLength: 4, maxLength: 4 }),
    zone: oneOf(undefined, undefined, "a", "b"),
    arch: oneOf(undefined, undefined, "amd64"),
    tolerant: fc.boolean(),
    alone: oneOf(false, false, false, true),
    spread: oneOf(undefined, undefined, "DoNotSchedule", "ScheduleAnyway"),
    spare: oneOf(undefined, 1, 2),
  }),
  1,
  5,
);
const cluster = fc.record({ types, pools, workloads });

function scenarioOf(random, duration = "20m") {
  const own = (name) => ({ labelSelector: { matchLabels: { app: name } } });
  return {
    duration,
    instanceTypes: random.types.map(({ name, cpu, memory, arch, offerings }) => ({
      name,
      capacity: { cpu, memory: `${memory}Gi` },
      labels: { "kubernetes.io/arch": arch },
      offerings,
    })),
    nodePools: random.pools.map(({ name, weight, tainted, limit, budget, wait }) => ({
      name,
      weight,
      template: {
        spec: {
          requirements: [among(CAPACITY_TYPE, "on-demand")],
          taints: tainted ? [{ key: "special", effect: "NoSchedule" }] : [],
        },
      },
      limits: limit && { cpu: limit },
      disruption: { consolidateAfter: wait, budgets: [{ nodes: budget }] },
    })),
    workloads: random.workloads.map(({ name, cpu, memory, counts, zone, arch, tolerant, alone, spread, spare }) => ({
      name,
      replicas: Object.fromEntries(counts.map((count, step) => [`${step * 4}m`, count])),
      requests: { cpu, memory: `${memory}Gi` },
      startupTime: 10,
      nodeSelector: { [ZONE]: zone, "kubernetes.io/arch": arch },
      tolerations: tolerant ? [{ key: "special", operator: "Exists" }] : [],
      affinity: alone
        ? {
            podAntiAffinity: {
              requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "kubernetes.io/hostname", ...own(name) }],
            },
          }
        : undefined,
      topologySpreadConstraints: spread && [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: spread, ...own(name) }],
      pdb: spare && { maxUnavailable: spare },
    })),
  };
}

test("no pool passes its limit or its budget, no node is overcommitted, and no eviction breaks a PodDisruptionBudget", async () => {
  const seen = { commands: 0, evictions: 0 };
  const property = async (random) => {
    const scenario = await scenarioFrom(scenarioOf(random));
    const checkBudgets = () => {
      seen.commands++;
      for (const { name, budget } of random.pools) {
        const nodes = world.cluster.nodes.filter(
          ({ pool, condition }) => pool === `nodePools.${name}` && condition === "ready",
        );
        const allowed = budget.endsWith("%") ? Math.ceil((nodes.length * parseInt(budget)) / 100) : Number(budget);
        const going = nodes.filter((node) => node.hasTaint("karpenter.sh/disrupted"));
        // A pool that shrinks can come to have more on their way out than it would now allow.
        if (going.some((node) => !earlier.has(node))) assert.ok(going.length <= allowed);
        for (const node of going) earlier.add(node);
      }
    };
    const earlier = new Set();
    const { world, finish } = startSimulation(scenario, {
      records: (signal) => signal.endsWith(".cpu"),
      onDecision: ({ reason }) => ["Empty", "Underutilized"].includes(reason) && checkBudgets(),
    });
    const wasReady = new Set();
    world.cluster.onPodChange((pod, change) => {
      if (change === "ready") wasReady.add(pod);
      if (change === "bound")
        for (const name of ["cpu", "memory"])
          assert.ok(sum(pod.node.host.pods, ({ shape }) => shape[name]) <= pod.node.machine.allocatable[name]);
      const { spare } = random.workloads.find(({ name }) => pod.owner.subject === `workloads.${name}`);
      if (change !== "terminating" || pod.deletionCause !== "evicted" || !spare || !wasReady.has(pod)) return;
      seen.evictions++;
      assert.ok(pod.owner.readyPods >= pod.owner.replicas - spare);
    });
    const { signals } = finish();
    for (const { name, limit = Infinity } of random.pools)
      assert.ok(Math.max(...signals.get(`nodePools.${name}.cpu`).values) <= limit);
  };
  await checkClusters(60, property, cluster);
  expect(Math.min(seen.commands, seen.evictions)).toBeGreaterThan(20);
});

test("the packer buys what a plain one does", () =>
  checkClusters(
    100,
    async (random) => {
      const unspread = random.workloads.map((each) => ({ ...each, spread: undefined }));
      const run = await play(scenarioOf({ ...random, workloads: unspread }, "2s"));
      const bought = run.decided("Launched").map(({ details }) => ({
        pool: details.pool,
        pods: details.pods.flatMap(({ subject, pods }) => Array(pods).fill(subject.split(".")[1])).sort(),
        price: details.pricePerHour,
      }));
      const plain = naivePack(
        random.pools,
        random.types,
        unspread.flatMap((each) => Array(each.counts[0]).fill(each)),
      );
      const inOrder = (claims) => claims.map((claim) => JSON.stringify(claim)).sort();
      expect(inOrder(bought)).toEqual(inOrder(plain));
    },
    cluster,
  ));

test("consolidation decides the same when every simulation is run in full", async () => {
  let ruledOut = 0;
  const actions = async (random) =>
    (await play(scenarioOf(random))).decisions
      .filter(({ action }) => action !== "keep")
      .map(({ details, ...rest }) => ({ ...rest, details: { ...details, onlyForPreference: null } }));
  const property = async (random) => {
    const explains = vi.spyOn(Verdicts.prototype, "wantsReason").mockReturnValue(false);
    const bounds = vi.spyOn(Bounds.prototype, "rulesOut");
    const fast = await actions(random);
    ruledOut += bounds.mock.results.filter(({ value }) => value).length;
    bounds.mockReturnValue(false);
    explains.mockReturnValue(true);
    const plain = await actions(random);
    vi.restoreAllMocks();
    expect(fast).toEqual(plain);
  };
  await checkClusters(50, property, cluster);
  expect(ruledOut).toBeGreaterThan(100);
});
