// The benchmark's scenarios, each as a function of its size.
const ZONE = "topology.kubernetes.io/zone";
const MACHINE = { allocatable: { cpu: 16, memory: "64Gi" }, provisionTime: "75s", pricePerHour: 0.768 };

const range = (count) => Array.from({ length: Math.ceil(count) }, (_, index) => index);

/** Steps through the choices at its own pace, so that the services cover every combination. */
const cycle = (index, pace, choices) => choices[Math.floor(index / pace) % choices.length];

function zonalGroups(size, maxSize) {
  return ["a", "b", "c"].map((zone) => ({
    ...MACHINE,
    name: zone,
    size: Math.ceil(size),
    minSize: 1,
    maxSize,
    labels: { [ZONE]: zone },
  }));
}

function service(index) {
  const name = `app-${index}`;
  const cores = cycle(index, 2, [0.25, 0.5, 0.75]);
  const podsAtPeak = cycle(index, 7, [50, 100, 150]);
  const labelSelector = { matchLabels: { app: name } };
  const metric = {
    type: "Resource",
    resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } },
  };
  const max = 0.6 * cores * podsAtPeak;
  return {
    workload: {
      name,
      replicas: 0.3 * podsAtPeak,
      requests: { cpu: cores, memory: cycle(index, 11, ["512Mi", "1Gi", "2Gi"]) },
      startupTime: cycle(index, 13, [10, 20, 50]),
      hpa: { minReplicas: 3, maxReplicas: 300, metrics: [metric] },
      pdb: index % 3 ? undefined : { maxUnavailable: "10%" },
      topologySpreadConstraints:
        index % 5 ? [] : [{ maxSkew: 2, topologyKey: ZONE, whenUnsatisfiable: "DoNotSchedule", labelSelector }],
    },
    demand: {
      workload: name,
      name: "cpu",
      total: {
        wave: { min: 0.3 * max, max, period: "1d", peakAt: cycle(index, 17, ["11h", "12h", "13h"]) },
        noise: 0.03,
      },
    },
  };
}

/** About `nodes` nodes, 30 pods on each and an HPA for every 100 pods, at the peak of a daily wave. */
export function fleet(nodes, duration = "1d") {
  const services = range(0.3 * nodes).map(service);
  return {
    duration,
    clusterAutoscaler: { "balance-similar-node-groups": true },
    nodeGroups: zonalGroups(0.12 * nodes, nodes),
    workloads: [
      { name: "agent", kind: "DaemonSet", requests: { cpu: "100m", memory: "200Mi" } },
      ...services.map((each) => each.workload),
    ],
    metrics: services.map((each) => each.demand),
  };
}

/** The same services on one pool, of about `nodes` smaller nodes. */
export function karpenter(nodes) {
  const requirements = Object.entries({
    "karpenter.sh/capacity-type": ["on-demand"],
    "kubernetes.io/arch": ["amd64"],
    "karpenter.k8s.aws/instance-category": ["c", "m", "r"],
    "karpenter.k8s.aws/instance-cpu": ["8", "16"],
  }).map(([key, values]) => ({ key, operator: "In", values }));
  const nodePools = [{ name: "general", template: { spec: { requirements } }, disruption: { consolidateAfter: "5m" } }];
  return { ...fleet(nodes), clusterAutoscaler: undefined, nodeGroups: undefined, nodePools };
}

/** Workers that KEDA wakes each morning and puts to sleep each night. */
export function queues(workers) {
  const keda = {
    maxReplicaCount: 50,
    triggers: [{ type: "aws-sqs-queue", name: "inbox", metadata: { queueLength: "20" } }],
  };
  const arrivals = (index) => ({ ramp: { "0s": 0, "6h": 0, "12h": cycle(index, 1, [0.5, 1, 2]), "20h": 0 } });
  const workloads = range(workers).map((index) => ({
    name: `worker-${index}`,
    requests: { cpu: "500m", memory: "512Mi" },
    startupTime: 20,
    keda,
  }));
  const metrics = workloads.map(({ name }, index) => ({
    workload: name,
    name: "inbox",
    queue: { arrivals: arrivals(index), perPod: 0.2 },
  }));
  return { duration: "1d", nodeGroups: zonalGroups(1, workers), workloads, metrics };
}

function scaleSet(cores, limits) {
  return {
    name: `linux-${cores}`,
    organization: "acme",
    requests: { cpu: cores, memory: `${2 * cores}Gi` },
    annotations: { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" },
    startupTime: 20,
    scaleSet: limits,
  };
}

/** Three scale sets on autoscaled nodes, with jobs arriving in a daily wave. */
export function runners(jobsPerDay, duration) {
  const pools = [1, 2, 4].map((cores) => scaleSet(cores, { minRunners: 2, maxRunners: jobsPerDay }));
  const perHour = jobsPerDay / 24 / pools.length;
  const wave = { min: 0.1 * perHour, max: 1.9 * perHour, period: "1d", peakAt: "14h" };
  const jobs = pools.map(({ name }) => ({
    repository: "acme/app",
    runsOn: [name],
    perHour: { wave },
    duration: { median: "5m", p95: "20m" },
  }));
  return { duration, nodeGroups: zonalGroups(1, jobsPerDay), runners: pools, jobs };
}

const apps = (count, spec) =>
  range(count).map((index) => ({ name: `app-${index}`, requests: { cpu: 1, memory: "2Gi" }, ...spec(index) }));

/** What tends to cost more than its size suggests. Each is measured at `size` and at a tenth of it. */
/** Every workload has a budget, an anti-affinity and a spread of its own. */
export function distinct(count) {
  const workloads = apps(count, (index) => {
    const labelSelector = { matchLabels: { app: `app-${index}` } };
    const apart = { labelSelector, topologyKey: "kubernetes.io/hostname" };
    return {
      replicas: 3,
      pdb: { maxUnavailable: 1 },
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } },
      topologySpreadConstraints: [{ labelSelector, maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: "DoNotSchedule" }],
    };
  });
  return { duration: "1h", nodeGroups: zonalGroups(count / 16, count), workloads };
}

/** Fifty workloads, each rolled out four times a day and spread by revision. */
export function rollouts(duration) {
  const spread = {
    labelSelector: {},
    matchLabelKeys: ["app", "pod-template-hash"],
    maxSkew: 1,
    topologyKey: ZONE,
    whenUnsatisfiable: "DoNotSchedule",
  };
  const workloads = apps(50, () => ({ replicas: 6, topologySpreadConstraints: [spread] }));
  const events = workloads.map(({ name }, index) => ({
    at: 60 * (index + 1),
    every: "6h",
    rollout: { workload: name },
  }));
  return { duration, nodeGroups: zonalGroups(4, 50), workloads, events };
}

export const HARD_CASES = [
  {
    name: "a sudden fall, nodes",
    size: 1000,
    scenario: (nodes) => ({
      duration: "6h",
      nodeGroups: zonalGroups(nodes / 3, nodes),
      workloads: apps(nodes / 10, () => ({ replicas: { "0s": 150, "5m": 40 } })),
    }),
  },
  {
    name: "a stock-out, pending pods",
    size: 5000,
    scenario: (pods) => ({
      duration: "6h",
      nodeGroups: zonalGroups(pods / 50, pods),
      workloads: apps(pods / 50, () => ({ replicas: 98 })),
      events: zonalGroups(0, 0).map(({ name }) => ({ at: 0, provisioningFailure: { group: name, mode: "stockout" } })),
    }),
  },
  {
    name: "hostname anti-affinity, nodes",
    size: 1000,
    scenario: (nodes) => ({
      duration: "6h",
      nodeGroups: zonalGroups(nodes / 6, nodes),
      workloads: apps(5, (index) => {
        const apart = {
          labelSelector: { matchLabels: { app: `app-${index}` } },
          topologyKey: "kubernetes.io/hostname",
        };
        const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } };
        return { replicas: { "0s": nodes / 2, "10m": nodes, "3h": 0.8 * nodes }, affinity };
      }),
    }),
  },
  {
    name: "node groups",
    size: 100,
    scenario: (groups) => ({
      ...fleet(2 * groups),
      nodeGroups: range(groups).map((index) => ({
        ...MACHINE,
        name: `g${index}`,
        size: 1,
        maxSize: 50,
        labels: { [ZONE]: "abc"[index % 3] },
      })),
    }),
  },
  {
    name: "queued jobs",
    size: 10_000,
    scenario: (jobs) => ({
      duration: "6h",
      nodeGroups: zonalGroups(1, 5),
      runners: [scaleSet(1, { minRunners: 0 })],
      jobs: [{ at: 0, count: jobs, duration: { median: "5m", p95: "20m" }, repository: "acme/app" }],
    }),
  },
];
