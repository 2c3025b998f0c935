// Upstream: cluster-autoscaler/core/scaledown/eligibility/eligibility.go
import type { UnremovableVerdict } from "../../model/decisions.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { Context } from "../context.js";
import type { Cooldowns } from "./cooldowns.js";
import { isEmpty, thresholdOf } from "./utilization.js";

// Most nodes get one of these on every loop, so they are made once.
const DISABLED: UnremovableVerdict = { reason: "ScaleDownDisabled" };
const NOT_AUTOSCALED: UnremovableVerdict = { reason: "NotAutoscaled" };
const STARTING: UnremovableVerdict = { reason: "NodeStarting" };
const IN_PROGRESS: UnremovableVerdict = { reason: "DeletionInProgress" };
const BEING_DELETED: UnremovableVerdict = { reason: "CurrentlyBeingDeleted" };
const ANNOTATED: UnremovableVerdict = { reason: "ScaleDownDisabledAnnotation" };
const UNMEASURABLE: UnremovableVerdict = { reason: "UnexpectedError" };
const UNREADY: UnremovableVerdict = { reason: "ScaleDownUnreadyDisabled" };
const WELL_USED: UnremovableVerdict = { reason: "NotUnderutilized", onlyDaemonSets: false };
const FULL_OF_DAEMONS: UnremovableVerdict = { reason: "NotUnderutilized", onlyDaemonSets: true };

/** What keeps all of a group's nodes from being candidates, or null. */
export function whyNoCandidates(group: Group, cooldowns: Cooldowns): UnremovableVerdict | null {
  const { target, minSize } = group.cloud;
  if (target <= minSize) return { reason: "NodeGroupMinSizeReached", minSize };
  const cooldown = cooldowns.ofGroup(group);
  return cooldown && { reason: "ScaleDownInCooldown", ...cooldown };
}

/** Why the node is not worth a drain simulation, or null. `byGroup` holds each group's `whyNoCandidates`. */
export function whyIneligible(
  tracked: TrackedNode,
  byGroup: readonly (UnremovableVerdict | null)[],
  context: Context,
): UnremovableVerdict | null {
  const { group, cachedFailure } = tracked;
  const { nowMs } = context.clock;
  if (!context.flags["scale-down-enabled"]) return DISABLED;
  if (!group) return NOT_AUTOSCALED;
  if (tracked.deletion !== null) return IN_PROGRESS;
  if (!tracked.host.present) return STARTING;
  const groupKeep = byGroup[group.index];
  if (groupKeep) return groupKeep;
  if (cachedFailure && cachedFailure.recheckAtMs > nowMs) return cachedFailure;
  if (tracked.isBeingDeleted(nowMs)) return BEING_DELETED;
  if (tracked.scaleDownDisabled) return ANNOTATED;
  if (Number.isNaN(tracked.utilization)) return UNMEASURABLE;
  if (!tracked.ready && !context.flags["scale-down-unready-enabled"]) return UNREADY;
  if (tracked.utilization <= thresholdOf(tracked, context)) return null;
  return isEmpty(tracked, context) ? FULL_OF_DAEMONS : WELL_USED;
}
