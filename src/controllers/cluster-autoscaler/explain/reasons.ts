import { type LaneState, UNNEEDED } from "../../../wording/charts.js";
import type { BlockingReason, UnremovableReason } from "../model/decisions.js";

/** Why a node stays, in the few words that a lane and a count of nodes have room for. */
export const NODE_STATES: Record<Exclude<UnremovableReason, "BlockedByPod"> | BlockingReason, [LaneState, string]> = {
  NotUnderutilized: ["used", "in use, above the scale-down threshold"],
  NodeGroupMinSizeReached: ["floor", "held by its group's minSize"],
  MinimalResourceLimitExceeded: ["floor", "held by the cluster's minimum of cores, memory or GPUs"],
  NotAutoscaled: ["floor", "in no autoscaled group"],
  AtomicScaleDownFailed: ["blocked", "kept because its group shrinks only as a whole"],
  ScaleDownDisabledAnnotation: ["blocked", "kept by its scale-down-disabled annotation"],
  ScaleDownUnreadyDisabled: ["blocked", "kept because unready nodes are not removed"],
  UnexpectedError: ["blocked", "kept because it has no allocatable cpu or memory"],
  NoPlaceToMovePods: ["blocked", "kept because a pod fits on no other node"],
  MinReplicasReached: ["blocked", "kept by a pod with fewer replicas than min-replica-count"],
  NotReplicated: ["blocked", "kept by a pod with no known controller"],
  LocalStorageRequested: ["blocked", "kept by a pod with local storage"],
  NotSafeToEvictAnnotation: ["blocked", "kept by a pod marked not safe to evict"],
  UnmovableKubeSystemPod: ["blocked", "kept by a kube-system pod with no budget"],
  NotEnoughPdb: ["blocked", "kept by a pod's disruption budget"],
  NotUnneededLongEnough: UNNEEDED,
  NotUnreadyLongEnough: UNNEEDED,
  CurrentlyBeingDeleted: ["draining", "draining"],
};
