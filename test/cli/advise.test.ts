import { describe, expect, it } from "vitest";
import { adviseScenario, loadScenario } from "../../src/index.js";
import { folderWith, runCli } from "../support/cli.js";

const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const allocatable = { cpu: 4, memory: "16Gi" };
const cpuHpa = (averageUtilization, minReplicas, maxReplicas) => ({
  minReplicas,
  maxReplicas,
  metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization } } }],
});

async function adviceFor(scenario, files = {}) {
  const cwd = folderWith({ "s.yaml": scenario, ...files });
  const json = async (...args) => JSON.parse((await runCli([...args, "-o", "json"], { cwd })).stdout);
  const result = await json("advise", "s.yaml", "--workers", "1");
  for (const { set, summary, passed } of [...result.advice, ...(result.combined ? [result.combined] : [])]) {
    const flags = Object.entries(set).flatMap(([path, value]) => ["--set", `${path}=${JSON.stringify(value)}`]);
    expect(await json("s.yaml", ...flags)).toMatchObject({ summary, passed });
  }
  return { ...result, text: (await runCli(["advise", "s.yaml", "--workers", "1"], { cwd })).stdout };
}

const TWICE_BLOCKED = {
  duration: "10h",
  nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 4, size: 2, pricePerHour: 1 }],
  workloads: [
    { name: "api", requests: { cpu: "3400m" }, placement: { "g-1": 1 } },
    {
      name: "cache",
      requests: { cpu: "100m" },
      placement: { "g-2": 1 },
      volumes: ["a", "b"].map((name) => ({ name, emptyDir: {} })),
    },
    { name: "reports", requests: { cpu: "100m" }, placement: { "g-2": 1 }, annotations: { [SAFE_TO_EVICT]: "false" } },
    { name: "redis", requests: { cpu: "100m" }, placement: { "g-2": 1 }, pdb: { minAvailable: 1 } },
  ],
};

describe("every piece of advice, which adviceFor runs again with its flags", () => {
  it("lifts all of a node's blockers together, and measures the saving", async () => {
    const { advice, text } = await adviceFor(TWICE_BLOCKED);
    expect(advice.map(({ set }) => set)).toEqual([
      {
        [`workloads.cache.annotations.${SAFE_TO_EVICT}-local-volumes`]: "a,b",
        [`workloads.reports.annotations.${SAFE_TO_EVICT}`]: null,
        "workloads.redis.pdb.minAvailable": null,
        "workloads.redis.pdb.maxUnavailable": 1,
      },
    ]);
    // One node at 1 an hour goes at 10m15s of 10h.
    expect(advice[0].savingPerMonth).toBeCloseTo(730 * (1 - 615 / 36_000), 0);
    expect(text).toContain("evictions 0 → 3");
    expect(text).toMatch(/PodDisruptionBudget redis: maxUnavailable: 1, in place of minAvailable \(s\.yaml:\d+\)/);
  });

  it("is withheld if it breaks an expectation", async () => {
    const { advice, text } = await adviceFor({ ...TWICE_BLOCKED, expect: [{ "summary.evictions": 0 }] });
    expect(advice).toEqual([]);
    expect(text).toContain("1 other costs less, but breaks");
  });

  it("reaches the pods of a dump", async () => {
    const node = (name) => ({
      apiVersion: "v1",
      kind: "Node",
      metadata: { name, labels: { agentpool: "g", "node.kubernetes.io/instance-type": "m5.xlarge" } },
      status: { allocatable: { ...allocatable, pods: 110 }, conditions: [{ type: "Ready", status: "True" }] },
    });
    const pod = (name, nodeName, cpu, annotations) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        name: `${name}-0`,
        labels: { app: name },
        annotations,
        ownerReferences: [{ apiVersion: "apps/v1", kind: "StatefulSet", name, controller: true }],
      },
      spec: { nodeName, containers: [{ name, resources: { requests: { cpu } } }] },
      status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
    });
    const items = [
      node("a"),
      node("b"),
      pod("db", "a", "3500m", {}),
      pod("logs", "b", "100m", { [SAFE_TO_EVICT]: "false" }),
    ];
    const { advice } = await adviceFor(
      { duration: "1h", manifests: ["dump.json"] },
      { "dump.json": JSON.stringify({ kind: "List", apiVersion: "v1", items }) },
    );
    expect(advice).toMatchObject([
      { set: { [`workloads.logs.annotate.${SAFE_TO_EVICT}`]: "-" }, summary: { evictions: 1 } },
    ]);
  });

  it("fixes a failed expectation first, lifting the limit behind a limit", async () => {
    const { advice, passed } = await adviceFor({
      duration: "1h",
      nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 1, pricePerHour: 1 }],
      workloads: [{ name: "web", requests: { cpu: 1 }, limits: { cpu: 1 }, hpa: cpuHpa(80, 2, 4) }],
      metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "10m": 6 } }],
      expect: [{ from: "20m", "workloads.web.unmetFraction": 0 }],
    });
    expect(passed).toBe(false);
    expect(advice[0]).toMatchObject({
      passed: true,
      set: { "workloads.web.hpa.maxReplicas": 8, "nodeGroups.g.maxSize": 2 },
    });
    expect(advice[0].savingPerMonth).toBeLessThan(0);
  });

  it("marks spot, another architecture and a burstable type, and offers no type that the pods do not fit", async () => {
    const { advice } = await adviceFor({
      duration: "1h",
      nodeGroups: [{ name: "g", instanceType: "m5.xlarge", minSize: 2, maxSize: 2 }],
      workloads: [{ name: "web", replicas: 2, requests: { cpu: 3, memory: "12Gi" } }],
    });
    expect(advice.flatMap(({ marks }) => marks).sort()).toEqual(["architecture", "burstable", "spot"]);
    expect(advice.map(({ summary }) => summary.pendingPodMinutes)).toEqual(advice.map(() => 0));
  });

  it("covers Karpenter's settings", async () => {
    const requirements = [
      { key: "karpenter.sh/capacity-type", operator: "In", values: ["on-demand"] },
      { key: "node.kubernetes.io/instance-type", operator: "In", values: ["m5.xlarge"] },
    ];
    const { advice, combined } = await adviceFor({
      duration: "3h",
      nodePools: [{ name: "p", template: { spec: { requirements } }, disruption: { consolidateAfter: "Never" } }],
      workloads: [{ name: "web", replicas: { "0s": 12, "20m": 2 }, requests: { cpu: 1 } }],
    });
    // With no type named, the pool may launch any: a t3, or an arm64 one.
    expect(advice.find(({ title }) => title === "Let Karpenter choose the type in p").marks.sort()).toEqual([
      "architecture",
      "burstable",
    ]);
    expect(advice.map(({ title }) => title)).toEqual(
      expect.arrayContaining([
        "Allow spot in p",
        "Let Karpenter choose the type in p",
        expect.stringContaining("consolidateAfter"),
      ]),
    );
    expect(advice.find(({ title }) => title === "Allow spot in p").marks).toEqual(["spot"]);
    expect(combined.savingPerMonth).toBeGreaterThan(advice[0].savingPerMonth);
  });

  it("covers KEDA's settings and spare runners", async () => {
    const { advice } = await adviceFor({
      duration: "2h",
      workloads: [
        {
          name: "w",
          keda: {
            minReplicaCount: 4,
            triggers: [{ type: "rabbitmq", metadata: { queueName: "q", mode: "QueueLength", value: "10" } }],
          },
        },
      ],
      metrics: [{ workload: "w", name: "rabbitmq", queue: { arrivals: { "0s": 1, "10m": 0 }, perPod: 2 } }],
      runners: [{ name: "ci", scaleSet: { minRunners: 6, maxRunners: 10 } }],
      jobs: [{ at: "5m", count: 2, duration: "5m" }],
    });
    expect(advice.map(({ set }) => set)).toEqual([
      { "runners.ci.scaleSet.minRunners": 0 },
      { "workloads.w.keda.minReplicaCount": 0 },
    ]);
  });
});

it("gives a tight scenario none", async () => {
  const { advice, tried, text } = await adviceFor({
    duration: "2h",
    nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 4, size: 2, pricePerHour: 1 }],
    workloads: [{ name: "web", requests: { cpu: 1 }, limits: { cpu: 1 }, hpa: cpuHpa(80, 2, 20) }],
    metrics: [{ workload: "web", name: "cpu", total: 6.4 }],
  });
  expect(tried).toBeGreaterThan(0);
  expect(advice).toEqual([]);
  expect(text).toContain("none helps");
});

it("takes a gain inside the spread for no gain", async () => {
  const scenario = await loadScenario({
    duration: "2h",
    runners: [{ name: "ci", scaleSet: { minRunners: 1, maxRunners: 200 } }],
    jobs: [{ perHour: 100, duration: { median: "1h", p95: "2h" } }],
  });
  // One spare runner is idle for 2 hours, and the time of some 200 jobs varies by more.
  expect((await adviseScenario(scenario, { seeds: 1 })).advice).toHaveLength(1);
  expect(await adviseScenario(scenario)).toMatchObject({ seeds: 5, advice: [] });
});

it("marks the same moves in optimize", async () => {
  const cwd = folderWith({
    "s.yaml": { duration: "1h", nodeGroups: [{ name: "g", instanceType: "m5.large", minSize: 1, maxSize: 1 }] },
  });
  const { stdout } = await runCli(
    [
      "optimize",
      "s.yaml",
      "--vary",
      "nodeGroups.g.instanceType=m5.large,t4g.large",
      "--minimize",
      "cost",
      "--workers",
      "1",
    ],
    { cwd },
  );
  expect(stdout).toContain("Burstable: g gets types such as t4g.large");
  expect(stdout).toMatch(/built\sfor\sarm64/);
});
