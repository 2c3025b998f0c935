import { describe, expect, it } from "vitest";
import { evaluateScenario } from "../../src/analysis/evaluate.js";
import { folderWith, runCli } from "../support/cli.js";
import { attempt, scenarioFrom } from "../support/scenario.js";

const FLEET = `
duration: 10m
series: { day: 1, night: 2 }
workloads:
  - { name: shop/web, replicas: 1, requests: { cpu: 1 }, hpa: { maxReplicas: 3 } }
  - { name: shop/api.v2, replicas: 1, requests: { cpu: 1 }, hpa: { maxReplicas: 4 } }
  - name: db
    containers: [{ name: db, resources: { requests: { cpu: 1 } } }, { name: proxy }]
metrics:
  - { workload: shop/web, name: cpu, total: 50 }
  - { workload: shop/api.v2, name: cpu, total: 50 }
  - { workload: db, name: cpu, perPod: { use: day } }
`;

async function peaks(...set) {
  const { run } = evaluateScenario(await scenarioFrom(FLEET, { set }));
  return Object.values(run.summary.workloads).map(({ peakReplicas }) => peakReplicas);
}

describe("* in a path", () => {
  it.each([
    ["workloads.*.hpa.maxReplicas=7", [7, 7, 1]],
    ["workloads.shop/a*.hpa.maxReplicas=7", [3, 7, 1]],
    ["workloads.shop/api.*.hpa.maxReplicas=7", [3, 7, 1]],
    ["workloads.*.hpa=null", [1, 1, 1]],
    ["metrics.*.total.scale=0.03", [2, 2, 1]],
    ["workloads.d*=null metrics.db*=null", [3, 4]],
  ])("%s reaches each match, and adds no HPA or series", async (set, wanted) => {
    expect(await peaks(...set.split(" "))).toEqual(wanted);
  });

  it.each([
    ["workloads.*.containers.*.resources.requests.cpu=2", [[2000], [2000], [2000, 2000]]],
    ["workloads.*.containers.proxy.resources.requests.cpu=2", [[1000], [1000], [1000, 2000]]],
    ["workloads.db.containers.*.resources.requests.cpu=2", [[1000], [1000], [2000, 2000]]],
  ])("%s reaches containers", async (set, wanted) => {
    const { workloads } = await scenarioFrom(FLEET, { set: [set] });
    expect(workloads.map(({ template }) => template.containers.map(({ requests }) => requests.cpu))).toEqual(wanted);
  });

  it("reaches the named series", async () => {
    const { metrics } = await scenarioFrom(FLEET, { set: ["series.*=5"] });
    expect(metrics[2]).toEqual((await scenarioFrom(FLEET, { set: ["series.day=5"] })).metrics[2]);
  });

  it.each([
    ["nodeGroups.*.maxSize=7", 'nodeGroups has no entry that matches "*"'],
    ["workloads.mall/*.replicas=7", 'workloads has no entry that matches "mall/*". Choose from shop/web'],
    ["workloads.*.pdb.minAvailable=1", "has what the path runs through"],
    ["workloads.*.hpa.maxReplica=7", 'Did you mean "maxReplicas"?'],
    ["workloads.dbb.containers.*.name=a", 'no entry "dbb"'],
  ])("%s is an error", async (set, message) => {
    expect((await attempt(FLEET, { set: [set] })).errors[0]).toContain(message);
  });

  it("can be varied", async () => {
    const flags = "sweep s.yaml --vary workloads.*.hpa.maxReplicas=5,6 --workers 1 -o json";
    const { stdout } = await runCli(flags.split(" "), { cwd: folderWith({ "s.yaml": FLEET }) });
    expect(JSON.parse(stdout).runs.map(({ summary }) => summary.workloads["shop/api.v2"].peakReplicas)).toEqual([5, 6]);
  });
});

describe("* in an expectation", () => {
  const TURNS = `
duration: 10m
nodeGroups: [{ name: g, minSize: 1, maxSize: 3, allocatable: { cpu: 4 } }]
workloads:
  - { name: a, replicas: { 0s: 0, 1m: 2, 2m: 0 }, requests: { cpu: 1 } }
  - { name: b, replicas: { 0s: 0, 3m: 5, 6m: 0 }, requests: { cpu: 1 } }
`;
  const verdicts = async (entry) => {
    const { expectations } = evaluateScenario(await scenarioFrom(`${TURNS}expect: [${entry}]`));
    return expectations.map(({ signal, passed }) => `${signal} ${passed}`);
  };

  it.each([
    [
      "{ summary.workloads.*.peakReplicas: { max: 4 } }",
      "summary.workloads.a.peakReplicas true",
      "summary.workloads.b.peakReplicas false",
    ],
    ["{ by: 10m, workloads.*.ready: { min: 2 } }", "workloads.a.ready true", "workloads.b.ready true"],
    ["{ workloads.*.replicas: 0, except: { total: 3m } }", "workloads.a.replicas true", "workloads.b.replicas true"],
    ["{ nodes.*.pods: { max: 3 } }", "nodes.g-1.pods false", "nodes.g-2.pods true"],
  ])("%s is judged for each match on its own", async (entry, ...wanted) => {
    expect(await verdicts(entry)).toEqual(wanted);
  });

  it("holds a signal that is named beside it at the same instant as each match", async () => {
    expect(await verdicts("{ by: 10m, cluster.nodes: 2, workloads.*.ready: { min: 2 } }")).toEqual([
      "cluster.nodes false",
      "workloads.a.ready false",
      "workloads.b.ready true",
    ]);
  });

  it.each([
    ["summary.runners.*.jobsLost", "no signal matches"],
    ["workloads.*.redy", 'Did you mean "ready"?'],
    ["nodes.h-*.pods", "no signal matches"],
  ])("%s is an error", async (signal, message) => {
    expect((await attempt(`${TURNS}expect: [{ ${signal}: 0 }]`)).errors[0]).toContain(message);
  });

  it("prints the matches that hold on one line", async () => {
    const cwd = folderWith({ "s.yaml": `${TURNS}expect: [{ at: 10m, workloads.*.ready: 0 }]` });
    expect((await runCli(["s.yaml", "-q"], { cwd })).stdout).toContain("✓ workloads.*.ready is 0 at 10m (2 matches)");
  });
});

it.each([
  ["summary.workloads.web.pendingP95: { max: 2m }", true],
  ["summary.workloads.web.pendingP95: { min: 1s }", false],
  ["summary.runners.ci.waitP95: { max: 2m }", false],
])("where nothing waited, %s holds: %s", async (entry, passed) => {
  const text = `duration: 1m
workloads: [{ name: web }]
runners: [{ name: ci, scaleSet: { maxRunners: 5 } }]
expect: [{ ${entry} }]`;
  expect(evaluateScenario(await scenarioFrom(text)).passed).toBe(passed);
});
