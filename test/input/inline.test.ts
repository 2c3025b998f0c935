import { describe, expect, test } from "vitest";
import { attempt, scenarioFrom } from "../support/scenario.js";

const GROUP = "nodeGroups: [{ name: general, minSize: 2, maxSize: 5, allocatable: { cpu: 4, memory: 16Gi } }]";

describe("defaults", () => {
  test("of the run", async () => {
    expect(await scenarioFrom("duration: 90")).toMatchObject({
      name: "scenario.yaml",
      durationMs: 90_000,
      startEpochMs: Date.UTC(2026, 0, 5),
      seed: 0,
      rules: "v1.34",
      hpaController: { syncPeriodMs: 15_000, tolerance: 0.1, downscaleStabilizationMs: 300_000 },
      runnerController: { syncPeriodMs: 60_000 },
    });
    expect((await scenarioFrom("duration: 1m\nrules: classic")).runnerController.syncPeriodMs).toBe(600_000);
  });

  test("of a group, and of a node in it", async () => {
    const { nodeGroups, nodes } = await scenarioFrom(`
duration: 1h
nodeGroups: [{ name: g, maxSize: 5, allocatable: { cpu: 4, memory: 1Gi }, labels: { a: b }, zones: [x, y], pricePerHour: 0.2 }]
nodes: [{ name: one, group: g }, { name: two, group: g, allocatable: { cpu: 2 } }]`);
    expect(nodeGroups[0]).toMatchObject({ minSize: 0, size: 2, provisionMs: 60_000, startupMs: 30_000, deletionMs: 0 });
    const resources = { cpu: 2000, memory: 2 ** 30, pods: 110 };
    expect(nodes[1]).toMatchObject({ ageMs: 86_400_000, ready: true, pricePerHour: { source: { value: 0.2 } } });
    expect(nodes[1]!.machine).toEqual({
      allocatable: resources,
      capacity: resources,
      taints: [],
      labels: { a: "b", "kubernetes.io/hostname": "two", "topology.kubernetes.io/zone": "y" },
    });
  });

  test("a template that states cpu, memory and labels leaves out the rest", async () => {
    const { nodeGroups } = await scenarioFrom(`
duration: 1h
nodeGroups:
  - { name: g, maxSize: 5, allocatable: { cpu: 4, memory: 8, nvidia.com/gpu: 1 }, labels: { a: b },
      template: { labels: {}, allocatable: { cpu: 4, memory: 9 } } }`);
    expect(nodeGroups[0]!.template.labels).toEqual({});
    expect(nodeGroups[0]!.template.allocatable).toEqual({ cpu: 4000, memory: 9, pods: 110 });
  });

  test("of a workload: one container, a limit as its request, and no count under an HPA", async () => {
    const { workloads, hpas } = await scenarioFrom(`
duration: 1h
workloads:
  - { name: web, namespace: shop, limits: { cpu: 0.0001 }, hpa: { maxReplicas: 3 } }
  - { name: api }`);
    expect(workloads[0]).toMatchObject({ id: "shop/web", replicas: null, controllerKind: "ReplicaSet" });
    expect(workloads[0]!.template.containers).toMatchObject([
      { name: "web", requests: { cpu: 1 }, limits: { cpu: 1 } },
    ]);
    expect(workloads[1]).toMatchObject({ replicas: { source: { value: 1 } }, template: { labels: { app: "api" } } });
    expect(hpas).toMatchObject([
      {
        target: "shop/web",
        minReplicas: 1,
        behavior: null,
        metrics: [{ name: "cpu", target: { averageUtilization: 80 } }],
      },
    ]);
  });

  test("any behavior gets both directions, field by field", async () => {
    const { hpas } = await scenarioFrom(`
duration: 1h
hpaController: { downscaleStabilization: 2m }
workloads: [{ name: web, hpa: { maxReplicas: 3, behavior: { scaleUp: { selectPolicy: Min } } } }]`);
    const doubling = { type: "Percent", value: 100, periodMs: 15_000 };
    expect(hpas[0]!.behavior).toEqual({
      scaleUp: {
        stabilizationWindowMs: 0,
        selectPolicy: "Min",
        policies: [{ type: "Pods", value: 4, periodMs: 15_000 }, doubling],
      },
      scaleDown: { stabilizationWindowMs: 120_000, selectPolicy: "Max", policies: [doubling] },
    });
  });
});

test("a pod spec's affinity, ports and volumes are reduced to what the scheduler and a drain see", async () => {
  const { workloads } = await scenarioFrom(`
duration: 1h
workloads:
  - name: web
    labels: { app: web, version: 1.10 }
    hostNetwork: true
    containers: [{ name: web, image: web, ports: [{ containerPort: 80 }] }]
    volumes: [{ name: disk, emptyDir: {} }, { name: ram, emptyDir: { medium: Memory } }, { name: c, configMap: {} }]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - { labelSelector: {}, matchLabelKeys: [version], topologyKey: zone }`);
  expect(workloads[0]!.template).toMatchObject({
    hostPorts: [{ port: 80, protocol: "TCP", ip: "0.0.0.0" }],
    localVolumes: ["disk"],
    podAntiAffinity: {
      required: [{ selector: [{ key: "version", operator: "In", values: ["1.10"] }], namespaces: ["default"] }],
    },
  });
});

test("names that every object inherits are ordinary names", async () => {
  const { workloads, metrics } = await scenarioFrom(
    `
duration: 1h
nodes: [{ name: __proto__, allocatable: { cpu: 1 } }]
series: { __proto__: 3 }
workloads: [{ name: constructor, labels: { __proto__: x }, placement: { __proto__: 1 } }]
metrics: [{ name: toString, value: { use: __proto__ } }]`,
    { set: ["series.__proto__=4"] },
  );
  expect(Object.entries(workloads[0]!.template.labels)).toEqual([["__proto__", "x"]]);
  expect(workloads[0]!.placement).toEqual([{ node: "__proto__", count: 1 }]);
  expect(metrics[0]).toMatchObject({ value: { source: { series: { source: { value: 4 } } } } });
});

test("a series is sorted, keeps its outages, and reads 5m by where it stands", async () => {
  const { metrics } = await scenarioFrom(
    "duration: 1h\nmetrics: [{ name: m, labels: { q: a }, value: { 5m: 5m, 0s: 1k, 90: null } }]",
  );
  const source = { timesMs: Float64Array.of(0, 90_000, 300_000), values: Float64Array.of(1000, NaN, 0.005) };
  expect(metrics).toMatchObject([{ id: "m:a", value: { source, noiseKey: "metrics.m:a.value" } }]);
});

describe("events", () => {
  test("repeat, are sorted by time and then as written, and last to the end unless told", async () => {
    const { events } = await scenarioFrom(`
duration: 10m
${GROUP}
events:
  - { at: 5m, nodeFailure: { nodes: [general-7] } }
  - { at: 0s, every: 5m, nodeLoss: { group: general, count: 1 } }`);
    expect(events.map(({ atMs, path }) => `${atMs / 60_000} ${path}`)).toEqual([
      "0 events.1",
      "5 events.0",
      "5 events.1",
      "10 events.1",
    ]);
    expect(events[1]).toMatchObject({ forMs: Infinity });
  });

  test("each set builds on those before it in time", async () => {
    const { events } = await scenarioFrom(`
duration: 10m
workloads: [{ name: a.b, hpa: { maxReplicas: 3 } }]
events:
  - { at: 2m, set: { workloads.a.b.hpa.minReplicas: 8, workloads.a.b.replicas: 9 } }
  - { at: 1m, set: { workloads.a.b.hpa.maxReplicas: 9 } }`);
    expect(events).toMatchObject([
      { kind: "setHpa", hpa: { minReplicas: 1, maxReplicas: 9 } },
      { kind: "setHpa", hpa: { minReplicas: 8, maxReplicas: 9 } },
      { kind: "setReplicas", workload: "a.b", replicas: 9 },
    ]);
  });
});

test("an expectation's values are read in its signal's unit", async () => {
  const { expectations } = await scenarioFrom(`
duration: 1h
measureFrom: 5m
workloads: [{ name: web }]
expect:
  - cluster.cpuRequested: { max: 5m }
    summary.workloads.web.secondsUnmet: { max: 5m }
    summary.nodeHours: { min: 90m, max: 2 }
    workloads.web.unmetFraction: { max: 1% }
    workloads.web.pendingReason: { not: null }`);
  expect(expectations[0]!.when).toEqual({ kind: "throughout", fromMs: 300_000, toMs: 3_600_000 });
  expect(expectations[0]!.checks.map(({ wanted }) => wanted)).toMatchObject([
    { max: 0.005 },
    { max: 300 },
    { min: 1.5, max: 2 },
    { max: 0.01 },
    { kind: "not", matcher: { value: null } },
  ]);
});

test("flags may be pasted from a command line", async () => {
  const { clusterAutoscaler } = await scenarioFrom(`
duration: 1h
clusterAutoscaler:
  - ./cluster-autoscaler
  - --v=4
  - --expander=price,least-waste
  - --scan-interval 30s
  - --max-nodes-total
  - "7"
  - --balance-similar-node-groups
  - --expendable-pods-priority-cutoff=-5
  - --gpu-total=a100:0:8
  - --gpu-total=t4:1:2
  - --ignore-taint=old
  - --startup-taint=new
  - --enable-provisioning-requests=false
  - --drain-priority-config=1000:20,0:60`);
  expect(clusterAutoscaler).toMatchObject({
    expander: ["price", "least-waste"],
    "scan-interval": 30_000,
    "max-nodes-total": 7,
    "balance-similar-node-groups": true,
    "expendable-pods-priority-cutoff": -5,
    "startup-taint": ["new", "old"],
    "scale-down-unneeded-time": 600_000,
    "gpu-total": [
      { type: "a100", min: 0, max: 8 },
      { type: "t4", min: 1, max: 2 },
    ],
    "drain-priority-config": [
      { priority: 1000, graceMs: 20_000 },
      { priority: 0, graceMs: 60_000 },
    ],
  });
  expect((await scenarioFrom("duration: 1h\nclusterAutoscaler: false")).clusterAutoscaler).toBeNull();
});

test("jobs go to the only pool unless they say otherwise", async () => {
  const jobs = "duration: 1h\njobs: [{ at: 0s, duration: 1m }]\n";
  const routeWith = async (pool: string) => (await scenarioFrom(`${jobs}runners: [${pool}]`)).jobs[0];
  expect(await routeWith("{ name: ci, repository: a/b, labels: [big] }")).toMatchObject({
    route: { repository: "a/b", runsOn: ["self-hosted", "big"] },
  });
  expect(await routeWith("{ name: ci, scaleSet: {} }")).toMatchObject({ route: { repository: null, runsOn: ["ci"] } });
});

test.each([
  ["workloads: [{ name: w, requests: { cpu: 1 }, hpa: { maxReplicas: 2 } }]", 'no entry of metrics describes "cpu"'],
  ["workloads: [{ name: w, hpa: { maxReplicas: 2 } }]", 'container "w" has no cpu request'],
  ["workloads: [{ name: w, kind: DaemonSet, hpa: { maxReplicas: 2 } }]", "reports FailedGetScale"],
  ["workloads: [{ name: w, volumes: [{ name: v, persistentVolumeClaim: {} }] }]", "manifests hold no such claim"],
  ["workloads: [{ name: w, schedulerName: volcano }]", '"volcano" is not simulated'],
  ["workloads: [{ name: w, resourceClaims: [{ name: gpu }] }]", "resource claims are not simulated"],
  ["workloads: [{ name: w, nodeName: a }]", "the scheduler places these pods"],
  ["workloads: [{ name: w, runtimeClassName: kata }]", "are not applied"],
  ["workloads: [{ name: w, priorityClassName: high }]", "so the priority is 0"],
  ["workloads: [{ name: w, requests: { memory: 512m } }]", "Did you mean 512Mi?"],
  [`${GROUP}\nworkloads: [{ name: w, nodeSelector: { kubernetes.io/os: linux } }]`, "no node has this label"],
  [`${GROUP}\nworkloads: [{ name: w, requests: { ephemeral-storage: 1Gi } }]`, "no node has ephemeral-storage"],
  [`${GROUP}\nnodes: [{ name: n, instanceType: m5.large }]`, "nodeGroups.general: has no price"],
  [`${GROUP}\nevents: [{ at: 61m, nodeLoss: { group: general } }]`, "never happens"],
  ["clusterAutoscaler: { expander: priority }", "nothing to go by"],
  ["runners: [{ name: ci }]\njobs: [{ at: 0, duration: 1m, runsOn: gpu }]", "no pool can run these jobs"],
])("%s is a warning", async (yaml, words) => {
  expect((await attempt(`duration: 1h\n${yaml}`)).warnings).toContainEqual(expect.stringContaining(words));
});

test("a sound scenario gives no warning, and one warning given many times is cut short", async () => {
  const workloads = Array.from({ length: 5 }, (_, index) => ({
    name: `w${index}`,
    requests: { cpu: 1 },
    hpa: { maxReplicas: 2 },
  }));
  const metrics = workloads.map(({ name }) => ({ workload: name, name: "cpu", total: 1 }));
  expect((await attempt({ duration: "1h", workloads, metrics })).warnings).toEqual([]);
  expect((await attempt({ duration: "1h", workloads })).warnings.slice(3)).toEqual([
    "…and 2 more HPA metrics that no entry describes.",
  ]);
});
