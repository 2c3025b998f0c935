import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { attempt, scenarioFrom } from "../../support/scenario.js";
import { hpa, object, workload } from "./objects.js";

const WEB = workload("Deployment", "web", { replicas: 2 });
const yamlOf = (...objects: object[]) =>
  objects.map((each) => stringify(each, { aliasDuplicateObjects: false })).join("---\n");
const tried = (manifests: object[], rest: object = {}, set: string[] = []) =>
  attempt({ duration: "1h", manifests: ["app.yaml"], ...rest }, { files: { "app.yaml": yamlOf(...manifests) }, set });
const read = (manifests: object[], rest: object = {}) => scenarioFrom({ duration: "1h", manifests, ...rest });

test("files, folders, globs and lists are read, each file once", async () => {
  const files = {
    "k8s/a.yaml": yamlOf(WEB, object("v1", "Service", "web")),
    "k8s/deep/b.json": { kind: "DeploymentList", items: [{ ...workload("Deployment", "api"), kind: undefined }] },
    "k8s/notes.txt": "{{",
    "other.yml": yamlOf(workload("StatefulSet", "db")),
  };
  const inline = { kind: "List", items: [workload("DaemonSet", "agent")] };
  const manifests = ["k8s", "k8s/*.yaml", { file: "other.yml", namespace: "data" }, inline];
  const { workloads } = await scenarioFrom({ duration: "1h", manifests }, { files });
  expect(workloads.map(({ id, kind }) => `${kind} ${id}`)).toEqual([
    "Deployment web",
    "Deployment api",
    "StatefulSet data/db",
    "DaemonSet agent",
  ]);
});

test("every version of an HPA reads alike", async () => {
  const selector = { matchLabels: { queue: "a" } };
  const queue = { kind: "Service", name: "queue" };
  const current = [
    {
      type: "External",
      external: { metric: { name: "backlog", selector }, target: { type: "AverageValue", averageValue: "1k" } },
    },
    {
      type: "Object",
      object: { describedObject: queue, metric: { name: "rps" }, target: { type: "AverageValue", averageValue: 5 } },
    },
    { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 70 } } },
  ];
  const old = [
    { type: "External", external: { metricName: "backlog", metricSelector: selector, targetAverageValue: "1k" } },
    { type: "Object", object: { target: queue, metricName: "rps", targetValue: "0", averageValue: 5 } },
    { type: "Resource", resource: { name: "cpu", targetAverageUtilization: 70 } },
  ];
  const behavior = { scaleDown: { policies: [{ type: "Pods", value: 1, periodSeconds: 60 }] } };
  const annotations = {
    "autoscaling.alpha.kubernetes.io/behavior":
      '{"ScaleUp":null,"ScaleDown":{"Policies":[{"Type":"Pods","Value":1,"PeriodSeconds":60}]}}',
  };
  const withMetrics = { ...annotations, "autoscaling.alpha.kubernetes.io/metrics": JSON.stringify(old.slice(0, 2)) };
  const { hpas } = await read([WEB, hpa("v2", "web", { metrics: current, behavior })]);
  expect(hpas[0]!.metrics.map(({ target }) => target.averageMilliValue)).toEqual([1_000_000, 5000, null]);
  for (const older of [
    hpa("v2beta2", "web", { metrics: current, behavior }),
    hpa("v2beta1", "web", { metrics: old }, { annotations }),
    hpa("v1", "web", { targetCPUUtilizationPercentage: 70 }, { annotations: withMetrics }),
  ]) {
    expect((await read([WEB, older])).hpas).toEqual(hpas);
  }
});

describe("an HPA's target", () => {
  test("may be a workload of the scenario's own", async () => {
    expect((await read([hpa("v2", "web")], { workloads: [{ name: "web" }] })).workloads).toMatchObject([
      { replicas: null },
    ]);
  });

  test("may be missing, with a warning", async () => {
    const { scenario, warnings } = await tried([WEB, hpa("v2", "webs")]);
    expect(scenario!.hpas).toMatchObject([{ target: "webs" }]);
    expect(warnings).toEqual([expect.stringMatching(/no Deployment webs.*Did you mean "web"/)]);
  });

  test("is not a workload of another kind", async () => {
    expect((await read([workload("StatefulSet", "web"), hpa("v2", "web")])).hpas[0]!.target).not.toBe("web");
  });
});

describe("overlays", () => {
  test("add to a manifest without a word, and reach its HPA, budget and only container", async () => {
    const budget = object("policy/v1", "PodDisruptionBudget", "guard", {
      spec: { minAvailable: 1, selector: { matchLabels: { app: "web" } } },
    });
    const rest = {
      workloads: [{ name: "web", startupTime: "20s", requests: { cpu: 0.5, memory: 5 } }],
      metrics: [{ workload: "web", name: "cpu", total: 1 }],
    };
    const { scenario, warnings } = await tried([WEB, hpa("v2", "web"), budget], rest, [
      "workloads.web.pdb.minAvailable=2",
      "workloads.web.hpa.maxReplicas=30",
    ]);
    expect(warnings).toEqual([]);
    expect(scenario).toMatchObject({
      workloads: [
        { startupMs: 20_000, template: { containers: [{ name: "app", requests: { cpu: 500, memory: 5 } }] } },
      ],
      hpas: [{ maxReplicas: 30 }],
      pdbs: [{ id: "guard", rule: { minAvailable: { count: 2 } } }],
    });
  });

  test("warn when they hide a value, naming its line", async () => {
    const { warnings } = await tried([WEB], { workloads: [{ name: "web", replicas: 3, requests: { cpu: 1 } }] });
    expect(warnings).toEqual([
      expect.stringContaining("hides 500m set at app.yaml:19:"),
      expect.stringContaining("hides 2 set at app.yaml:20:3"),
    ]);
  });

  test("must match something, or say that they are new", async () => {
    expect((await tried([WEB], { workloads: [{ name: "webb", startupTime: 1 }] })).errors).toEqual([
      expect.stringContaining('matches nothing in manifests. Did you mean "web"?'),
    ]);
    expect((await tried([WEB], { workloads: [{ name: "webb", kind: "Job" }] })).errors).toEqual([]);
  });
});

test.each([
  [[workload("Deployment", "web", { replicas: "${N}" })], 'app.yaml:20:3: workloads.web.replicas: found "${N}"'],
  [[WEB, workload("Deployment", "web", { replicas: 7 })], "is also at app.yaml:1:1"],
  [[WEB, hpa("v2", "web"), hpa("v1", "web", {}, { name: "other" })], "scales web, as does web at app.yaml:22:1"],
  [[WEB, hpa("v2", "web", { minReplica: 2 })], 'Did you mean "minReplicas"?'],
  [
    [WEB, hpa("v2", "web", { scaleTargetRef: { kind: "Deployment", name: "web" } })],
    "apiVersion must specify API group",
  ],
  [
    [
      workload("Deployment", "a", {
        selector: undefined,
        template: { spec: { containers: [{ name: "a", resouces: {} }] } },
      }),
    ],
    'Did you mean "resources"?',
  ],
  [[workload("Deployment", "web", { replica: 3 })], 'Did you mean "replicas"?'],
  [[{ ...WEB, kind: "Deploymnet" }], 'Did you mean "Deployment"?'],
  [[object("karpenter.sh/v1alpha5", "Provisioner", "web")], "add `ignore: [Provisioner]`"],
  [[{ replicaCount: 2 }], "holds no Kubernetes object"],
])("bad manifests %#", async (manifests, words) => {
  expect((await tried(manifests)).errors).toEqual([expect.stringContaining(words)]);
});

test("a file that cannot be read hides no other mistake, and causes none", async () => {
  const { errors } = await attempt(
    "duration: 1h\nmanifests: [gone.yaml]\nmetrics: [{ workload: web, name: cpu, total: 1 }]\nsede: 1",
  );
  expect(errors).toEqual([
    expect.stringContaining("scenario.yaml:2:13: gone.yaml"),
    expect.stringContaining('unknown key "sede"'),
  ]);
});

test("ignore leaves a kind out, and another project's kind of the same name is skipped", async () => {
  const manifests = [
    object("batch/v1", "CronJob", "a"),
    workload("Job", "b"),
    object("longhorn.io/v1beta2", "Node", "c"),
  ];
  expect(await read(manifests, { ignore: ["CronJob", "Job"] })).toMatchObject({ workloads: [], nodes: [] });
});

test("to ignore NodePools leaves out their node classes too, as in release 1.0", async () => {
  const nodeClass = (amiFamily) => ({
    ...object("karpenter.k8s.aws/v1", "EC2NodeClass", "default"),
    spec: { amiFamily },
  });
  const manifests = [WEB, nodeClass("AL2"), nodeClass("Bottlerocket")];
  expect((await tried(manifests)).errors).toEqual([expect.stringContaining("this object is also at")]);
  expect((await tried(manifests, { ignore: ["NodePool"] })).errors).toEqual([]);
});

test("a Job is a warning until it has a runTime", async () => {
  const job = workload("Job", "migrate");
  expect((await tried([job])).warnings).toEqual([expect.stringContaining("its pods never finish")]);
  expect((await tried([job], { workloads: [{ name: "migrate", runTime: "1m" }] })).warnings).toEqual([]);
});

test("a Rollout borrows a template, keeps its pace, and warns of its steps", async () => {
  const strategy = { canary: { maxSurge: 1, maxUnavailable: 0, steps: [{ setWeight: 20 }] } };
  const rollout = workload("Rollout", "web", {
    replicas: 5,
    template: undefined,
    workloadRef: { kind: "Deployment", name: "web" },
    strategy,
  });
  const { scenario, warnings } = await tried([WEB, rollout]);
  expect(scenario!.workloads).toMatchObject([
    {
      id: "web",
      replicas: { source: { value: 5 } },
      strategy: { maxSurge: { count: 1 } },
      template: { containers: [{ requests: { cpu: 500 } }] },
    },
  ]);
  expect(warnings).toEqual([expect.stringContaining("canary.steps: not simulated")]);
});

test("priority classes, a Job's parallelism and a budget over several workloads", async () => {
  const scenario = await read(
    [
      object("scheduling.k8s.io/v1", "PriorityClass", "usual", { value: 10, globalDefault: true }),
      object("scheduling.k8s.io/v1", "PriorityClass", "spare", { value: -1, preemptionPolicy: "Never" }),
      object("policy/v1", "PodDisruptionBudget", "all", { spec: { maxUnavailable: "10%", selector: {} } }),
      workload("Job", "batch", { parallelism: 5, completions: 3 }),
      WEB,
    ],
    { workloads: [{ name: "web", priorityClassName: "spare" }] },
  );
  expect(scenario.workloads).toMatchObject([
    { batch: { job: { parallelism: 5, completions: 3 } }, template: { priority: 10 } },
    { template: { priority: -1, preempts: false } },
  ]);
  expect(scenario.pdbs).toMatchObject([{ id: "all", selector: [], rule: { maxUnavailable: { percent: 10 } } }]);
});

describe("the cluster autoscaler's own objects", () => {
  const deployed = (container: object) =>
    workload("Deployment", "ca", {
      selector: undefined,
      template: { spec: { containers: [{ name: "ca", ...container }] } },
    });
  const priorities = (text: string) =>
    object("v1", "ConfigMap", "cluster-autoscaler-priority-expander", { data: { priorities: text } });
  const nodeGroups = ["spot-a", "other"].map((name) => ({
    name,
    instanceType: "m5.large",
    ...(name === "other" && { maxSize: 1 }),
  }));

  test.each([
    { command: ["./cluster-autoscaler", "--nodes=1:7:spot-a", "--scan-interval=1m0s", "--max-nodes-total=3"] },
    { command: ["/bin/sh", "-c", "exec ./cluster-autoscaler --nodes=1:7:spot-a \\\n  --scan-interval=1m"] },
    {
      image: "example.com/cluster-autoscaler:v1.34.0",
      args: ["--nodes", "1:7:spot-a", "--scan-interval=$(SCAN)"],
      env: [{ name: "SCAN", value: "1m" }],
    },
  ])("give flags under the scenario's, and size limits: %#", async (container) => {
    const scenario = await read([deployed(container), priorities("10: ['.*']\n50: ['(?i)SPOT']")], {
      nodeGroups,
      clusterAutoscaler: ["--max-nodes-total=9"],
    });
    expect(scenario.clusterAutoscaler).toMatchObject({ "scan-interval": 60_000, "max-nodes-total": 9 });
    expect(scenario.nodeGroups).toMatchObject([{ minSize: 1, maxSize: 7, priority: 50 }, { priority: 10 }]);
  });

  test("a pattern must be RE2's", async () => {
    expect((await tried([priorities("1: ['(?=a)']")])).errors).toEqual([expect.stringContaining("not an RE2 pattern")]);
  });
});

test("eksctl's groups get eksctl's default sizes", async () => {
  const config = object("eksctl.io/v1alpha5", "ClusterConfig", "c", {
    availabilityZones: ["a", "b"],
    nodeGroups: [
      {
        name: "fixed",
        instanceType: "m5.xlarge",
        desiredCapacity: 4,
        maxPodsPerNode: 20,
        taints: { special: "true:NoSchedule" },
      },
      { name: "mixed", minSize: 1, maxSize: 5, instancesDistribution: { instanceTypes: ["t3.small", "t3.medium"] } },
    ],
    managedNodeGroups: [{ name: "bare", availabilityZones: ["a"] }],
  });
  const { scenario, warnings } = await tried([config]);
  expect(scenario!.nodeGroups).toMatchObject([
    {
      minSize: 4,
      maxSize: 4,
      size: 4,
      zones: ["a", "b"],
      machine: {
        capacity: { cpu: 4000 },
        allocatable: { pods: 20 },
        taints: [{ key: "special", value: "true", effect: "NoSchedule" }],
      },
    },
    { minSize: 1, maxSize: 5, size: 1 },
    { minSize: 2, maxSize: 2, zones: ["a"], machine: { labels: { "eks.amazonaws.com/nodegroup": "bare" } } },
  ]);
  expect(warnings).toEqual([
    expect.stringContaining("simulated as t3.small"),
    expect.stringContaining("simulated as m5.large"),
  ]);
});

test("runner objects become pools", async () => {
  const arc = (kind: string, name: string, spec: object) =>
    object("actions.summerwind.dev/v1alpha1", kind, name, { spec });
  const runner = {
    repository: "a/b",
    labels: ["big"],
    resources: { limits: { cpu: 2 } },
    dockerdContainerResources: { requests: { cpu: 1 } },
  };
  const metrics = [{ type: "PercentageRunnersBusy", scaleUpThreshold: "0.75" }];
  const template = { spec: { containers: [{ name: "runner" }, { name: "dind" }] } };
  const { runners } = await read(
    [
      arc("RunnerDeployment", "old", { template: { spec: runner } }),
      arc("HorizontalRunnerAutoscaler", "scaler", {
        scaleTargetRef: { name: "old" },
        minReplicas: 1,
        maxReplicas: 5,
        metrics,
      }),
      arc("RunnerSet", "set", { organization: "a", replicas: 3, ephemeral: false, template }),
      object("actions.github.com/v1alpha1", "AutoscalingRunnerSet", "new", {
        spec: { githubConfigUrl: "https://github.com/enterprises/e", maxRunners: 20, template },
      }),
    ],
    { runners: [{ name: "new", requests: { cpu: 3 } }] },
  );
  expect(runners).toMatchObject([
    {
      scope: { kind: "repository", name: "a/b" },
      labels: ["big"],
      autoscaler: { maxReplicas: 5, metrics },
      template: { containers: [{ requests: { cpu: 2000 } }, { requests: { cpu: 1000 } }] },
    },
    {
      scope: { kind: "organization" },
      ephemeral: false,
      controllerKind: "StatefulSet",
      replicas: { source: { value: 3 } },
    },
    {
      scope: { kind: "enterprise", name: "e" },
      scaleSet: { name: "new", minRunners: 0, maxRunners: 20 },
      template: { containers: [{ requests: { cpu: 3000 } }, {}] },
    },
  ]);
});
