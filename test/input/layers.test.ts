import { describe, expect, test } from "vitest";
import { checkPath, resolve } from "../../src/scenario/resolve.js";
import { attempt, scenarioFrom } from "../support/scenario.js";

const BASE = `duration: 1h
series:
  rps: { 0s: 1, 10m: 8 }
nodeGroups:
  - { name: pool.a, maxSize: 5, size: 2, allocatable: { cpu: 4 }, zones: [x, y] }
  - { name: pool, maxSize: 6, allocatable: { cpu: 4 } }
workloads:
  - name: web
    requests: { cpu: 1, memory: 1Gi }
    pdb: { minAvailable: 1 }
    hpa:
      maxReplicas: 10
      metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } } }]
metrics:
  - { workload: web, name: cpu, total: { use: rps, scale: 2 } }
expect:
  - { cluster.pendingPods: 0 }
`;

const over = (yaml: string) =>
  scenarioFrom(`extends: [common/base.yaml]\n${yaml}`, { files: { "common/base.yaml": BASE } });
const withSet = (...set: string[]) => scenarioFrom(BASE, { set });

describe("extends", () => {
  test("merges maps and entries, replaces other lists, appends expect, and removes what is null", async () => {
    const scenario = await over(`
nodeGroups: [{ name: pool.a, zones: [z] }, { name: new, maxSize: 1, allocatable: { cpu: 1 } }]
workloads: [{ name: web, requests: { memory: null }, pdb: null, hpa: { minReplicas: 2 } }]
expect: [{ cluster.nodes: 2 }]`);
    expect(scenario.nodeGroups).toMatchObject([
      { name: "pool.a", maxSize: 5, zones: ["z"] },
      { name: "pool" },
      { name: "new" },
    ]);
    expect(scenario.workloads[0]!.template.containers[0]!.requests).toEqual({ cpu: 1000 });
    expect(scenario).toMatchObject({ pdbs: [], hpas: [{ minReplicas: 2, maxReplicas: 10 }], expectations: [{}, {}] });
  });

  test("merges containers by name, the short form among them", async () => {
    const { workloads } = await over(
      "workloads: [{ name: web, containers: [{ name: proxy }, { name: web, resources: { requests: { cpu: 2 } } }] }]",
    );
    expect(workloads[0]!.template.containers).toMatchObject([
      { name: "web", requests: { cpu: 2000, memory: 2 ** 30 } },
      { name: "proxy" },
    ]);
  });

  test("a series with a source replaces the old one, and modifiers merge", async () => {
    const totalWith = async (series: string) =>
      (await over(`metrics: [{ workload: web, name: cpu, total: ${series} }]`)).metrics[0];
    expect(await totalWith("{ offset: 1 }")).toMatchObject({
      total: { scale: 2, offset: 1, source: { kind: "series" } },
    });
    expect(await totalWith("{ 5m: 3 }")).toMatchObject({ total: { scale: 1, source: { values: Float64Array.of(3) } } });
  });

  test("an error names the file that holds the value, and files are relative to it", async () => {
    const files = { "common/base.yaml": "duration: 1h\nseed: x\nseries: { a: { file: a.csv } }" };
    expect((await attempt("extends: common/base.yaml", { files })).errors).toEqual([
      expect.stringMatching(/^common\/base.yaml:2:1: seed/),
      expect.stringMatching(/^common\/base.yaml:3:16: common\/a.csv/),
    ]);
  });

  test("a cycle is an error, and a file reached twice counts once", async () => {
    expect((await attempt("extends: [a.yaml]", { files: { "a.yaml": "extends: [scenario.yaml]" } })).errors).toEqual([
      expect.stringContaining("scenario.yaml → a.yaml → scenario.yaml"),
    ]);
    const files = { "a.yaml": "extends: base.yaml", "b.yaml": "extends: base.yaml", "base.yaml": BASE };
    expect((await scenarioFrom("extends: [a.yaml, b.yaml]", { files })).expectations).toHaveLength(1);
  });
});

describe("--set", () => {
  test("finds the longest id, goes by index where there is none, and takes dotted keys", async () => {
    const scenario = await withSet(
      "nodeGroups.pool.a.maxSize=7",
      "nodeGroups.pool.labels.example.com/tier=gold",
      "workloads.web.hpa.metrics.0.resource.target.averageUtilization=70",
      "workloads.web.hpa.behavior.scaleDown.selectPolicy=Disabled",
      "clusterAutoscaler.scan-interval=1m",
      "nodes.pool.a-2.unschedulable=true",
    );
    expect(scenario).toMatchObject({
      nodeGroups: [{ maxSize: 7 }, { maxSize: 6, machine: { labels: { "example.com/tier": "gold" } } }],
      nodes: [{ name: "pool.a-2", group: "pool.a", unschedulable: true }],
      hpas: [
        { metrics: [{ target: { averageUtilization: 70 } }], behavior: { scaleDown: { selectPolicy: "Disabled" } } },
      ],
      clusterAutoscaler: { "scan-interval": 60_000 },
    });
  });

  test("gives plain steps a modifier, and removes an entry with null", async () => {
    const scenario = await withSet("series.rps.scale=3", "nodeGroups.pool=null");
    expect(scenario.metrics[0]).toMatchObject({
      total: { source: { series: { scale: 3, source: { values: Float64Array.of(1, 8) } } } },
    });
    expect(scenario.nodeGroups).toHaveLength(1);
  });

  test.each([
    ["workloads.wbe.replicas=1", '--set: workloads.wbe.replicas: workloads has no entry "wbe". Did you mean "web"?'],
    ["series.rsp.scale=1", 'series has no entry "rsp"'],
    ["runners.ci.replicas=1", 'runners has no entry "ci"'],
    ["workloads.web.hpa.metrics.1.type=Pods", 'metrics has no entry "1"'],
    ["workloads.web.replica=1", '--set: unknown key "replica" in workloads.web'],
    ["workloads.web.replicas=many", '--set: workloads.web.replicas: found "many"'],
    ["seed=[", "--set: seed: not valid YAML"],
    ["seed=", "there is no value"],
  ])("%s is refused", async (change, words) => {
    expect((await attempt(BASE, { set: [change] })).errors).toEqual([expect.stringContaining(words)]);
  });

  test("a wrong path can be told from a wrong value", async () => {
    const { sources } = await attempt(BASE);
    const faults = (path: string) => checkPath(sources!, { path, value: "x" }).length;
    expect(["workloads.web.replicas", "clusterAutoscaler.expander", "series.rps.scale"].map(faults)).toEqual([0, 0, 0]);
    expect(["workloads.web.replica", "clusterAutoscaler.expandr", "workloads.api.replicas"].map(faults)).toEqual([
      1, 1, 1,
    ]);
  });
});

test("resolving changes nothing in the sources, which survive being cloned", async () => {
  const { sources, scenario, locate } = await attempt(BASE);
  const before = structuredClone(sources!);
  resolve(sources!, [{ path: "workloads.web.requests.cpu", value: "2" }]);
  expect(sources).toEqual(before);
  expect(resolve(before).scenario).toEqual(scenario);
  expect(locate!("workloads.web.hpa.maxReplicas")).toMatchObject({ line: 12, column: 7 });
  expect(locate!("workloads.api")).toBeNull();
});

test("line ends, marks, UTF-16, merges and JSON change nothing", async () => {
  const clean = await scenarioFrom("duration: 1h\nworkloads:\n  - name: a\n    replicas: 2\n");
  const windows = "\ufeffduration: 1h\r\nworkloads:\r\n  - name: a\r\n    replicas: 2";
  const merged = "x-a: &a { replicas: 2, name: b }\nduration: '3600'\nworkloads: [{ name: a, <<: *a }]\n---\n";
  const json = '{\n\t"duration": "1h",\n\t"workloads": [{"name": "a", "replicas": 2}]\n}';
  for (const content of [windows, Buffer.from(windows, "utf16le"), merged, json])
    expect(await scenarioFrom(content)).toEqual(clean);
});
