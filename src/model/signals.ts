import type { Scenario } from "./scenario.js";

export type Unit =
  "count" | "cores" | "bytes" | "fraction" | "money" | "seconds" | "minutes" | "hours" | "number" | "boolean" | "text";

export interface SignalDeclaration {
  unit: Unit;
  meaning: string;
  /** Every text that it can hold, where that list is closed. */
  values?: readonly string[];
}

function signal(unit: Unit, meaning: string, values?: readonly string[]): SignalDeclaration {
  return values ? { unit, meaning, values } : { unit, meaning };
}

export const NODE_STATUSES = ["absent", "starting", "ready", "unready", "draining"] as const;

const HPA_SIGNALS = {
  ableToScale: signal("text", "Reason of the HPA's AbleToScale condition, or null"),
  scalingActive: signal("text", "Reason of the HPA's ScalingActive condition, or null"),
  scalingLimited: signal("text", "Reason of the HPA's ScalingLimited condition, or null"),
  health: signal("text", "Argo CD's health of the HPA", ["Healthy", "Progressing", "Degraded"]),
};

/** Every value over time, by scope. All scopes but `cluster` take an id: `workloads.web.ready`. */
export const SIGNALS = {
  cluster: {
    nodes: signal("count", "Registered nodes"),
    readyNodes: signal("count", "Nodes that are ready"),
    pendingPods: signal("count", "Pods that have no node"),
    healthy: signal("boolean", "Cluster Autoscaler's verdict on the cluster"),
    cpuRequested: signal("cores", "Cpu requested by pods on nodes"),
    cpuAllocatable: signal("cores", "Cpu that registered nodes offer"),
    memoryRequested: signal("bytes", "Memory requested by pods on nodes"),
    memoryAllocatable: signal("bytes", "Memory that registered nodes offer"),
    costPerHour: signal("money", "Price of the machines being billed; null if an autoscaled one has no price"),
  },
  nodeGroups: {
    target: signal("count", "The size that the cloud has been asked for"),
    nodes: signal("count", "Registered nodes"),
    ready: signal("count", "Ready nodes at the registry's last update"),
    unready: signal("count", "Unready nodes that are past starting, at the registry's last update"),
    notStarted: signal("count", "Nodes still starting at the registry's last update"),
    longNotStarted: signal("count", "Nodes that have been starting for too long (classic rules only)"),
    deleted: signal("count", "Registered nodes whose machine the registry holds to be gone"),
    upcoming: signal("count", "Nodes that the registry expects to arrive"),
    healthy: signal("boolean", "The registry's verdict on the group"),
    backoff: signal("boolean", "Whether a failed scale-up keeps the group from growing"),
    unneeded: signal("count", "Nodes that the last loop found removable"),
  },
  nodes: {
    status: signal("text", "Where the node is in its life", NODE_STATUSES),
    pods: signal("count", "Pods on the node"),
    utilization: signal("fraction", "Requested share of its fullest resource in the autoscaler's last snapshot"),
    unneeded: signal("boolean", "Whether the last loop found it removable"),
    unremovable: signal("text", "Why the last loop kept it, or null"),
    blockingReason: signal("text", "Why a pod blocks its drain, or null"),
    blockingPod: signal("text", "The pod that blocks its drain, or null"),
  },
  workloads: {
    replicas: signal("count", "Pods wanted"),
    ready: signal("count", "Ready pods"),
    pending: signal("count", "Pods that have no node"),
    pendingReason: signal("text", "The scheduler's message for its pending pods, or null"),
    cpuUtilization: signal("fraction", "Cpu usage divided by the requests of its ready pods"),
    unmetFraction: signal("fraction", "Share of demand that its ready pods cannot serve, for its worst metric"),
    ...HPA_SIGNALS,
  },
  runners: {
    desired: signal("count", "Runners wanted"),
    online: signal("count", "Runners that GitHub can reach, busy ones included"),
    busy: signal("count", "Runners that have a job"),
    queued: signal("count", "Waiting jobs that the pool could run"),
  },
  metrics: {
    value: signal("number", "Its value, total or backlog; null in an outage"),
    unmet: signal("number", "Demand above what the ready pods can serve"),
  },
};

/** Every figure for a whole run, by scope: `summary.cost`, `summary.workloads.web.podHours`. */
export const SUMMARY_FIGURES = {
  cluster: {
    cost: signal("money", "What all machines cost; null if an autoscaled one has no price"),
    nodeHours: signal("hours", "Machine time, from each request until the node vanishes"),
    peakNodes: signal("count", "The most nodes registered at once"),
    idleCoreHours: signal("hours", "Allocatable cpu that no pod requested"),
    pendingPodMinutes: signal("minutes", "Time that pods spent without a node"),
    evictions: signal("count", "Pods evicted by drains, DaemonSet pods aside"),
  },
  nodeGroups: {
    cost: signal("money", "What its machines cost; null without a price"),
    nodeHours: signal("hours", "Machine time, from each request until the node vanishes"),
    peakNodes: signal("count", "The most nodes registered at once"),
    nodesAdded: signal("count", "Nodes that registered"),
    nodesRemoved: signal("count", "Nodes that vanished"),
  },
  workloads: {
    peakReplicas: signal("count", "The most pods wanted at once"),
    podHours: signal("hours", "Time that its pods spent running"),
    scaleUps: signal("count", "Times that the wanted count rose"),
    scaleDowns: signal("count", "Times that the wanted count fell"),
    secondsAtMax: signal("seconds", "Time at the HPA's maxReplicas"),
    secondsUnmet: signal("seconds", "Time with any demand unmet"),
    unmetFraction: signal("fraction", "Share of all demand that was unmet, for its worst metric"),
    pendingP95: signal("seconds", "95th percentile of its new pods' wait for a node"),
    evictions: signal("count", "Its pods that drains evicted"),
  },
  runners: {
    jobs: signal("count", "Jobs that arrived"),
    jobsUnfinished: signal("count", "Jobs still queued or running at the end"),
    jobsLost: signal("count", "Jobs whose runner lost its pod"),
    jobsTimedOut: signal("count", "Jobs that GitHub failed after 24 hours in the queue"),
    waitMean: signal("seconds", "Mean wait for a runner"),
    waitP50: signal("seconds", "Median wait for a runner"),
    waitP95: signal("seconds", "95th percentile of the wait for a runner"),
    waitMax: signal("seconds", "Longest wait for a runner"),
    runnerHours: signal("hours", "Time that runners were online"),
    idleHours: signal("hours", "Time that runners were online without a job"),
    peakRunners: signal("count", "The most runners online at once"),
  },
  observed: {
    meanError: signal("number", "Mean distance between the run and the observed series"),
    maxError: signal("number", "Largest distance between the run and the observed series"),
  },
};

/** The values of the signals of a node that does not exist. */
export const ABSENT_NODE = {
  status: "absent",
  pods: 0,
  utilization: null,
  unneeded: false,
  unremovable: null,
  blockingReason: null,
  blockingPod: null,
} as const;

/** A listed node, or a name that one of the groups may give. */
export function isPossibleNode({ nodes, nodeGroups }: Scenario, name: string): boolean {
  const group = /^(.*)-[1-9]\d*$/s.exec(name)?.[1];
  return nodes.some((node) => node.name === name) || nodeGroups.some((spec) => spec.name === group);
}

function named(prefix: string, fields: Record<string, SignalDeclaration>): [string, SignalDeclaration][] {
  return Object.entries(fields).map(([field, declaration]) => [`${prefix}.${field}`, declaration]);
}

/** Every signal and summary figure of a scenario by name, but for those under `nodes.`, which have no end. */
export function listSignals(scenario: Scenario): Map<string, SignalDeclaration> {
  const scaled = new Set(scenario.hpas.map((hpa) => hpa.target));
  const inScope = (scope: "nodeGroups" | "workloads" | "runners", id: string): [string, SignalDeclaration][] => [
    ...named(`${scope}.${id}`, SIGNALS[scope]).filter(
      ([, declaration]) => scaled.has(id) || !Object.values(HPA_SIGNALS).includes(declaration),
    ),
    ...named(`summary.${scope}.${id}`, SUMMARY_FIGURES[scope]),
  ];
  return new Map([
    ...named("cluster", SIGNALS.cluster),
    ...named("summary", SUMMARY_FIGURES.cluster),
    ...scenario.nodeGroups.flatMap(({ name }) => inScope("nodeGroups", name)),
    ...scenario.workloads.flatMap(({ id }) => inScope("workloads", id)),
    // An HPA whose target is missing still reports under the target's id.
    ...[...scaled].flatMap((id) => named(`workloads.${id}`, HPA_SIGNALS)),
    ...scenario.runners.flatMap(({ id }) => inScope("runners", id)),
    ...scenario.metrics.flatMap(({ id }) => named(`metrics.${id}`, SIGNALS.metrics)),
    ...scenario.observed.flatMap(({ signal }) => named(`summary.observed.${signal}`, SUMMARY_FIGURES.observed)),
  ]);
}

/** Returns a look-up of any name that the scenario has, those of nodes yet to be made included. */
export function signalFinder(scenario: Scenario): (name: string) => SignalDeclaration | undefined {
  const listed = listSignals(scenario);
  const nodeFields = new Map(Object.entries(SIGNALS.nodes));
  return (name) => {
    const [, node, field] = /^nodes\.(.+)\.([^.]+)$/s.exec(name) ?? [];
    if (node === undefined || field === undefined) return listed.get(name);
    return isPossibleNode(scenario, node) ? nodeFields.get(field) : undefined;
  };
}
