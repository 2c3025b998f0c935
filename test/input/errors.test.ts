import { describe, expect, test } from "vitest";
import { attempt } from "../support/scenario.js";

const GROUP = "nodeGroups: [{ name: g, minSize: 2, maxSize: 5, allocatable: { cpu: 4 } }]";
const WEB = "workloads: [{ name: web, hpa: { maxReplicas: 5 } }]";

async function errorsOf(yaml: string) {
  return (await attempt(`duration: 1h\n${yaml}`)).errors;
}

test("every error is given at once, in the file's order, with its place and its fix", async () => {
  const errors = await errorsOf(`nodeGroups:
  - name: general
    maxSze: 5
    allocatable: { cpu: 4, memory: 16GB }
workloads:
  - { name: web, maxReplicas: 3 }
  - { name: api }
metrics:
  - { workload: wbe, name: cpu, total: 1 }
expect:
  - { workloads.web.ready: 1, nodeGroups.general.nodes: 1, cluster.node: 1 }`);
  expect(errors).toEqual([
    'scenario.yaml:4:5: unknown key "maxSze" in nodeGroups.general. Did you mean "maxSize"?',
    'scenario.yaml:5:28: nodeGroups.general.allocatable.memory: found "16GB", but needs a quantity, 0 or more, such as 2, 500m or 16Gi.',
    'scenario.yaml:7:18: unknown key "maxReplicas" in workloads.web. It belongs under "hpa": indent it there.',
    'scenario.yaml:10:7: metrics.wbe:cpu.workload: there is no workload "wbe". Did you mean "web"?',
    'scenario.yaml:12:60: expect.0.cluster.node: there is no signal "cluster.node". Did you mean "nodes"?',
  ]);
});

test.each([
  ["a: [1\nb: 2", "not valid YAML"],
  ["seed: 1\nseed: 2", 'the key "seed" is repeated (first on line 2)'],
  ["name: *nowhere", "has no anchor"],
  ["name: {{ .Values.name }}", "template that was not rendered"],
  ["---\nduration: 2h", "one YAML document"],
  ["version: 2\nlater: true", "needs an upgrade"],
  ["start: 2026-02-30T00:00:00Z", "needs a time such as"],
  ["measureFrom: 61m", "after the end of the run"],
  ["measureFrom: -5s", "needs a duration"],
  ["workloads: { web: {} }", "found a map, but needs a list"],
  ["workloads: [{ name: a }, { name: a }]", "already used at scenario.yaml:2:13"],
  ["workloads: [{ name: a, replicas: 1.5 }]", "needs a whole number"],
  ["workloads: [{ name: a, replicas: $N }]", "a variable that was not filled in"],
  ["workloads: [{ name: a, requests: { memroy: 1 } }]", 'Did you mean "memory"?'],
  ["workloads: [{ name: a, requests: { cpu: 2 }, limits: { cpu: 1 } }]", "less than or equal to its limit"],
  [
    "workloads: [{ name: a, requests: { cpu: 2 }, containers: [{ name: x }, { name: y }] }]",
    "not clear which container",
  ],
  ["workloads: [{ name: a, kind: DaemonSet, replicas: 2 }]", "one pod on each node"],
  ["workloads: [{ name: a, runTime: 1m }]", "only a Job's pods finish"],
  ["workloads: [{ name: a, selector: { app: b } }]", "does not match"],
  ["workloads: [{ name: a, replicas: { 0s: 1 }, hpa: { maxReplicas: 2 } }]", "cannot be a series under an HPA"],
  ["workloads: [{ name: a, pdb: { minAvailable: 1, maxUnavailable: 1 } }]", "cannot be both set"],
  [`${GROUP}\nworkloads: [{ name: a, placement: { g-3: 1 } }]`, 'no node at 0s named "g-3"'],
  [`${GROUP}\nworkloads: [{ name: a, replicas: 1, placement: { g-2: 2 } }]`, "places 2 pods"],
  ["nodeGroups: [{ name: g, maxSize: 1 }]", "nothing says how big a node is"],
  ["nodeGroups: [{ name: g, maxSize: 1, instanceType: m5.xlrage }]", 'Did you mean "m5.xlarge"?'],
  ["series: { a: { use: b }, b: { use: a } }", "a → b → a"],
  ["series: { a: { 0s: 1, scale: 2 } }", '"scale" is not a time'],
  ["series: { a: { 1:30: 1 } }", 'the time "1:30"'],
  ["series: { a: { 60s: 1, 1m: 2 } }", "same time"],
  ["series: { a: { scale: 2 } }", "exactly one of"],
  ["series: { a: { ramp: { 0s: 1 }, gaps: zero } }", "only beside `file`"],
  [`${WEB}\nmetrics: [{ workload: web, name: cpu, value: 1 }]`, "is for External and Object metrics"],
  [`${WEB}\nmetrics: [{ workload: web, name: cpu, container: x, total: 1 }]`, 'no running container "x"'],
  ["metrics: [{ name: m, total: 1 }]", "Add workload"],
  [
    `${WEB}\nevents: [{ at: 0, set: { workloads.web.hpa.minReplicas: 6 } }]`,
    "scenario.yaml:3:26: workloads.web.hpa.maxReplicas: must be",
  ],
  [`${WEB}\nevents: [{ at: 0, set: { workloads.web.startupTime: 6 } }]`, "an event can set only"],
  [`${GROUP}\nevents: [{ at: 0, nodeLoss: { nodes: [h-1] } }]`, 'no node "h-1"'],
  ["events: [{ at: 0 }]", "exactly one of"],
  ["expect: [{ at: 61m, cluster.nodes: 0 }]", "outside the run"],
  ["expect: [{ at: 1m }]", "names no signal"],
  ["expect: [{ cluster.nodes: {} }]", "needs exactly one of"],
  [`${WEB}\nexpect: [{ workloads.web.health: healthy }]`, 'Did you mean "Healthy"?'],
  ["observed: [{ signal: cluster.healthy, series: 1 }]", "not a number over time"],
  ["clusterAutoscaler: { expander: 'random,price' }", "no expander can follow random"],
  ["clusterAutoscaler: { expander: 'price,price' }", "specified multiple times"],
  ["clusterAutoscaler: { expander: grpc }", "is not simulated. Name the expander"],
  ["clusterAutoscaler: ['--expander=grpc,least-waste']", "is not simulated. Name the expander"],
  ["clusterAutoscaler: { expander: least-wast }", 'did you mean "least-waste"?'],
  ["clusterAutoscaler: [--enable-proactive-scaleup=1]", "is not simulated"],
  ["clusterAutoscaler: { cores-total: '9:1' }", "MIN at most MAX"],
  ["clusterAutoscaler: [--enable-proactive-scaleup]", "is not simulated"],
  ["clusterAutoscaler: { drain-priority-config: '0:1', max-graceful-termination-sec: 5 }", "cannot be used together"],
  ["runners: [{ name: ci, autoscaler: { minReplicas: 1 } }]", "default/ci is missing maxReplicas"],
  ["runners: [{ name: ci, scaleSet: { minRunners: 2, maxRunners: 1 } }]", "above maxRunners"],
  ["runners: [{ name: a }, { name: b }]\njobs: [{ at: 0, duration: 1m }]", "With several pools"],
  ["jobs: [{ at: 0, duration: 1m }]", "no pool could run them"],
])("%j is refused once", async (yaml, words) => {
  expect(await errorsOf(yaml)).toEqual([expect.stringContaining(words)]);
});

describe("an HPA is refused where the API server refuses it", () => {
  const withSpec = (spec: string) => errorsOf(`workloads: [{ name: w, hpa: { maxReplicas: 9, ${spec} } }]`);
  const external = (target: string, name = "m") =>
    `metrics: [{ type: External, external: { metric: { name: ${name} }, target: { type: Value${target} } } }]`;
  const resource = (target: string) =>
    `metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, ${target} } } }]`;
  const policy = (seconds: number) =>
    `behavior: { scaleUp: { policies: [{ type: Pods, value: 1, periodSeconds: ${seconds} }] } }`;

  test.each([
    ["minReplicas: 9", "minReplicas: 10", "greater than or equal to minReplicas"],
    ["minReplicas: 1", "minReplicas: 0", "greater than or equal to 1"],
    ["minReplicas: 2", 'minReplicas: "2"', "without quotes"],
    [resource("averageUtilization: 150"), resource("averageUtilization: 0"), "greater than 0"],
    [resource("averageValue: 1"), resource("value: 1"), "must set either a target raw value or a target utilization"],
    [resource("averageValue: 1"), resource("averageValue: 1, averageUtilization: 1"), "may not set both"],
    [external(", value: 1m"), external(", value: 0"), "must be positive"],
    [external(", averageValue: 1"), external(""), "must set either a target value for metric or a per-pod target"],
    [external(", value: 1", "a|b"), external(", value: 1", "a/b"), "may not contain '/'"],
    ["metrics: []", "metrics: [{ type: Pods }]", "must populate information"],
    [policy(1800), policy(1801), "from 1 to 1800"],
    [
      "behavior: { scaleUp: { stabilizationWindowSeconds: 3600 } }",
      "behavior: { scaleUp: { stabilizationWindowSeconds: 3601 } }",
      "from 0 to 3600",
    ],
    ["behavior: {}", "behavior: { scaleUp: { policies: [] } }", "at least one Policy"],
    [
      "behavior: { scaleUp: { tolerance: 0.05 } }",
      "behavior: { scaleUp: { selectPolicy: max } }",
      'did you mean "Max"',
    ],
  ])("%s but not %s", async (accepted, refused, words) => {
    expect(await withSpec(accepted)).toEqual([]);
    expect(await withSpec(refused)).toEqual([expect.stringContaining(words)]);
  });
});

describe("limits", () => {
  const nested = (depth: number) => `duration: 1h\nx-deep: ${"[".repeat(depth)}${"]".repeat(depth)}`;
  const ticks = (duration: string) => `duration: ${duration}\n${WEB}\nhpaController: { syncPeriod: 1ms }`;
  const jobs = (count: number) =>
    `duration: 1h\nrunners: [{ name: ci }]\njobs: [{ at: 0, count: ${count}, duration: 1m }]`;
  const nodes = (size: number) =>
    `duration: 1h\nnodeGroups: [{ name: g, size: ${size}, maxSize: 9999999, allocatable: { cpu: 1 } }]`;
  const pods = (count: number) => `duration: 1h\nworkloads: [{ name: a, replicas: ${count} }, { name: b }]`;

  test.each([
    ["3650d", "duration: 3650d", "duration: 3650d1s"],
    ["200 levels", nested(200), nested(201)],
    ["50000", nodes(50_000), nodes(50_001)],
    ["1000000", pods(999_999), pods(1_000_000)],
    ["10000000 jobs", jobs(10_000_000), jobs(10_000_001)],
    ["100000000", ticks("99999999ms"), ticks("100000s")],
  ])("the limit of %s", async (limit, within, beyond) => {
    expect((await attempt(within)).errors).toEqual([]);
    expect((await attempt(beyond)).errors).toEqual([expect.stringContaining(`limit of ${limit}`)]);
  });

  test("of event firings", async () => {
    const events = `${GROUP}\nevents: [{ at: 0, every: 1ms, nodeLoss: { group: g } }]`;
    expect((await attempt(`duration: 1000s\n${events}`)).errors).toEqual([
      expect.stringContaining("limit of 1000000 times"),
    ]);
  });

  test("of aliases counts values, not uses", async () => {
    const levels = (count: number) =>
      Array.from({ length: count }, (_, level) => `x-${level + 1}: &l${level + 1} [${`*l${level}, `.repeat(10)}]`);
    expect(await errorsOf(["x-0: &l0 1", ...levels(6)].join("\n"))).toEqual([]);
    expect(await errorsOf(["x-0: &l0 1", ...levels(7)].join("\n"))).toEqual([
      expect.stringContaining("limit of 5000000 values"),
    ]);
  });

  test("of extends", async () => {
    const chain = (length: number) =>
      Object.fromEntries(
        Array.from({ length }, (_, index) => [
          `${index + 1}.yaml`,
          index + 1 < length ? `extends: ${index + 2}.yaml` : "duration: 1h",
        ]),
      );
    expect((await attempt("extends: 1.yaml", { files: chain(32) })).errors).toEqual([]);
    expect((await attempt("extends: 1.yaml", { files: chain(33) })).errors).toEqual([
      expect.stringContaining("limit of 32"),
    ]);
  });
});

// Go's strconv.ParseBool, which pflag uses, reads all of these as false.
test.each(["false", "False", "f", "0"])("a flag that is not simulated may be turned off with %s", async (word) => {
  expect(await errorsOf(`clusterAutoscaler: [--enable-proactive-scaleup=${word}]`)).toEqual([]);
});
