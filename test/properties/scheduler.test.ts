// Each shortcut of the scheduler against its plain form, on clusters so full that pods wait for each other.
import fc from "fast-check";
import { expect, test } from "vitest";
import { simulate, startSimulation } from "../../src/simulation/simulate.js";
import { countRefusals, refusalTexts } from "../../src/state/placement/refusal-text.js";
import { Refusal } from "../../src/state/placement/refusal.js";
import { copyHosts, naiveFits } from "../reference/naive-filters.js";
import { naively } from "../reference/naive.js";
import { HOSTNAME, ZONE } from "../support/cluster.js";
import { scenarioFrom } from "../support/scenario.js";
import { checkClusters } from "./random-cluster.js";

const oneOf = (...values) => fc.constantFrom(...values);
const team = oneOf("red", "blue");
const term = fc.record({
  labelSelector: team.map((name) => ({ matchLabels: { team: name } })),
  topologyKey: oneOf(ZONE, HOSTNAME),
});
const requiring = (kind) =>
  term.map((each) => ({ affinity: { [kind]: { requiredDuringSchedulingIgnoredDuringExecution: [each] } } }));
const spreading = fc.tuple(term, oneOf("Ignore", "Honor")).map(([each, nodeTaintsPolicy]) => ({
  topologySpreadConstraints: [{ ...each, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", nodeTaintsPolicy }],
}));
const count = fc.integer({ min: 0, max: 4 });

const workload = fc.record({
  team,
  counts: fc.tuple(count, count, count, count),
  cpu: oneOf("500m", 1, 2, 3),
  priority: oneOf(-5, 0, 0, 10, 100),
  preemptionPolicy: oneOf("PreemptLowerPriority", "PreemptLowerPriority", "Never"),
  shutdownTime: oneOf(0, 15, 28),
  rules: fc.oneof(fc.constant({}), requiring("podAffinity"), requiring("podAntiAffinity"), spreading),
});

const crowdedCluster = fc
  .record({
    seed: fc.nat(100),
    size: fc.integer({ min: 1, max: 4 }),
    specs: fc.array(workload, { minLength: 3, maxLength: 6 }),
    lostAt: oneOf(25, 50),
  })
  .map(({ seed, size, specs, lostAt }) => ({
    seed,
    duration: "90s",
    nodeGroups: [
      {
        name: "g",
        size,
        maxSize: size + 1,
        zones: ["a", "b"],
        provisionTime: 10,
        allocatable: { cpu: 4, memory: "8Gi" },
      },
    ],
    workloads: specs.map(({ team: name, counts, cpu, rules, ...rest }, index) => ({
      ...rest,
      ...rules,
      name: `w${index}`,
      labels: { app: `w${index}`, team: name },
      requests: { cpu },
      replicas: Object.fromEntries(counts.map((replicas, step) => [`${step * (10 + index)}s`, replicas])),
    })),
    events: [{ at: lostAt, nodeLoss: { group: "g", count: 1 } }],
  }));

function podHistory(scenario) {
  const { world, finish } = startSimulation(scenario);
  const changes = [];
  world.cluster.onPodChange((pod, change) =>
    changes.push(`${world.clock.nowMs} ${pod.name} ${change} ${pod.node?.name} ${pod.deletionCause}`),
  );
  finish();
  return changes;
}

test("lines, wake-ups, skipped hosts, tallies and cached scores bind and preempt as trying everything afresh does", async () => {
  let preemptions = 0;
  const agrees = async (input) => {
    const scenario = await scenarioFrom(input);
    const fast = podHistory(scenario);
    expect(fast).toEqual(naively(() => podHistory(scenario)));
    preemptions += fast.filter((change) => /terminating .* preempted$/.test(change)).length;
  };
  await checkClusters(100, agrees, crowdedCluster);
  expect(preemptions).toBeGreaterThan(50);
});

test("the filters agree with a plain count on every host, and refusals counted by kind with those counted one by one", async () => {
  let compared = 0;
  const agrees = async (input) => {
    const { world, finish } = startSimulation(await scenarioFrom(input));
    const { placement, pendingPods } = world.cluster;
    world.scheduler.reports.onPass(() => {
      const nodes = copyHosts(placement);
      for (const pod of pendingPods) {
        const counted = countRefusals(placement, pod.shape).flatMap(({ reason, nodes: n }) => Array(n).fill(reason));
        const each = placement.hosts.flatMap((host) => refusalTexts(placement, pod.shape, host));
        expect(counted.sort()).toEqual(each.sort());
        const plain = nodes.map((node) => naiveFits(pod, node, nodes));
        expect(placement.hosts.map((host) => placement.fits(pod.shape, host))).toEqual(plain);
        expect(placement.hosts.map((host) => placement.refusal(pod.shape, host) === Refusal.None)).toEqual(plain);
        compared++;
      }
    });
    finish();
  };
  await checkClusters(20, agrees, crowdedCluster);
  expect(compared).toBeGreaterThan(300);
});

test("a pending pod's message accounts for every node, those kept for nominees too", () =>
  checkClusters(
    30,
    async (input) => {
      const { signals } = simulate(await scenarioFrom(input), { records: (name) => name.endsWith(".pendingReason") });
      const messages = [...signals.values()].flatMap(({ values }) => values).filter((text) => /^0\//.test(text));
      expect(signals.size).toBeGreaterThan(0);
      for (const message of messages) {
        const [nodes, ...refusing] = message.match(/(?<=[/:,] ?)\d+(?= )/g).map(Number);
        expect(
          refusing.reduce((sum, each) => sum + each, 0),
          message,
        ).toBe(nodes);
      }
    },
    crowdedCluster,
  ));
