import fc from "fast-check";

const ZONE = "topology.kubernetes.io/zone";
const HOSTNAME = "kubernetes.io/hostname";
/** Load changes and faults end here; the rest of the run is calm. */
export const CALM_FROM_SECONDS = 1800;

const oneOf = (...values) => fc.constantFrom(...values);
const between = (min, max) => fc.integer({ min, max });
const sometimes = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });
const moment = between(0, CALM_FROM_SECONDS / 10 - 60).map((step) => step * 10);

const group = fc.record({
  minSize: between(0, 2),
  room: between(1, 8),
  spare: between(0, 3),
  cpu: oneOf(2, 4, 8),
  zones: sometimes(oneOf(["a"], ["a", "b"], ["b", "c"])),
  tier: oneOf("front", "back"),
  taints: sometimes(oneOf("NoSchedule", "PreferNoSchedule").map((effect) => [{ key: "special", effect }])),
  provisionTime: oneOf(0, 45, 60),
  startupTime: oneOf(0, 30),
  deletionTime: oneOf(0, 25),
});

const podTerm = fc.record({
  labelSelector: oneOf("red", "blue").map((team) => ({ matchLabels: { team } })),
  topologyKey: oneOf(ZONE, HOSTNAME),
});
const podRules = fc.oneof(
  podTerm.map((term) => ({ requiredDuringSchedulingIgnoredDuringExecution: [term] })),
  podTerm.map((podAffinityTerm) => ({
    preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 40, podAffinityTerm }],
  })),
);
const nodeTerm = oneOf("front", "back").map((tier) => ({
  matchExpressions: [{ key: "tier", operator: "In", values: [tier] }],
}));
const affinity = fc.oneof(
  fc.record({ podAntiAffinity: podRules }),
  fc.record({ podAffinity: podRules }),
  nodeTerm.map((term) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } },
  })),
  nodeTerm.map((preference) => ({
    nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 10, preference }] },
  })),
);
const spread = fc.record({
  maxSkew: between(1, 2),
  topologyKey: oneOf(ZONE, HOSTNAME),
  whenUnsatisfiable: oneOf("DoNotSchedule", "ScheduleAnyway"),
  labelSelector: oneOf("red", "blue").map((team) => ({ matchLabels: { team } })),
  nodeTaintsPolicy: oneOf("Ignore", "Honor"),
});

const workload = fc.record({
  kind: oneOf("Deployment", "Deployment", "Deployment", "StatefulSet", "Job", "Pod", "DaemonSet"),
  counts: fc.array(fc.tuple(moment, between(0, 12)), { minLength: 1, maxLength: 4 }),
  cpu: oneOf("100m", "500m", "900m", "1500m"),
  memory: oneOf("256Mi", "1Gi", "3Gi"),
  hostPort: sometimes(oneOf(80)),
  team: oneOf("red", "blue", "green"),
  priority: sometimes(oneOf(-20, -1, 100)),
  startupTime: oneOf(0, 20),
  shutdownTime: oneOf(0, 0, 12),
  tolerations: sometimes(oneOf([{ key: "special", operator: "Exists" }])),
  affinity: sometimes(affinity),
  topologySpreadConstraints: sometimes(spread.map((constraint) => [constraint])),
  pdb: sometimes(oneOf({ maxUnavailable: 1 }, { minAvailable: "50%" }, { minAvailable: 2 })),
});

const fault = fc.record({
  at: moment,
  target: between(0, 11),
  for: oneOf(60, 400, 590),
  kind: oneOf("nodeFailure", "nodeLoss", "rollout", "rejected", "stockout", "neverRegisters", "neverReady"),
});

const flags = fc.record({
  expander: oneOf("least-waste", "random", "most-pods,least-nodes"),
  "balance-similar-node-groups": fc.boolean(),
  "scale-down-unneeded-time": oneOf("1m", "3m"),
  "scale-down-unready-time": oneOf("2m"),
  "scale-down-delay-after-add": oneOf("0s", "2m"),
  "scale-down-delay-type-local": fc.boolean(),
  "scale-down-utilization-threshold": oneOf(0.5, 0.8),
  "max-node-provision-time": oneOf("4m"),
  "max-drain-parallelism": oneOf(1, 3),
  "recent-eviction-memory": oneOf("0s", "1m"),
});

function toGroup({ room, spare, cpu, tier, ...rest }, index) {
  const maxSize = rest.minSize + room;
  const allocatable = { cpu, memory: `${cpu * 2}Gi`, pods: 12 };
  return {
    ...rest,
    name: `g${index}`,
    maxSize,
    size: Math.min(maxSize, rest.minSize + spare),
    allocatable,
    labels: { tier },
    pricePerHour: cpu / 20,
  };
}

function toWorkload({ counts, cpu, memory, hostPort, team, ...rest }, index) {
  const name = `w${index}`;
  const daemon = rest.kind === "DaemonSet";
  const requests = daemon ? { cpu: "100m", memory: "128Mi" } : { cpu, memory };
  const container = { name, resources: { requests }, ports: hostPort && [{ containerPort: hostPort, hostPort }] };
  const own = { name, labels: { app: name, team }, containers: [container] };
  if (daemon) return { ...own, kind: rest.kind, tolerations: rest.tolerations };
  const replicas = Object.fromEntries(counts.toSorted(([a], [b]) => a - b).map(([at, count]) => [`${at}s`, count]));
  return { ...rest, ...own, replicas, runTime: rest.kind === "Job" ? 200 : undefined };
}

function toEvents({ at, target, kind, for: lasting }, nodeGroups, workloads) {
  const group = nodeGroups[target % nodeGroups.length].name;
  if (kind === "nodeFailure") return { at, nodeFailure: { group, count: 1, for: lasting } };
  if (kind === "nodeLoss") return { at, nodeLoss: { group, count: 1 } };
  if (kind !== "rollout") return { at, provisioningFailure: { group, mode: kind, for: lasting } };
  const rolled = workloads[target % workloads.length];
  return rolled.kind === "Deployment" ? { at, rollout: { workload: rolled.name } } : [];
}

/** Small clusters with every kind of workload, scheduling rule and fault. */
export const randomCluster = fc
  .record({
    seed: between(0, 1000),
    scoringStrategy: oneOf("LeastAllocated", "MostAllocated"),
    groups: fc.array(group, { minLength: 1, maxLength: 3 }),
    specs: fc.array(workload, { minLength: 2, maxLength: 6 }),
    faults: fc.array(fault, { maxLength: 4 }),
    clusterAutoscaler: flags,
  })
  .map(({ groups, specs, faults, scoringStrategy, ...rest }) => {
    const nodeGroups = groups.map(toGroup);
    const workloads = specs.map(toWorkload);
    const events = faults.flatMap((each) => toEvents(each, nodeGroups, workloads));
    return JSON.parse(
      JSON.stringify({ ...rest, duration: "45m", scheduler: { scoringStrategy }, nodeGroups, workloads, events }),
    );
  });

/** Seeded. `PROPERTY_RUNS` and `PROPERTY_SEED` make a longer or another search. */
export function checkClusters(runs, property, arbitrary = randomCluster) {
  const { PROPERTY_RUNS = runs, PROPERTY_SEED = 1 } = process.env;
  return fc.assert(fc.asyncProperty(arbitrary, property), {
    numRuns: Number(PROPERTY_RUNS),
    seed: Number(PROPERTY_SEED),
  });
}
