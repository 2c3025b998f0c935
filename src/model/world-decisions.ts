import type { DecisionOf } from "./decision-shape.js";
import type { EventPayloads, NodeEventKind, ProvisioningFailureMode } from "./events.js";
import type { DrainDecision, WorkloadDecision } from "./workload-decisions.js";

/** Reasons given by the scheduler, the workload controllers, the cloud and the scenario's events. */
export const WORLD_REASONS = {
  Unschedulable: "The scheduler found no node for pods",
  Preempted: "Pods were deleted to make room for one of higher priority",
  ReplicasSet: "The scenario's series or a `set` event changed the wanted count",
  RolloutStarted: "A rollout began to replace the workload's pods",
  RolloutComplete: "Every pod is of the newest revision and available",
  TolerationExpired: "Pods were deleted from a node that has been unready for longer than they tolerate",
  NodeOutOfCpu: "A node's pods want more cpu than it has, and one of the workload's gets less than it wants",
  ReadinessFailure: "Pods fail their readiness probe from now on, and keep running",
  NodeReady: "A new node turned ready",
  NodeFailed: "A `nodeFailure` event made the node unready",
  NodeRecovered: "The node's failure ended",
  NodeLost: "A `nodeLoss` event took the node and its pods away",
  NoNodeMatched: "A `nodeFailure`, `nodeLoss` or `drain` event found fewer nodes than it asked for",
  ProvisioningFailure: "New machines of the group fail from now on",
  ScaleApiFailure: "The HPA's calls on the workload's scale fail from now on",
  GithubApiFailure: "A call to GitHub's API fails from now on",
  SettingChanged: "A `set` event changed a group's limits or an autoscaler's spec",
} as const;

export interface RefusalCount {
  /** In the scheduler's own words, such as `Insufficient cpu`. */
  reason: string;
  nodes: number;
}

export interface OwnerPods {
  subject: string;
  pods: number;
}

/** In cores: what the node has, what all its pods want, and what this pod wants and gets. */
interface CpuShortage {
  node: string;
  pod: string;
  allocatable: number;
  allWant: number;
  wants: number;
  gets: number;
}

/** Null when it lasts to the end. */
interface Lasting {
  untilMs: number | null;
}

type EventDecision<Action extends string, Reason extends keyof typeof WORLD_REASONS, Details> = DecisionOf<
  "event",
  Action,
  Reason,
  Details
>;

export type WorldDecision =
  | WorkloadDecision
  | DrainDecision
  | DecisionOf<"scheduler", "pending", "Unschedulable", { pods: number; nodes: number; refusals: RefusalCount[] }>
  | DecisionOf<"scheduler", "preempt", "Preempted", { pod: string; node: string; victims: OwnerPods[] }>
  | DecisionOf<"workload", "scale-up" | "scale-down", "ReplicasSet", { by: "series" | "event" }>
  | DecisionOf<"workload", "rollout", "RolloutStarted", { revision: number }>
  | DecisionOf<"workload", "rollout", "RolloutComplete", { revision: number; tookMs: number }>
  | DecisionOf<"workload", "throttle", "NodeOutOfCpu", CpuShortage>
  | EventDecision<"fault", "ReadinessFailure", Lasting & { pods: number }>
  | DecisionOf<"cloud", "node-ready", "NodeReady", { group: string; requestedAtMs: number; replaces: string | null }>
  | EventDecision<"delete-pods", "TolerationExpired", { pods: OwnerPods[]; unreadyForMs: number }>
  | EventDecision<"fault", "NodeFailed", Lasting & { pods: number }>
  | EventDecision<"recover", "NodeRecovered", { pods: number }>
  | EventDecision<"fault", "NodeLost", { pods: number; replaced: boolean }>
  | EventDecision<"none", "NoNodeMatched", { event: NodeEventKind; wanted: number; found: number }>
  | EventDecision<"fault", "ProvisioningFailure", Lasting & { mode: ProvisioningFailureMode }>
  | EventDecision<"fault", "ScaleApiFailure", Lasting & { verb: EventPayloads["scaleApiFailure"]["verb"] }>
  | EventDecision<"fault", "GithubApiFailure", Lasting & { call: EventPayloads["githubApiFailure"]["call"] }>
  | EventDecision<"set", "SettingChanged", { setting: string; min: number | null; max: number | null }>;
