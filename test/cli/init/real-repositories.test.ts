import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import yaml from "js-yaml";
import { expect, test } from "vitest";
import { folderWith, runCli } from "../../support/cli.js";
import { deployment } from "../../support/cluster.js";

const containers = (resources = { requests: { cpu: "500m" } }) => [{ name: "app", resources }];
const app = (name, spec = {}) => deployment(name, 2, { containers: containers(), ...spec });
const CPU = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } } };
const hpa = (name, metrics = [CPU], namespace = undefined) => ({
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  metadata: { name, namespace },
  spec: {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name },
    minReplicas: 2,
    maxReplicas: 12,
    metrics,
  },
});
const keda = (kind, name, spec) => ({ apiVersion: "keda.sh/v1alpha1", kind, metadata: { name }, spec });

/** Saves the scenario in a folder of its own, turns its expectations on, and runs it. */
async function tryInit(objects, args = [], files = {}) {
  const cwd = folderWith({ "k8s.json": objects, ...files });
  const init = await runCli(["init", "k8s.json", "-o", "sim/s.yaml", ...args], { cwd });
  expect(init.status, init.stderr).toBe(0);
  const file = join(cwd, "sim/s.yaml");
  const text = readFileSync(file, "utf8").replace(/^# expect:[^]*/m, (block) => block.replace(/^# /gm, ""));
  writeFileSync(file, text);
  const run = await runCli(["sim/s.yaml", "--format", "json"], { cwd });
  expect(run.status, run.stderr).toBe(0);
  return { ...JSON.parse(run.stdout), written: yaml.load(text), stderr: init.stderr };
}

test.each([
  [{ "cloud.google.com/gke-spot": "true" }, { instanceType: "e2-standard-4", capacityType: "spot" }],
  [{ "kubernetes.azure.com/agentpool": "apps" }, { instanceType: "Standard_D4s_v5" }],
  [{ "kubernetes.io/arch": "arm64" }, { instanceType: "m6g.xlarge" }],
  [{ "node.kubernetes.io/instance-type": "t3.small" }, { instanceType: "t3.small" }],
  [{ lane: "fast" }, { name: "fast", labels: { lane: "fast" } }],
])("pods that select %j get a group of their own", async (nodeSelector, group) => {
  const { written, signals } = await tryInit([app("a", { nodeSelector }), app("b")]);
  expect(written.nodeGroups).toMatchObject([group, { name: "general" }]);
  expect(["a", "b"].map((id) => signals[`workloads.${id}.ready`].at(-1)[1])).toEqual([2, 2]);
});

test("objects with no namespace join the rest, and a threefold spike triples the pods", async () => {
  const { summary } = await tryInit([app("a"), hpa("a", [CPU], "fair")]);
  expect(summary.workloads["fair/a"].peakReplicas).toBe(6);
});

test("metrics that read each other's entries still start under their targets", async () => {
  const lag = (selector) => ({
    type: "External",
    external: { metric: { name: "lag", selector }, target: { type: "AverageValue", averageValue: "10" } },
  });
  const { signals } = await tryInit([app("a"), hpa("a", [lag(), lag({ matchLabels: { shard: "east" } })])]);
  expect(signals["workloads.a.replicas"][1][0]).toBeGreaterThanOrEqual(600);
});

test("Jobs end, and what KEDA scales goes from zero and back", async () => {
  const template = { spec: { containers: containers() } };
  const { signals } = await tryInit([
    { apiVersion: "batch/v1", kind: "Job", metadata: { name: "seed" }, spec: { template } },
    keda("ScaledJob", "batch", { jobTargetRef: { template }, triggers: [{ type: "redis", metadata: {} }] }),
    ...["kafka", "graphite", "from-a-vendor"].flatMap((type) => [
      app(type),
      keda("ScaledObject", type, { scaleTargetRef: { name: type }, triggers: [{ type, metadata: {} }] }),
    ]),
  ]);
  expect(signals["cluster.cpuRequested"].at(-1)[1]).toBe(0);
  for (const id of ["batch", "kafka", "graphite", "from-a-vendor"]) {
    expect(
      signals[`workloads.${id}.ready`].some(([at, ready]) => at > 600 && ready > 1),
      id,
    ).toBe(true);
  }
});

const table = (heading, row) =>
  [heading, ...[1, 2, 4, 3].map((load, minute) => `2026-03-01T00:0${minute}:00Z,${row(load)}`)].join("\n");

test("fits each workload to the series of its name, and questions cpu above the limits", async () => {
  const limited = app("b", { containers: containers({ limits: { cpu: "1" } }) });
  const files = {
    "rps.csv": table("time,rps", (load) => load * 100),
    "cpu.csv": table("time,a,b", (load) => `${load},${load * 1000}`),
  };
  const { written, stderr } = await tryInit(
    [app("a"), hpa("a"), limited, hpa("b")],
    ["--traffic", "rps.csv", "--cpu", "cpu.csv"],
    files,
  );
  expect(written.metrics).toMatchObject([
    { workload: "a", total: { scale: 0.01 } },
    { workload: "b", total: { scale: 10 } },
  ]);
  expect(stderr).toContain("peaks at 4000 cores, but 12 pods of b can use at most 12");
});

test("replays a history of CI jobs", async () => {
  const pool = {
    apiVersion: "actions.summerwind.dev/v1alpha1",
    kind: "RunnerDeployment",
    metadata: { name: "ci" },
    spec: { template: { spec: { repository: "acme/app" } } },
  };
  const { summary } = await tryInit([pool], ["--jobs", "jobs.csv"], {
    "jobs.csv": table("created_at,completed_at", (load) => `2026-03-01T00:1${load}:00Z`),
  });
  expect(summary.runners.ci.jobs).toBe(4);
});

test("says when the files hold no workload", async () => {
  const { stderr } = await tryInit([{ apiVersion: "v1", kind: "Service", metadata: { name: "a" } }]);
  expect(stderr).toContain("hold no workload");
});
