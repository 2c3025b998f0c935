import fc from "fast-check";
import { expect, test } from "vitest";
import { checkClusters } from "../../properties/random-cluster.js";
import { node, workload } from "../../support/cluster.js";
import { play } from "../../support/play.js";
import { attempt } from "../../support/scenario.js";

const cpuHpa = (averageUtilization, more = {}) => ({
  maxReplicas: 20,
  metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization } } }],
  ...more,
});
const onFourCores = (workloads, totals, more = {}) =>
  play({
    duration: "10m",
    nodes: [node("a")],
    workloads,
    metrics: Object.entries(totals).map(([name, total]) => ({ workload: name, name: "cpu", total })),
    ...more,
  });

test.each([
  ["in proportion to requests", workload("x", "500m"), workload("y", "1500m"), [10, 10], [9, 7]],
  ["but no pod gets more than it wants", workload("x", 1), workload("y", 1), [0.8, 10], [0, 6.8]],
  ["or more than its limit", workload("x", 1, { limits: { cpu: 1.5 } }), workload("y", 1), [10, 10], [8.5, 7.5]],
  ["and all is served that just fits", workload("x", 0.1, { replicas: 3 }), workload("y", 1), [4, 0], [0, 0]],
])("a full node is shared %s", async (_, x, y, totals, unmet) => {
  const run = await onFourCores([x, y], { x: totals[0], y: totals[1] });
  expect([run.at(60, "metrics.x:cpu.unmet"), run.at(60, "metrics.y:cpu.unmet")]).toEqual(unmet);
});

test("a neighbour's step changes a pod's share, and the shortage is said once", async () => {
  const run = await onFourCores([workload("x", 1), workload("y", 1)], { x: 3.5, y: { "0s": 0.5, "2m": 1, "4m": 0 } });
  expect(run.changes("metrics.x:cpu.unmet")).toEqual([
    [0, 0],
    [120, 0.5],
    [240, 0],
  ]);
  expect(run.decided("NodeOutOfCpu")).toMatchObject([
    { atMs: 120_000, details: { allWant: 4.5, wants: 3.5, gets: 3 } },
  ]);
});

test.each(["0s", "30s"])("the HPA sees what pods get, with a metrics delay of %s", async (metricsDelay) => {
  // Two pods fill the node at 100% of their requests, so a target of 80% asks for 3 and no more.
  const web = workload("web", 2, { replicas: 2, hpa: cpuHpa(80, { minReplicas: 2 }) });
  const run = await onFourCores([web], { web: { "0s": 3, "2m": 40 } }, { hpaController: { metricsDelay } });
  expect([run.at("9m", "workloads.web.cpuUtilization"), run.summary.workloads.web.peakReplicas]).toEqual([1, 3]);
});

test("a node whose pods request more than it has has no idle cpu", async () => {
  const containers = [{ name: "c", resources: { requests: { cpu: 3 } } }];
  const manifests = [
    { kind: "Node", metadata: { name: "a" }, status: { allocatable: { cpu: 2 } } },
    { kind: "Pod", metadata: { name: "p" }, spec: { nodeName: "a", containers } },
  ];
  const run = await play({ duration: "1h", manifests, metrics: [{ workload: "p", name: "cpu", total: 2.5 }] });
  expect([run.summary.idleCoreHours, run.at(0, "metrics.p:cpu.unmet")]).toEqual([0, 0.5]);
});

test.each([
  [[1, 2, 2, 1], 1],
  [[1, 2, 3, 1], 0],
  [[1, 1.5, 1.5, 1], 0],
])("a replay of %j cores under two limits of 1 gives %i warning", async (values, warnings) => {
  const csv = `time,cpu\n${values.map((value, index) => `${index * 600},${value}`).join("\n")}`;
  const scenario = {
    workloads: [workload("web", 1, { replicas: 2, limits: { cpu: 1 } })],
    metrics: [{ workload: "web", name: "cpu", total: { file: "cpu.csv" } }],
  };
  const loaded = await attempt(scenario, { files: { "cpu.csv": csv } });
  expect(loaded.warnings.filter((text) => text.includes("true demand was higher"))).toHaveLength(warnings);
});

const loaded = fc.record({
  cpu: fc.constantFrom(0.1, 0.5, 1),
  limit: fc.constantFrom(undefined, 1, 2),
  replicas: fc.integer({ min: 1, max: 4 }),
  startupTime: fc.constantFrom(0, 25),
  totals: fc.array(fc.integer({ min: 0, max: 24 }), { minLength: 3, maxLength: 3 }),
  servingPods: fc.constantFrom(undefined, undefined, 2),
});
const crowded = (nodes, specs, hpa?) => ({
  duration: "12m",
  nodes,
  workloads: specs.map(({ cpu, limit, replicas, startupTime }, index) =>
    workload(`w${index}`, cpu, { replicas, startupTime, limits: { cpu: limit }, hpa }),
  ),
  metrics: specs.map(({ totals, servingPods }, index) => ({
    workload: `w${index}`,
    name: "cpu",
    servingPods,
    total: Object.fromEntries(totals.map((halves, step) => [`${step * 200 + index * 7}s`, halves / 2])),
  })),
});
const someLoaded = fc.array(loaded, { minLength: 1, maxLength: 4 });

test("pods use no more cpu than their node has, and served and unmet add up to demand", () =>
  checkClusters(
    60,
    async (specs) => {
      const run = await play(crowded([node("a")], specs, cpuHpa(150)));
      for (let at = 0; at < 720; at += 13) {
        const used = specs.map(({ cpu }, index) => {
          const read = (field) => run.at(at, `workloads.w${index}.${field}`) ?? 0;
          const served = read("cpuUtilization") * read("ready") * cpu;
          // Each pod's share is rounded up to a thousandth.
          expect(
            Math.abs(served + run.at(at, `metrics.w${index}:cpu.unmet`) - run.at(at, `metrics.w${index}:cpu.value`)),
          ).toBeLessThan(0.021);
          return served;
        });
        expect(used.reduce((sum, cores) => sum + cores)).toBeLessThanOrEqual(4 + 1e-9);
      }
    },
    someLoaded,
  ));

test("reading ahead on crowded nodes changes no count", () =>
  checkClusters(
    40,
    async ([specs, metricsDelay]) => {
      const scenario = { ...crowded([node("a"), node("b")], specs, cpuHpa(200)), hpaController: { metricsDelay } };
      const [fast, plain] = [await play(scenario), await play(scenario, { traced: true })];
      expect(fast.signals).toEqual(plain.signals);
    },
    fc.tuple(someLoaded, fc.constantFrom(0, 20)),
  ));
