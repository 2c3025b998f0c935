import type { DecisionFor } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, percent } from "../../../model/numbers.js";
import { describePods, describeRefusals } from "../../../wording/world.js";
import type { Blocker, ClusterDecision, Cooldown, DrainFailure, Usage } from "../model/decisions.js";

type NodeDecision = Extract<ClusterDecision, { action: "keep" | "unneeded" | "drain" | "evict" | "abort" }>;

const COOLDOWN_CAUSES: Record<Cooldown["after"], string> = {
  add: "scale-up",
  delete: "deletion",
  failure: "failed deletion",
};

/** Causes that read the same in a decision and in a list of blockers. */
export const PLAIN_CAUSES = {
  NotAutoscaled: "it is in no node group",
  ScaleDownDisabled: "scale-down-enabled is false",
  ScaleDownDisabledAnnotation: "it is annotated scale-down-disabled",
  ScaleDownUnreadyDisabled: "it is unready, and scale-down-unready-enabled is false",
};

export function describeMinimum(resources: readonly string[]): string {
  return `without it the cluster would be below its minimum of ${resources.join(" and ")}`;
}

export function describeMisfit({
  pod,
  refusals,
}: Pick<DecisionFor<"NoPlaceToMovePods">["details"], "pod" | "refusals">): string {
  return `pod ${pod} fits nowhere else (${describeRefusals(refusals) || "there is no other node"})`;
}

function usage({ resource, utilization }: Usage): string {
  return utilization === null ? "utilization unknown" : `${resource} ${percent(utilization, 1)} requested`;
}

function describeBudget({ budget }: Blocker): string {
  if (!budget) return "has no disruption budget left";
  const { id, allowed, healthy, desiredHealthy } = budget;
  if (allowed > 0)
    return `is under budget ${id}, whose ${counted(allowed, "eviction")} other unneeded nodes have claimed`;
  const counts =
    desiredHealthy === null ? "it cannot count its pods' replicas" : `${healthy} healthy, ${desiredHealthy} required`;
  return `is under budget ${id}, which allows no eviction (${counts})`;
}

export function describeBlocker(blocker: Blocker): string {
  const pod = `pod ${blocker.pod}`;
  switch (blocker.blockingReason) {
    case "MinReplicasReached":
      return `${pod} belongs to a ReplicaSet smaller than min-replica-count`;
    case "NotReplicated":
      return blocker.controllerKind
        ? `${pod} has a custom controller (${blocker.controllerKind})`
        : `${pod} has no controller`;
    case "UnmovableKubeSystemPod":
      return `${pod} is a system pod without a disruption budget, and may move after ${formatDuration(blocker.movableAtMs ?? 0)}`;
    case "NotSafeToEvictAnnotation":
      return `${pod} is annotated safe-to-evict: "false"`;
    case "LocalStorageRequested":
      return `${pod} has local storage (${blocker.volumes?.length === 1 ? "volume" : "volumes"} ${blocker.volumes?.join(", ")})`;
    case "NotEnoughPdb":
      return `${pod} ${describeBudget(blocker)}`;
  }
}

function describeFailure(failure: DrainFailure): string {
  switch (failure.cause) {
    case "blocked":
      return describeBlocker(failure);
    case "no-longer-empty":
      return `pod ${failure.pod} has arrived`;
    case "eviction-timed-out":
      return `pod ${failure.pod} could not be evicted within max-pod-eviction-time`;
    case "pods-still-running":
      return `pod ${failure.pod} has outlasted its grace period`;
    case "min-size":
      return "the cloud refuses to take the group below its minSize";
    case "group-aborted":
      return "another node of its zero-or-max group could not be drained";
  }
}

function describeRemoval({ action, details, atMs }: Extract<NodeDecision, { action: "unneeded" | "drain" }>): string {
  const { pods, threshold, sinceMs, dueAtMs, ready } = details;
  const state = ready ? "unneeded" : "unneeded and unready";
  if (action === "drain") {
    const what = pods.length === 0 ? "empty, so it is deleted" : `draining ${describePods(pods)}`;
    return `${state} for ${formatDuration(atMs - sinceMs)}: ${what}`;
  }
  const why =
    pods.length === 0
      ? "empty"
      : `${usage(details)}, within ${percent(threshold, 1)}, with room elsewhere for ${describePods(pods)}`;
  return `${ready ? "" : "unready, "}${why}; may go after ${formatDuration(dueAtMs)}`;
}

export function describeNodeDecision(decision: NodeDecision): string {
  const { reason, details } = decision;
  switch (reason) {
    case "NodeEmpty":
    case "NodeUnderutilized":
      return describeRemoval(decision);
    case "PodsEvicted":
      return `evicted ${describePods(details.pods)}`;
    case "EvictionRefused":
      return `budget ${listed(details.budgets)} refuses to evict ${describePods(details.pods)}; retrying until ${formatDuration(details.giveUpAtMs)}`;
    case "ScaleDownFailed":
      return `deletion given up: ${describeFailure(details)}`;
    default:
      return `stays: ${describeKeep(decision)}`;
  }
}

function describeKeep({ reason, details }: Extract<NodeDecision, { action: "keep" }>): string {
  switch (reason) {
    case "NotAutoscaled":
    case "ScaleDownDisabled":
    case "ScaleDownDisabledAnnotation":
    case "ScaleDownUnreadyDisabled":
      return PLAIN_CAUSES[reason];
    case "NodeGroupMinSizeReached":
      return `${usage(details)}, but its group needs it for its minSize of ${details.minSize}`;
    case "CurrentlyBeingDeleted":
      return "the cloud is still deleting it";
    case "DeletionInProgress":
      return "its drain is under way";
    case "NodeStarting":
      return "it is still starting";
    case "UnexpectedError":
      return "it has no allocatable cpu or memory, so it has no utilization";
    case "NotUnderutilized":
      return `${usage(details)}${details.onlyDaemonSets ? " by DaemonSets alone" : ""}, above the ${percent(details.threshold, 1)} threshold`;
    case "BlockedByPod":
      return `${usage(details)}, but ${describeBlocker(details)}`;
    case "NoPlaceToMovePods":
      return `${usage(details)}, but ${describeMisfit(details)}`;
    case "UnneededLimitReached":
      return `${usage(details)}, but this loop has found as many unneeded nodes as it may`;
    case "NotUnneededLongEnough":
    case "NotUnreadyLongEnough":
      return `unneeded since ${formatDuration(details.sinceMs)}, and may go after ${formatDuration(details.dueAtMs)}`;
    case "MinimalResourceLimitExceeded":
      return describeMinimum(details.resources);
    case "AtomicScaleDownFailed":
      return "its zero-or-max group goes only when all of its nodes are due";
    case "ScaleDownInCooldown":
      return `scale-down pauses until ${formatDuration(details.untilMs)}, after the ${COOLDOWN_CAUSES[details.after]} at ${formatDuration(details.sinceMs)}`;
    case "ParallelismLimitReached":
      return `due, and waiting its turn (${details.flag} is ${details.limit})`;
  }
}
