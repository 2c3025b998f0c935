import { listed } from "../../../model/names.js";
import type { NodeBlocker } from "../../../model/node-blockers.js";
import { percent } from "../../../model/numbers.js";
import type { ClusterBlocker } from "../model/blockers.js";
import { blockerFix } from "./fixes.js";
import { describeBlocker, describeMinimum, describeMisfit, PLAIN_CAUSES } from "./wording-nodes.js";

export function ownBlockers(blockers: readonly NodeBlocker[] = []): ClusterBlocker[] {
  return blockers.filter((blocker) => blocker.controller === "cluster");
}

function cause(blocker: ClusterBlocker): string {
  switch (blocker.reason) {
    case "NotAutoscaled":
    case "ScaleDownDisabled":
    case "ScaleDownDisabledAnnotation":
    case "ScaleDownUnreadyDisabled":
      return PLAIN_CAUSES[blocker.reason];
    case "NodeGroupMinSizeReached":
      return `group ${blocker.group} is at its minSize of ${blocker.minSize}`;
    case "MinimalResourceLimitExceeded":
      return describeMinimum(blocker.resources);
    case "NotUnderutilized":
      return `${percent(blocker.utilization ?? 0, 1)} of its ${blocker.resource} is requested${blocker.onlyDaemonSets ? " by DaemonSets alone" : ""}, above the ${percent(blocker.threshold, 1)} threshold`;
    case "BlockedByPod":
      return describeBlocker(blocker);
    case "SeveralBudgets":
      return `pod ${blocker.pod} is under budgets ${blocker.budgets.join(" and ")}, and the API server evicts no pod that has more than one`;
    case "NoPlaceToMovePods":
      return describeMisfit(blocker);
  }
}

export function describeNodeBlocker(blocker: ClusterBlocker): string {
  const others = "pods" in blocker ? blocker.pods.slice(1) : [];
  return `${cause(blocker)}${others.length > 0 ? `; likewise ${listed(others, 8)}` : ""}`;
}

/** Null where no setting is at fault. */
export function nodeBlockerFix(blocker: ClusterBlocker): string | null {
  switch (blocker.reason) {
    case "ScaleDownDisabled":
      return "Set scale-down-enabled to true.";
    case "ScaleDownDisabledAnnotation":
      return "Remove the node's scale-down-disabled annotation.";
    case "ScaleDownUnreadyDisabled":
      return "Set scale-down-unready-enabled to true.";
    case "NodeGroupMinSizeReached":
      return `Lower the minSize of ${blocker.group}.`;
    case "MinimalResourceLimitExceeded":
      return "Lower the minimum in cores-total, memory-total or gpu-total.";
    case "NotUnderutilized":
      return blocker.onlyDaemonSets
        ? "Set ignore-daemonsets-utilization, or the group's options.ignoreDaemonSetsUtilization."
        : null;
    case "BlockedByPod":
      return blockerFix(blocker);
    case "SeveralBudgets":
      return `Narrow the selectors of ${blocker.budgets.join(" and ")}, so that only one covers each pod.`;
    case "NotAutoscaled":
    case "NoPlaceToMovePods":
      return null;
  }
}
