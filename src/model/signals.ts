export type Unit =
  | "count"
  | "cores"
  | "bytes"
  | "fraction"
  | "money"
  | "dollars"
  | "seconds"
  | "minutes"
  | "hours"
  | "number"
  | "boolean"
  | "text";

/** Known only where some price comes from the catalogue: a scenario's own prices may be in any currency. */
export type Currency = "USD" | null;

/** The unit in which a figure is shown. Figures are declared as `money`. */
export function inCurrency(unit: Unit, currency: Currency): Unit {
  return unit === "money" && currency === "USD" ? "dollars" : unit;
}

export interface SignalDeclaration {
  unit: Unit;
  meaning: string;
  /** Every text that it can hold, where that list is closed. */
  values?: readonly string[];
}

export function signal(unit: Unit, meaning: string, values?: readonly string[]): SignalDeclaration {
  return values ? { unit, meaning, values } : { unit, meaning };
}

export const NODE_STATUSES = ["absent", "starting", "ready", "unready", "draining"] as const;

/** The values over time that belong to no one controller, by scope. All scopes but `cluster` take an id: `workloads.web.ready`. */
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
    instanceType: signal("text", "Its instance-type label, or null"),
    capacityType: signal("text", "Its capacity-type label, or null"),
    zone: signal("text", "Its zone label, or null"),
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
    refused: signal("count", "Pods that a quota or a limit range kept from being made"),
    pendingReason: signal("text", "The scheduler's message for its pending pods, or null"),
    cpuUtilization: signal("fraction", "Cpu usage divided by the requests of its ready pods"),
    unmetFraction: signal("fraction", "Share of demand that its ready pods cannot serve, for its worst metric"),
  },
  metrics: {
    value: signal("number", "Its value, total or backlog; null in an outage"),
    unmet: signal("number", "Demand above what the ready pods can serve"),
  },
};

/** The figures for a whole run, by scope: `summary.cost`, `summary.workloads.web.podHours`. */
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
  observed: {
    meanError: signal("number", "Mean distance between the run and the observed series"),
    maxError: signal("number", "Largest distance between the run and the observed series"),
  },
};

/** The values of the signals of a node that does not exist. */
export const ABSENT_NODE = {
  status: "absent",
  pods: 0,
  instanceType: null,
  capacityType: null,
  zone: null,
  utilization: null,
  unneeded: false,
  unremovable: null,
  blockingReason: null,
  blockingPod: null,
} as const;

export const JOB_SIGNALS = {
  succeeded: signal("count", "Pods that have run to their end"),
  failedRuns: signal("count", "Jobs that have failed"),
};

export const CRON_JOB_SIGNALS = { runs: signal("count", "Jobs that it has made") };
