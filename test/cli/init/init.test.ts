import { writeFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import { describe, expect, test } from "vitest";
import { folderWith, ROOT, runCli, spawnCli } from "../../support/cli.js";

/** Runs init in a folder of these files, then what it printed. `edit` changes the text in between. */
async function initAndRun(files: Record<string, string | object>, args: string[], edit = (text: string) => text) {
  const cwd = folderWith(files);
  const init = await runCli(["init", ...args], { cwd });
  expect(init.status, init.stderr).toBe(0);
  writeFileSync(join(cwd, "scenario.yaml"), edit(init.stdout));
  const run = await runCli(["scenario.yaml", "--format", "json"], { cwd });
  expect(run.status, run.stderr).toBe(0);
  const { signals, ...result } = JSON.parse(run.stdout);
  const values = (signal: string): number[] => signals[signal].map(([, value]: number[]) => value);
  return { ...result, signals, values, text: init.stdout, stderr: init.stderr, written: yaml.load(init.stdout) };
}

function deployment(name: string, pod: object = {}, replicas?: number) {
  const containers = [
    { name: "app", resources: { requests: { cpu: "500m", memory: "1Gi" } } },
    { name: "proxy", resources: { requests: { cpu: "100m", memory: "64Mi" } } },
  ];
  const template = { metadata: { labels: { app: name } }, spec: { containers, ...pod } };
  const spec = { replicas, selector: { matchLabels: { app: name } }, template };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace: "shop" }, spec };
}

function hpa(name: string, ...metrics: object[]) {
  const spec = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name },
    minReplicas: 2,
    maxReplicas: 50,
    metrics,
  };
  return { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler", metadata: { name, namespace: "shop" }, spec };
}

const HALF = { type: "Utilization", averageUtilization: 50 };
const AVERAGE = { type: "AverageValue", averageValue: "30" };
const CPU = { type: "Resource", resource: { name: "cpu", target: HALF } };
const MEMORY = { type: "Resource", resource: { name: "memory", target: HALF } };
const QUEUE = { name: "queue|depth: 1", selector: { matchLabels: { shard: "7" } } };
const EXTERNAL = { type: "External", external: { metric: QUEUE, target: AVERAGE } };
const WEB = { "app.json": [deployment("web"), hpa("web", CPU)] };
const uncommented = (text: string) => text.replace(/^# (expect:|events:|nodeGroups:| {2}- )/gm, "$1");

test("with no manifests, pods and nodes rise and fall, and the example expectations hold", async () => {
  const { values, warnings, expectations } = await initAndRun({}, [], uncommented);
  for (const signal of ["workloads.web.replicas", "cluster.nodes"]) {
    expect(Math.max(...values(signal))).toBeGreaterThan(values(signal)[0]);
    expect(values(signal).at(-1)).toBe(values(signal)[0]);
  }
  expect(warnings).toEqual([]);
  expect(expectations).toHaveLength(2);
});

test.each([
  ["cpu", [CPU]],
  ["memory", [MEMORY]],
  ["cpu and memory", [MEMORY, CPU]],
  [
    "a container",
    [{ type: "ContainerResource", containerResource: { name: "cpu", container: "proxy", target: HALF } }],
  ],
  ["a Pods metric", [{ type: "Pods", pods: { metric: QUEUE, target: AVERAGE } }]],
  ["an External metric", [EXTERNAL]],
])("an HPA on %s keeps its replicas until the spike, then about triples them", async (_, metrics) => {
  const files = { "k8s/app.json": [deployment("web", {}, 4), hpa("web", ...metrics)] };
  const { signals, values, warnings } = await initAndRun(files, ["k8s"]);
  const [first, second] = signals["workloads.shop/web.replicas"];
  expect(first).toEqual([0, 4]);
  expect(second[0]).toBeGreaterThan(600);
  // 4 × 0.95 × 3 = 11.4, which is within the tolerance of 11.
  expect([11, 12]).toContain(Math.max(...values("workloads.shop/web.replicas")));
  expect(values("workloads.shop/web.replicas").at(-1)).toBe(4);
  expect(warnings).toEqual([]);
});

test("two HPAs that read one External metric share its entry", async () => {
  const objects = ["a", "b"].flatMap((name) => [deployment(name), hpa(name, EXTERNAL)]);
  expect((await initAndRun({ "app.json": objects }, ["app.json"])).written.metrics).toHaveLength(1);
});

test.each([
  { containers: [{ name: "app", resources: { requests: { cpu: 12, "ephemeral-storage": "200Gi" } } }] },
  { containers: [{ name: "app", resources: { limits: { "nvidia.com/gpu": 1, "example.com/fpga": 1 } } }] },
  { nodeSelector: { pool: "true", "topology.kubernetes.io/zone": "eu-1a" } },
  { nodeSelector: { "kubernetes.io/arch": "arm64" } },
  {
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey: "topology.kubernetes.io/zone", whenUnsatisfiable: "DoNotSchedule" },
    ],
  },
])("the made-up nodes can run the pods (%#)", async (pod) => {
  const { values } = await initAndRun({ "app.json": deployment("web", pod, 3) }, ["app.json"]);
  expect(values("workloads.shop/web.ready")).toEqual([3]);
});

test("without an HPA, it offers an event", async () => {
  const { values } = await initAndRun({ "app.json": deployment("web") }, ["app.json"], uncommented);
  expect(values("workloads.shop/web.replicas")).toEqual([1, 50]);
});

test("says what it leaves out", async () => {
  const vpa = { apiVersion: "autoscaling.k8s.io/v1", kind: "VerticalPodAutoscaler", metadata: { name: "web" } };
  const { written, text, stderr } = await initAndRun({ "a: b.json": [vpa, hpa("gone", CPU)] }, ["a: b.json"]);
  expect(written.ignore).toEqual(["VerticalPodAutoscaler"]);
  expect(stderr).toContain("not simulated");
  expect(text).toContain("shop/gone");
});

test("on a dump it keeps the cluster's nodes, and offers their limits", async () => {
  const dump = join(ROOT, "test/input/data/fixtures/real-dump.yaml");
  const { values, warnings } = await initAndRun({}, [dump], uncommented);
  expect(values("cluster.nodes")[0]).toBe(7);
  expect(Math.max(...values("workloads.shop/web.replicas"))).toBeGreaterThan(3);
  expect(warnings).toEqual([]);
});

describe("beside node pools", () => {
  const requirements = [{ key: "karpenter.k8s.aws/instance-category", operator: "In", values: ["c"] }];
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "default" };
  const pool = {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name: "general" },
    spec: { template: { spec: { requirements, nodeClassRef } } },
  };
  // As in Karpenter's own chart.
  const matchExpressions = [{ key: "karpenter.sh/nodepool", operator: "DoesNotExist" }];
  const affinity = {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
  };
  const initWith = (...workloads: object[]) =>
    initAndRun({ "app.json": [pool, deployment("web", {}, 1), ...workloads] }, ["app.json"]);

  test.each([
    ["tainted, so that others go to the pool", [{ key: "CriticalAddonsOnly", operator: "Exists" }], 1],
    ["open to all, where the pods tolerate no taint", [], 0],
  ])("pods that refuse them get two system nodes, %s", async (_, tolerations, poolNodes) => {
    const { values } = await initWith(deployment("karpenter", { affinity, tolerations }, 2));
    const signals = [
      "nodeGroups.system-nodes.nodes",
      "workloads.shop/karpenter.ready",
      "workloads.shop/web.ready",
      "nodePools.general.nodes",
    ];
    expect(signals.map((signal) => values(signal).at(-1))).toEqual([2, 2, 1, poolNodes]);
  });

  test("there are no system nodes where no pod refuses them", async () => {
    expect((await initWith()).summary.nodeGroups).toEqual({});
  });
});

test("each runner pool gets jobs that it can run", async () => {
  const pool = (name: string, spec: object) => ({
    apiVersion: "actions.summerwind.dev/v1alpha1",
    kind: "RunnerDeployment",
    metadata: { name },
    spec: { replicas: 4, template: { spec: { labels: [name], ...spec } } },
  });
  const pools = [pool("small", { repository: "shop/web" }), pool("large", { organization: "shop" })];
  const { summary } = await initAndRun({ "arc.json": pools }, ["arc.json"]);
  expect(summary.runners).toMatchObject({
    small: { jobs: 12, jobsUnfinished: 0 },
    large: { jobs: 12, jobsUnfinished: 0 },
  });
});

test("reads standard input", async () => {
  const { stdout } = await spawnCli(["init", "-"], { input: JSON.stringify(WEB["app.json"]) });
  expect(yaml.load(stdout)).toMatchObject({ manifests: ["-"], metrics: [{ workload: "shop/web" }] });
});

describe("measurements", () => {
  const csv = (values: number[], day = 17) =>
    `time,v\n${values.map((value, at) => `2026-03-${day} 10:0${at},${value}`).join("\n")}`;
  const FILES = { ...WEB, "rps.csv": csv([100, 400, 1000, 200]), "cpu.csv": csv([0.9, 2.1, 4.5, 1.3]) };
  const BOTH = ["app.json", "--traffic", "rps.csv", "--cpu", "cpu.csv"];

  test("cpu is fitted to traffic, and the run has the measured cpu", async () => {
    const { written, text, values, duration } = await initAndRun(FILES, BOTH);
    expect(written.metrics[0].total).toEqual({ use: "traffic", scale: 0.004, offset: 0.5 });
    expect(text.replaceAll("\n  # ", " ")).toMatch(/R² 1; mean error 0 cores.*good fit/);
    expect(values("metrics.shop/web:cpu.value")).toEqual([0.9, 2.1, 4.5, 1.3]);
    expect(duration).toBe(180);
  });

  test("a poor fit is also a warning", async () => {
    expect((await initAndRun({ ...FILES, "cpu.csv": csv([1, 5, 3, 2]) }, BOTH)).stderr).toContain("poor fit");
  });

  test("cpu alone is replayed, and traffic alone is scaled so that its mean is an ordinary day", async () => {
    const replayed = await initAndRun(FILES, ["app.json", "--cpu", "cpu.csv"]);
    expect(replayed.values("metrics.shop/web:cpu.value")).toEqual([0.9, 2.1, 4.5, 1.3]);
    const { written } = await initAndRun(FILES, ["app.json", "--traffic", "rps.csv"]);
    expect(written.metrics[0].total.scale).toBeCloseTo((2 * 0.6 * 0.5 * 0.95) / 425, 6);
  });

  const TWO = { "app.json": ["web", "api"].flatMap((name) => [deployment(name), hpa(name, CPU)]) };

  test("--workload says whose cpu it is", async () => {
    const { values } = await initAndRun({ ...FILES, ...TWO }, [...BOTH, "--workload", "shop/api"]);
    expect(values("metrics.shop/api:cpu.value")[0]).toBe(0.9);
  });

  test.each([
    [TWO, BOTH, "Give --workload one of: shop/web, shop/api"],
    [{}, [...BOTH, "--workload", "web"], 'no workload "web"'],
    [{ "cpu.csv": csv([1, 2, 3], 18) }, BOTH, "--cpu 2026-03-18T10:00:00.000Z to"],
    [{ "cpu.csv": csv([2, 2, 2, 2]) }, BOTH, "does not rise with traffic"],
    [{ "rps.csv": "time,a,b\n0,1,2" }, BOTH, "--traffic-column"],
    [{}, ["absent.yaml"], /^absent.yaml: there is no such file/],
  ])("refuses, and prints no scenario (%#)", async (changed, args, message) => {
    const result = await runCli(["init", ...args], { cwd: folderWith({ ...FILES, ...changed }) });
    expect(result).toMatchObject({ status: 2, stdout: "" });
    expect(result.stderr).toMatch(message);
  });
});
