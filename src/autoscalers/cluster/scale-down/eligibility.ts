import type { Keep } from "../../../model/cluster/decisions.js";
import type { Group } from "../group.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { Cooldowns } from "./cooldowns.js";
import { isEmpty, thresholdOf } from "./utilization.js";

// Most nodes get one of these on every loop, so they are made once.
const DISABLED: Keep = { reason: "ScaleDownDisabled" };
const NOT_AUTOSCALED: Keep = { reason: "NotAutoscaled" };
const STARTING: Keep = { reason: "NodeStarting" };
const IN_PROGRESS: Keep = { reason: "DeletionInProgress" };
const BEING_DELETED: Keep = { reason: "CurrentlyBeingDeleted" };
const ANNOTATED: Keep = { reason: "ScaleDownDisabledAnnotation" };
const UNMEASURABLE: Keep = { reason: "UnexpectedError" };
const UNREADY: Keep = { reason: "ScaleDownUnreadyDisabled" };
const WELL_USED: Keep = { reason: "NotUnderutilized", onlyDaemonSets: false };
const FULL_OF_DAEMONS: Keep = { reason: "NotUnderutilized", onlyDaemonSets: true };

/** What keeps all of a group's nodes from being candidates, or null. */
export function whyNoCandidates(group: Group, cooldowns: Cooldowns): Keep | null {
  const { target, minSize } = group.cloud;
  if (target <= minSize) return { reason: "NodeGroupMinSizeReached", minSize };
  const cooldown = cooldowns.ofGroup(group);
  return cooldown && { reason: "ScaleDownInCooldown", ...cooldown };
}

/** Why the node is not worth a drain simulation, or null. `byGroup` holds each group's `whyNoCandidates`. */
export function whyIneligible(tracked: TrackedNode, byGroup: readonly (Keep | null)[], view: View): Keep | null {
  const { group, cachedFailure } = tracked;
  const { nowMs } = view.clock;
  if (!view.flags["scale-down-enabled"]) return DISABLED;
  if (!group) return NOT_AUTOSCALED;
  if (tracked.deletion !== null) return IN_PROGRESS;
  if (!tracked.host.present) return STARTING;
  const groupKeep = byGroup[group.index];
  if (groupKeep) return groupKeep;
  if (cachedFailure && cachedFailure.recheckAtMs > nowMs) return cachedFailure;
  if (tracked.isBeingDeleted(nowMs)) return BEING_DELETED;
  if (tracked.scaleDownDisabled) return ANNOTATED;
  if (Number.isNaN(tracked.utilization)) return UNMEASURABLE;
  if (!tracked.ready && !view.flags["scale-down-unready-enabled"]) return UNREADY;
  if (tracked.utilization <= thresholdOf(tracked, view)) return null;
  return isEmpty(tracked, view) ? FULL_OF_DAEMONS : WELL_USED;
}
