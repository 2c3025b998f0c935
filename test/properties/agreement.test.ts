import { expect, test } from "vitest";
import { simulate } from "../../src/simulation/simulate.js";
import { naively } from "../reference/naive.js";
import { scenarioFrom } from "../support/scenario.js";
import { CALM_FROM_SECONDS, checkClusters, randomCluster } from "./random-cluster.js";

function history(scenario, plan = { records: () => true }) {
  const decisions = [];
  const onDecision = ({ atMs, subject, action, from, to, reason, routine }) => {
    if (!routine) decisions.push(`${atMs} ${subject} ${action} ${from} ${to} ${reason}`);
  };
  const { signals, summary } = simulate(scenario, { ...plan, onDecision });
  return { decisions, summary, signals };
}

test("the fast scheduler and planner decide as the naive ones do", () =>
  checkClusters(60, async (input) => {
    const scenario = await scenarioFrom(input);
    expect(history(scenario)).toEqual(naively(() => history(scenario)));
  }));

test("they also agree on a cluster that is large enough for the scheduler to sample it", async () => {
  const scenario = await scenarioFrom({
    duration: "2m",
    clusterAutoscaler: { "scale-down-unneeded-time": "30s" },
    nodeGroups: [
      { name: "g", size: 130, maxSize: 140, zones: ["a", "b", "c"], allocatable: { cpu: 4, memory: "8Gi" } },
    ],
    workloads: [{ name: "web", replicas: { "0s": 90, "20s": 160, "70s": 120 }, requests: { cpu: 1, memory: "1Gi" } }],
  });
  const fast = history(scenario);
  expect(fast.summary.evictions).toBeGreaterThan(0);
  expect(fast).toEqual(naively(() => history(scenario)));
});

test("they agree with more sizes of pod than the scheduler remembers, on a cluster that fills up", async () => {
  const workloads = Array.from({ length: 40 }, (_, index) => ({
    name: `w${index}`,
    replicas: { "0s": 1, "20s": 3, "50s": 1, "70s": 2 },
    requests: { cpu: `${900 + 23 * index}m`, memory: `${3000 - 50 * index}Mi` },
  }));
  const nodeGroups = [{ name: "g", size: 34, maxSize: 40, zones: ["a", "b"], allocatable: { cpu: 4, memory: "8Gi" } }];
  const scenario = await scenarioFrom({ duration: "2m", nodeGroups, workloads });
  const fast = history(scenario);
  expect(fast.summary.pendingPodMinutes).toBeGreaterThan(0);
  expect(fast).toEqual(naively(() => history(scenario)));
});

test("recording and tracing everything changes no result", () =>
  checkClusters(30, async (input) => {
    const scenario = await scenarioFrom(input);
    const [bare, full] = [history(scenario, {}), history(scenario, { records: () => true, traces: () => true })];
    expect(full.decisions).toEqual(bare.decisions);
    expect(full.summary).toEqual(bare.summary);
  }));

test("once faults and load changes stop, the cluster settles", () => {
  // Rules between pods can keep the real autoscaler adding and removing nodes for ever, since it never scores.
  const plainPods = randomCluster.map((input) => ({
    ...input,
    duration: "5h",
    workloads: input.workloads.map((workload) => ({ ...workload, affinity: null, topologySpreadConstraints: null })),
  }));
  const settles = async (input) => {
    const { signals } = history(await scenarioFrom(input), {
      records: (signal) => /\.(target|nodes|ready|pending)$/.test(signal),
    });
    const lastChangeMs = Math.max(...[...signals.values()].map(({ timesMs }) => timesMs.at(-1)));
    expect(lastChangeMs / 1000).toBeLessThan(CALM_FROM_SECONDS + 3 * 3600);
  };
  return checkClusters(60, settles, plainPods);
});
