import type { DecisionOf } from "../../../model/decision-shape.js";
import type { OwnerPods, RefusalCount } from "../../../model/world-decisions.js";
import type { ExpanderName } from "./flags.js";

/** Why a node stays. These are upstream's names, and the values of a node's `unremovable` signal. */
export const UNREMOVABLE_REASONS = {
  NotAutoscaled: "The node is in no node group",
  NodeGroupMinSizeReached: "Its group is at its minimum size",
  CurrentlyBeingDeleted: "It was tainted for deletion less than five minutes ago",
  ScaleDownDisabledAnnotation: "It is annotated `scale-down-disabled`",
  ScaleDownUnreadyDisabled: "It is unready, and `scale-down-unready-enabled` is false",
  UnexpectedError: "It has no allocatable cpu or memory, so it has no utilization",
  NotUnderutilized: "Its requests are above the utilization threshold",
  BlockedByPod: "One of its pods may not be evicted",
  NoPlaceToMovePods: "One of its pods fits on no other node",
  NotUnneededLongEnough: "It is unneeded, and its timer is still running",
  NotUnreadyLongEnough: "It is unneeded and unready, and its timer is still running",
  MinimalResourceLimitExceeded: "Removing it would take the cluster below a minimum of cores, memory or GPUs",
  AtomicScaleDownFailed: "Its group shrinks only as a whole, and not all of its nodes are due",
} as const;

/** Why a pod blocks a drain. These are upstream's names, and the values of a node's `blockingReason` signal. */
export const BLOCKING_REASONS = {
  MinReplicasReached: "Its ReplicaSet has fewer replicas than `min-replica-count`",
  NotReplicated: "It has no controller, or one of a kind that the autoscaler does not know",
  UnmovableKubeSystemPod: "It is in `kube-system`, has no disruption budget, and is too young to be moved anyway",
  NotSafeToEvictAnnotation: "It is annotated `safe-to-evict: false`",
  LocalStorageRequested: "It has a hostPath volume, or an emptyDir on disk",
  NotEnoughPdb: "Its disruption budget allows no more evictions",
} as const;

/** Cluster Autoscaler's other reasons. */
export const CLUSTER_REASONS = {
  ClusterUnhealthy: "Too many nodes are unready, so nothing is scaled",
  ClusterHealthy: "Few enough nodes are unready for scaling to go on",
  NoReadyNodes: "No node is ready and `scale-up-from-zero` is false, so nothing is scaled",
  NodeGroupUnhealthy: "Too many of the group's nodes are missing or unready for it to grow",
  NodeGroupHealthy: "The group may grow, as far as its health goes",
  ScaleUpTimedOut: "Nodes did not arrive within `max-node-provision-time`, so the group is backed off",
  ScaleUpFailed: "The cloud could not create machines, so the group is backed off",
  FailedToScaleUpGroup: "The cloud rejected the resize, so the group is backed off",
  DeleteUnregistered: "Machines that never registered were deleted",
  DeleteFailedInstances: "Machines that could not be created were deleted",
  FixNodeGroupSize: "The target was lowered to the nodes that exist, having been wrong for too long",
  ScaledUpGroup: "The group grew for pods that fit on no node",
  MinSizeEnforced: "The group was raised to its minimum size",
  ScaleUpNoOptionsAvailable: "No node group can take the pods",
  ScaleUpLimitedByMaxNodesTotal: "The cluster has `max-nodes-total` nodes",
  ScaleUpInCooldown: "The pods are too new to cause a scale-up",
  ScaleUpNotNeeded: "The pods will fit on nodes that exist or are on their way",
  PodsExpendable: "The pods' priority is below `expendable-pods-priority-cutoff`, so no node is added for them",
  NodeEmpty: "The node holds no pod that has to move",
  NodeUnderutilized: "The node is within the utilization threshold, and its pods fit elsewhere",
  ScaleDownDisabled: "`scale-down-enabled` is false",
  ScaleDownInCooldown: "A recent scale-up or deletion holds back the node's removal",
  UnneededLimitReached: "Enough nodes are unneeded already, so this one was not tried in this loop",
  ParallelismLimitReached: "The node is due, and waits for deletions that are under way",
  NodeStarting: "The node is still starting, and counts as one that is on its way",
  DeletionInProgress: "The node is being drained or deleted",
  PodsEvicted: "A drain evicted pods",
  EvictionRefused: "A disruption budget refused an eviction, which will be tried again",
  ScaleDownFailed: "The node's deletion was given up",
  NodeDeleted: "The cloud was asked to delete the node",
} as const;

export type UnremovableReason = keyof typeof UNREMOVABLE_REASONS;
export type BlockingReason = keyof typeof BLOCKING_REASONS;

/** A real node of the group would fit, though the one that the autoscaler imagines does not. */
export type Misjudgement = { fittingZone: string } | { templateLacks: string[] };

/** Why a node group was not an option for some pods. */
export type GroupRefusal = { group: string } & (
  | { cause: "unhealthy" }
  | { cause: "backoff"; untilMs: number }
  | { cause: "max-size"; maxSize: number }
  | { cause: "max-nodes-total"; limit: number }
  | { cause: "resource-limit"; resources: string[] }
  /** `reasons` are the scheduler's, for a new node of the group. */
  | { cause: "no-fit"; reasons: string[]; misjudged?: Misjudgement }
);

export interface ScaleUpOption {
  group: string;
  nodes: number;
  pods: number;
  /** From each expander that saw it. Lower wins, but for `most-pods` and `priority`. Null: it could not be scored. */
  scores: Partial<Record<ExpanderName, number | null>>;
}

export interface ScaleUpDetails {
  /** The pods that the new nodes are for. */
  pods: OwnerPods[];
  /** Pods that fit on no node, those left for a later loop included. */
  unschedulable: number;
  /** Why the first of the pods fits on none of today's nodes. */
  refusals: RefusalCount[];
  options: ScaleUpOption[];
  refused: GroupRefusal[];
  chosen: string;
  /** The expander that left one option; `tie` for a draw at random; null when there was only one. */
  decidedBy: ExpanderName | "tie" | null;
  /** What kept the increase below what the pods need: `maxSize`, a flag, or a resource's name. */
  limitedBy: string | null;
  /** The groups among which the nodes were shared; empty without balancing. */
  balancedOver: string[];
  /** The names that this group's new nodes will have. */
  nodes: string[];
}

export interface GroupStatus {
  minSize: number;
  maxSize: number;
  target: number;
  ready: number;
  unready: number;
  notStarted: number;
  longNotStarted: number;
  deleted: number;
  unregistered: number;
  longUnregistered: number;
  upcoming: number;
  /** The node counts that the registry takes for normal, given the requests under way. */
  acceptable: { min: number; max: number };
  backoffUntilMs: number | null;
}

export interface Usage {
  /** Null where it cannot be worked out. */
  utilization: number | null;
  /** The resource that decides: the fuller of cpu and memory, or the GPU. */
  resource: string;
  threshold: number;
}

export interface Blocker {
  blockingReason: BlockingReason;
  pod: string;
  /** The subject of the pod's owner. */
  owner: string;
  /** For `NotEnoughPdb`. `allowed` is before other unneeded nodes took their part; `desiredHealthy` is null if unknown. */
  budget?: { id: string; allowed: number; healthy: number; desiredHealthy: number | null };
  /** For `LocalStorageRequested`: the first of the volumes, and all of them. */
  volume?: string;
  volumes?: string[];
  /** For `NotReplicated`: null for a bare pod. */
  controllerKind?: string | null;
  /** For `UnmovableKubeSystemPod`. */
  movableAtMs?: number;
}

export interface Cooldown {
  after: "add" | "delete" | "failure";
  sinceMs: number;
  untilMs: number;
}

export interface Timer {
  sinceMs: number;
  /** The node goes in the first loop after this. */
  dueAtMs: number;
}

/** Why a node stays, less its usage, which every such decision has. */
export type UnremovableVerdict =
  | { reason: "NotAutoscaled" | "CurrentlyBeingDeleted" | "ScaleDownDisabledAnnotation" | "ScaleDownUnreadyDisabled" }
  | { reason: "UnexpectedError" | "AtomicScaleDownFailed" | "ScaleDownDisabled" | "UnneededLimitReached" }
  | { reason: "NodeStarting" | "DeletionInProgress" }
  | { reason: "NodeGroupMinSizeReached"; minSize: number }
  | { reason: "NotUnderutilized"; onlyDaemonSets: boolean }
  | ({ reason: "BlockedByPod"; recheckAtMs: number } & Blocker)
  | { reason: "NoPlaceToMovePods"; recheckAtMs: number; pod: string; owner: string; refusals: RefusalCount[] }
  | ({ reason: "NotUnneededLongEnough" | "NotUnreadyLongEnough" } & Timer)
  | { reason: "MinimalResourceLimitExceeded"; resources: string[] }
  | ({ reason: "ScaleDownInCooldown" } & Cooldown)
  | { reason: "ParallelismLimitReached"; flag: "max-scale-down-parallelism" | "max-drain-parallelism"; limit: number };

export type DrainFailure =
  | ({ cause: "blocked" } & Blocker)
  | { cause: "no-longer-empty" | "eviction-timed-out" | "pods-still-running"; pod: string }
  | { cause: "min-size" | "group-aborted" };

type Made<Action extends string, Reason extends string, Details> = DecisionOf<"cluster", Action, Reason, Details>;
type NodeUsage = Usage & { group: string | null };
type KeepDecision<Each extends UnremovableVerdict = UnremovableVerdict> = Each extends UnremovableVerdict
  ? Made<"keep", Each["reason"], Omit<Each, "reason"> & NodeUsage>
  : never;
type Removal = NodeUsage & Timer & { pods: OwnerPods[]; ready: boolean };
type ClusterStatus = { nodes: number; unready: number; okCount: number; maxPercent: number };
type Waiting = { pods: number };

export type ClusterDecision =
  // About the cluster.
  | Made<"health", "ClusterUnhealthy" | "ClusterHealthy" | "NoReadyNodes", ClusterStatus>
  // About a node group.
  | Made<"health", "NodeGroupUnhealthy" | "NodeGroupHealthy", GroupStatus>
  | Made<
      "backoff",
      "ScaleUpTimedOut" | "ScaleUpFailed" | "FailedToScaleUpGroup",
      { nodes: number; untilMs: number | null }
    >
  | Made<"repair", "DeleteUnregistered" | "DeleteFailedInstances" | "FixNodeGroupSize", { machines: number }>
  | Made<"scale-up", "ScaledUpGroup", ScaleUpDetails>
  | Made<"scale-up", "MinSizeEnforced", { minSize: number; nodes: string[] }>
  | Made<"scale-down", "NodeDeleted", { nodes: string[] }>
  // About the owner of pending pods.
  | Made<"no-scale-up", "ScaleUpNoOptionsAvailable", Waiting & { refused: GroupRefusal[] }>
  | Made<"no-scale-up", "ScaleUpLimitedByMaxNodesTotal", Waiting & { limit: number }>
  | Made<"no-scale-up", "ScaleUpInCooldown" | "ScaleUpNotNeeded", Waiting>
  | Made<"no-scale-up", "PodsExpendable", Waiting & { priority: number; cutoff: number }>
  // About a node.
  | KeepDecision
  | Made<"unneeded" | "drain", "NodeEmpty" | "NodeUnderutilized", Removal>
  | Made<"evict", "PodsEvicted", { pods: OwnerPods[] }>
  | Made<
      "evict",
      "EvictionRefused",
      {
        pods: OwnerPods[];
        budgets: string[];
        giveUpAtMs: number;
        unsynced?: { budget: string; controllerKind: string };
      }
    >
  | Made<"abort", "ScaleDownFailed", DrainFailure>;
