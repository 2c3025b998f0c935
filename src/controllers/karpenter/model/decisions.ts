import type { DecisionOf } from "../../../model/decision-shape.js";
import type { CapacityType } from "../../../model/nodes.js";
import type { Resources } from "../../../model/resources.js";
import type { OwnerPods } from "../../../model/world-decisions.js";
import type { DisruptionReason } from "./spec.js";

/** Why a pool's node stays, in the order of Karpenter's gates. They are also values of its `unremovable` signal. */
export const KEPT_BY_KARPENTER_REASONS = {
  NotInitialized: "The node has not yet turned ready",
  NominatedForPod: "A pending or moving pod is expected on the node",
  NodeDoNotDisrupt: "The node is annotated `karpenter.sh/do-not-disrupt`",
  PodDoNotDisrupt: "One of its pods is annotated `karpenter.sh/do-not-disrupt`",
  PdbBlocksEviction: "One of its pods has a disruption budget that allows no eviction, or has several",
  StaticNodePool: "Its pool has `replicas`, and is never consolidated",
  ConsolidationDisabled: "Its pool's `consolidateAfter` is `Never`",
  NotEmpty: "Its pool consolidates only `WhenEmpty`, and it has pods",
  NotConsolidatable: "A pod came or went less than `consolidateAfter` ago",
  UnknownOffering: "Its instance type, zone or capacity type is unknown, so it has no price to compare",
  NodePoolBudgetExhausted: "Its pool's disruption budgets allow no more nodes",
  PodsWouldNotSchedule: "Some of its pods fit on no other initialized node, nor on a new one",
  NeedsSeveralNodes: "Its pods would need more than one new node",
  NoCheaperNode: "Its pods do not all fit on other nodes, and no cheaper node holds the rest",
  ReplacementLosesMinValues: "Too few cheaper types remain for `minValues`",
  SpotToSpotDisabled: "Replacing spot with spot needs the `SpotToSpotConsolidation` feature gate",
  TooFewSpotTypes: "Replacing one spot node with spot needs 15 cheaper types",
  AwaitingConsolidation:
    "Nothing blocks it, but its turn has not come, or Karpenter waits for a change in the cluster before it looks again",
} as const;

/** Karpenter's other reasons. */
export const KARPENTER_REASONS = {
  Launched: "A claim was launched",
  InsufficientCapacity: "Every offering that was tried for a claim is out of stock",
  RegistrationTimedOut: "The claim's node did not register within 15 minutes, so the claim was deleted",
  NoPoolFits: "No pool can make a node for the pods",
  PodsIgnored: "Karpenter does not provision for such pods",
  PodsNominated: "The pods will fit on nodes that exist or are on their way",
  DriftDetected: "The node no longer matches its pool",
  Empty: "Nodes that hold no pod that has to move are removed",
  Underutilized: "Nodes are removed, or replaced by a cheaper one",
  Drifted: "A drifted node is removed or replaced",
  ConsolidationRejected: "A command no longer held after the 15 seconds of validation",
  DisruptionAbandoned: "A replacement vanished or took too long, so the old nodes stay",
  DisruptionTerminating: "A command's replacements are ready, and the node's drain begins",
  Expired: "The claim reached `expireAfter`, and was deleted",
  SpotInterrupted: "The cloud gave two minutes' notice, and the claim was deleted",
  AboveReplicas: "A static pool has more claims than `replicas`, so this one was deleted",
  Evicted: "A drain evicted pods, or deleted them at its deadline",
  FailedDraining: "A drain waits for a pod that may not be evicted",
  Terminated: "The instance is gone, with its node and its claim",
} as const;

export type KeptReason = keyof typeof KEPT_BY_KARPENTER_REASONS;

/** Amounts in these details are as in `Resources`: cpu in millicores, memory in bytes. */
export interface PricedOffering {
  instanceType: string;
  zone: string;
  capacityType: CapacityType;
  pricePerHour: number;
}

/** A claim and its node, which share a name. The price is the one that is billed; null if unknown. */
export interface NodeFacts {
  node: string;
  pool: string;
  instanceType: string | null;
  zone: string | null;
  capacityType: CapacityType;
  pricePerHour: number | null;
  ageMs: number;
}

/** How many instance types are left after each step. */
export interface Funnel {
  offered: number;
  /** By the pool's requirements. */
  allowed: number;
  /** By its pods' selectors, volumes and topology too. */
  compatible: number;
  largeEnough: number;
  /** Within the pool's limits, not known to be out of stock and, for a consolidation, cheaper. */
  launchable: number;
}

/** The dearest type that is cheaper than the one launched and suits its labels, with what it lacks. */
export interface NextSizeDown extends PricedType {
  resource: string;
  needed: number;
  allocatable: number;
}

export type PreferenceKind = "node-affinity" | "pod-affinity" | "pod-anti-affinity" | "spread" | "prefer-no-schedule";

/** Without this preference of `subject`'s pods, they would have gone to `wouldFitOn`. */
export interface CostlyPreference {
  subject: string;
  kind: PreferenceKind;
  /** The topology key, or the label. */
  key: string;
  /** An existing node; null for another claim of the same batch. */
  wouldFitOn: string | null;
}

export interface LaunchDetails extends NodeFacts {
  cause: "pending-pods" | "replacement" | "replicas";
  replaces: string[];
  /** Those that it was planned for. The scheduler may put them elsewhere. */
  pods: OwnerPods[];
  /** Of those pods and the DaemonSets together. */
  requests: Resources;
  daemonRequests: Resources;
  allocatable: Resources;
  funnel: Funnel;
  nextSizeDown: NextSizeDown | null;
  /** Cheaper offerings that were tried first. */
  outOfStock: PricedOffering[];
  /** Set if every one of its pods is there only for a preference. */
  onlyForPreference: CostlyPreference | null;
}

/** The one thing that left a pool with no type for a pod. Requirements are spelt as `In [a, b]` or `> 4`. */
export type Obstacle =
  | { cause: "no-types"; key: string | null; allowed: string }
  | { cause: "taint"; key: string; value: string; effect: string }
  | { cause: "undefined-label"; key: string; wanted: string }
  | { cause: "requirement"; key: string; wanted: string; allowed: string }
  | { cause: "volume"; key: string; wanted: string; allowed: string }
  | { cause: "host-port"; port: number }
  | { cause: "topology"; key: string; rule: "spread" | "pod-affinity" | "pod-anti-affinity" }
  /** `used` includes the largest types of the claims that are open in this batch. */
  | { cause: "limit"; resource: string; limit: number; used: number }
  | { cause: "min-values"; key: string; needed: number; found: number }
  /** `needed` includes `daemons`; `largest` is the most that a compatible type has. */
  | { cause: "resources"; resource: string; needed: number; daemons: number; largest: number }
  /** `types` are compatible and large enough, but not on offer in such a zone and capacity type, or `outOfStock`. */
  | { cause: "offering"; types: number; outOfStock: boolean };

export type PoolRefusal = { pool: string } & Obstacle;

/** A pool's budgets for one reason. */
export interface BudgetNumbers {
  disruptionReason: DisruptionReason;
  /** The index of the smallest active budget, and the nodes that it allows; both null if none is active. */
  budget: number | null;
  limit: number | null;
  poolNodes: number;
  /** Nodes that are deleting or not ready, and so use it up. */
  disrupting: number;
}

export interface PricedType {
  instanceType: string;
  pricePerHour: number;
}

interface BlockingPod {
  pod: string;
  owner: string;
}

export type Gate =
  | { reason: "NotInitialized" | "NodeDoNotDisrupt" | "StaticNodePool" | "ConsolidationDisabled" }
  | { reason: "NotEmpty" | "UnknownOffering" | "AwaitingConsolidation" }
  | { reason: "NominatedForPod"; untilMs: number }
  | ({ reason: "PodDoNotDisrupt"; untilMs: number | null } & BlockingPod)
  | ({ reason: "PdbBlocksEviction"; budgets: string[]; healthy: number; desiredHealthy: number | null } & BlockingPod)
  /** `lastPodOwner` is null where the wait counts from the node's initialization. */
  | { reason: "NotConsolidatable"; sinceMs: number; consolidateAfterMs: number; lastPodOwner: string | null }
  | ({ reason: "NodePoolBudgetExhausted" } & BudgetNumbers)
  /** `uninitialized` is the node that the pod would land on; otherwise `pools` says why no new node takes it. */
  | { reason: "PodsWouldNotSchedule"; owner: string; pods: number; uninitialized: string | null; pools: PoolRefusal[] }
  | { reason: "NeedsSeveralNodes"; claims: number; preference: CostlyPreference | null }
  /**
   * `needs` is what its `leftOver` pods, which fit on no other node, request with the DaemonSets. `cheapest` is the best
   * type that holds that, at its dearest zone's price. Prices are Karpenter's.
   */
  | {
      reason: "NoCheaperNode";
      priceToBeat: number;
      leftOver: number;
      needs: Resources;
      cheapest: PricedType | null;
      preference: CostlyPreference | null;
    }
  | { reason: "ReplacementLosesMinValues"; key: string; needed: number; found: number }
  /** `cheapest` is the spot type that would otherwise replace it. */
  | {
      reason: "SpotToSpotDisabled" | "TooFewSpotTypes";
      priceToBeat: number;
      cheaperTypes: number;
      cheapest: PricedType;
    };

export interface KeptNode extends NodeFacts {
  /** The requested share of its fullest resource. */
  utilization: number;
  movablePods: number;
  drifted: boolean;
}

export type DisruptionMethod = "emptiness" | "static-drift" | "drift" | "multi-node" | "single-node";

export interface CommandDetails {
  method: DisruptionMethod;
  nodes: NodeFacts[];
  /** As launched. */
  replacements: NodeFacts[];
  /** Those that will be evicted. */
  pods: OwnerPods[];
  /** The existing nodes on which the plan put them. */
  receivers: string[];
  /** Negative if the replacements cost more. */
  savingPerHour: number;
  /** Of the first node's pool, before this command. */
  budget: BudgetNumbers;
}

export type TerminationCause =
  DisruptionReason | "Expired" | "SpotInterrupted" | "RegistrationTimedOut" | "AboveReplicas" | "NodeLost";

export interface EvictedPods extends OwnerPods {
  /** Null for bare pods, which nothing makes again. */
  controllerKind: string | null;
  /** The pods that the owner wants. */
  replicas: number;
  /** The time that these pods had run, in sum. */
  ranMs: number;
}

type Of<Action extends string, Reason extends KeptReason | keyof typeof KARPENTER_REASONS, Details> = DecisionOf<
  "karpenter",
  Action,
  Reason,
  Details
>;

type KeepDecision<Each = Gate> = Each extends Gate
  ? Of<"keep", Each["reason"], Omit<Each, "reason"> & KeptNode>
  : never;

/** About `nodePools.NAME`. `from` and `to` count its claims that are not disrupting. */
type PoolDecision =
  | Of<"scale-up", "Launched", LaunchDetails>
  | Of<
      "none",
      "InsufficientCapacity",
      { node: string; pods: OwnerPods[]; outOfStock: PricedOffering[]; untilMs: number }
    >
  | Of<"scale-down" | "replace", DisruptionReason, CommandDetails>
  | Of<"none", "ConsolidationRejected", { nodes: string[]; cause: "churn" | "budget" | "scheduling" }>
  | Of<"none", "DisruptionAbandoned", { nodes: string[]; replacement: string; cause: "vanished" | "timed-out" }>;

/** About the pods' owner. */
type PodDecision =
  | Of<"pending", "NoPoolFits", { pods: number; pools: PoolRefusal[] }>
  | Of<
      "pending",
      "PodsIgnored",
      { pods: number; cause: "match-fields" | "label" | "opted-out" | "volume"; key: string }
    >
  | Of<"pending", "PodsNominated", { pods: number; nodes: string[] }>;

/** About `nodes.NAME`. A `keep` is recorded when its gate becomes the blocker, which it is until the node's next decision. */
type NodeDecision =
  | KeepDecision
  | Of<"none", "DriftDetected", NodeFacts & { cause: "NodePoolDrifted" | "RequirementsDrifted"; key: string }>
  | Of<"drain", "DisruptionTerminating", NodeFacts & { cause: DisruptionReason; pods: number; waitedMs: number }>
  | Of<"drain", "Expired" | "SpotInterrupted" | "RegistrationTimedOut" | "AboveReplicas", NodeFacts & { pods: number }>
  /** DaemonSet pods are left out. `forced` pods were deleted for the deadline, whatever protects them. */
  | Of<"evict", "Evicted", { pool: string; cause: TerminationCause; pods: EvictedPods[]; forced: boolean }>
  /** With no `budgets`, the pod is annotated `do-not-disrupt`. */
  | Of<"none", "FailedDraining", BlockingPod & { pool: string; budgets: string[]; deadlineMs: number | null }>
  /** `killed` are the pods that were still running on it, those of DaemonSets aside. */
  | Of<"delete", "Terminated", NodeFacts & { cause: TerminationCause; drainMs: number; killed: EvictedPods[] }>;

export type KarpenterDecision = PoolDecision | PodDecision | NodeDecision;
