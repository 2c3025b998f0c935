import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { load } from "../../src/scenario/load.js";
import { resolve } from "../../src/scenario/resolve.js";
import { InputError } from "../../src/model/diagnostics.js";
import { hpa, node, object, ownedBy, pod, workload } from "./manifests/objects.js";

const RUNS = Number(process.env.MUTATION_RUNS ?? 150);

const INLINE = parse(`
duration: 1h
series: { rps: { wave: { min: 1, max: 5, period: 1h }, noise: 0.1 } }
clusterAutoscaler: [--expander=price, --cores-total=0:99]
nodeGroups: [{ name: g, minSize: 1, maxSize: 5, instanceType: m5.large, taints: [{ key: k, effect: NoSchedule }], template: { labels: {} } }]
nodes: [{ name: n, group: g }]
workloads:
  - { name: web, requests: { cpu: 1 }, placement: { n: 1 }, pdb: { minAvailable: 50% }, tolerations: [{ operator: Exists }],
      hpa: { maxReplicas: 5, behavior: {}, metrics: [{ type: Pods, pods: { metric: { name: m }, target: { type: Value, averageValue: 1 } } }] } }
metrics: [{ workload: web, name: m, total: { use: rps } }, { name: q, queue: { arrivals: { 0s: 1, 5m: null }, workload: web, perPod: 1 } }]
runners: [{ name: ci, repository: a/b, autoscaler: { minReplicas: 1, maxReplicas: 2, metrics: [{ type: PercentageRunnersBusy }] } }]
jobs: [{ perHour: 5, duration: { median: 1m, p95: 2m } }]
events: [{ at: 1m, every: 20m, set: { workloads.web.hpa.maxReplicas: 6, runners.ci.replicas: 1 } }, { at: 2m, nodeFailure: { nodes: [n] } }]
expect: [{ by: 5m, workloads.web.ready: { not: { oneOf: [0] } }, summary.cost: { max: 1 } }]
observed: [{ signal: cluster.nodes, series: 1, within: { abs: 1 } }]`);

const ARC = "actions.summerwind.dev/v1alpha1";
const WITH_MANIFESTS = JSON.parse(
  JSON.stringify({
    duration: "1h",
    workloads: [{ name: "web", requests: { cpu: 1 } }],
    manifests: [
      workload("Deployment", "web"),
      workload("Rollout", "canary", { strategy: { canary: { maxSurge: 1 } } }),
      workload("Job", "job", { parallelism: 2 }),
      workload("Deployment", "ca", {
        template: { spec: { containers: [{ name: "ca", command: ["cluster-autoscaler", "--nodes=1:2:p"] }] } },
      }),
      hpa("v2beta1", "web", {
        metrics: [{ type: "Resource", resource: { name: "cpu", targetAverageUtilization: 5 } }],
      }),
      node("a", { agentpool: "p" }, { taints: [{ key: "k", effect: "NoSchedule" }] }),
      node("b"),
      pod("web-1-a", "a", ownedBy("ReplicaSet", "web-1"), { volumes: [{ name: "v", emptyDir: {} }] }),
      pod("agent-a", "a", ownedBy("DaemonSet", "agent")),
      object("policy/v1", "PodDisruptionBudget", "b", {
        spec: { minAvailable: 1, selector: { matchLabels: { app: "web" } } },
      }),
      object("v1", "ConfigMap", "cluster-autoscaler-priority-expander", { data: { priorities: "1: [p]" } }),
      object("eksctl.io/v1alpha5", "ClusterConfig", "c", {
        nodeGroups: [{ name: "e", minSize: 1, instanceSelector: { vCPUs: 2 } }],
      }),
      object(ARC, "RunnerDeployment", "r", {
        spec: { template: { spec: { organization: "o", sidecarContainers: [{ name: "s" }] } } },
      }),
      object(ARC, "HorizontalRunnerAutoscaler", "h", {
        spec: { scaleTargetRef: { name: "r" }, minReplicas: 1, maxReplicas: 2 },
      }),
    ],
  }),
);

const ODD_VALUES = [
  null,
  "",
  " ",
  "web",
  "__proto__",
  -1,
  0,
  0.5,
  1e308,
  NaN,
  true,
  "1e9d",
  "${X}",
  [],
  [null],
  [[]],
  {},
  { name: "x" },
  { 0: 1 },
];

function pathsIn(value: unknown): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[key], ...pathsIn(part).map((path) => [key, ...path])]);
}

function changed(value: unknown, [key, ...rest]: string[], replacement: unknown): unknown {
  if (key === undefined) return replacement;
  if (typeof value !== "object" || value === null) return value;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: changed(Reflect.get(value, key), rest, replacement) });
}

/** Either a scenario with no stray NaN in its settings, or errors that each have a place. */
async function expectAnswer(text: string, overrides: { path: string; value: string }[] = []) {
  try {
    const { scenario } = resolve(await load("scenario.yaml", overrides, text), overrides);
    JSON.stringify(scenario, (key, value) => {
      if (Number.isNaN(value)) expect(key).toMatch(/^\d+$/);
      return value;
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    expect(error.diagnostics.length).toBeGreaterThan(0);
    for (const { position, message } of error.diagnostics) {
      expect(position?.file).toBeTruthy();
      expect(message).not.toMatch(/undefined|\[object |Invalid input/);
    }
  }
}

test.each([
  ["an inline scenario", INLINE],
  ["manifests", WITH_MANIFESTS],
])("%s with values swapped, overridden or mistyped gives a scenario or diagnostics", async (_, valid) => {
  // A stray dash under manifests names standard input, which would never end here.
  const stdin = vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([]));
  onTestFinished(() => stdin.mockRestore());
  const text = stringify(valid);
  expect(resolve(await load("scenario.yaml", [], text)).scenario.workloads.length).toBeGreaterThan(0);
  const paths = fc.constantFrom(...pathsIn(valid));
  const odd = fc.constantFrom<unknown>(...ODD_VALUES);
  const swapped = fc
    .array(fc.tuple(paths, fc.option(odd, { nil: undefined })), { minLength: 1, maxLength: 3 })
    .map((changes) => ({
      text: stringify(
        changes.reduce((whole, [path, value]) => changed(whole, path, value), valid),
        { aliasDuplicateObjects: false },
      ),
    }));
  const overridden = fc
    .tuple(paths, odd)
    .map(([path, value]) => ({ text, overrides: [{ path: path.join("."), value: stringify(value) }] }));
  const mistyped = fc
    .tuple(fc.nat(text.length), fc.nat(9), fc.constantFrom(..."\n\t :-[]{}&*!|>'\"#%@?,\0"))
    .map(([at, cut, typed]) => ({
      text: text.slice(0, at) + typed + text.slice(at + cut),
    }));
  const inputs = fc.oneof<fc.Arbitrary<{ text: string; overrides?: { path: string; value: string }[] }>[]>(
    swapped,
    overridden,
    mistyped,
  );
  await fc.assert(
    fc.asyncProperty(inputs, (input) => expectAnswer(input.text, input.overrides)),
    { seed: 1, numRuns: RUNS, endOnFailure: true },
  );
});
