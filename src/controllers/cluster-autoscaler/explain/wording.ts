import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted } from "../../../model/numbers.js";
import { quoting } from "../../../wording/phrases.js";
import type { ClusterDecision, GroupStatus } from "../model/decisions.js";
import { describeNodeDecision } from "./wording-nodes.js";
import { describeGroupRefusals, describeScaleUp } from "./wording-scale-up.js";

function describeGroupStatus(status: GroupStatus): string {
  const counts: [number, string][] = [
    [status.unready, "unready"],
    [status.notStarted, "starting"],
    [status.longNotStarted, "starting for too long"],
    [status.deleted, "being deleted"],
    [status.longUnregistered, "never registered"],
    [status.upcoming, "upcoming"],
  ];
  const others = counts.filter(([count]) => count > 0).map(([count, state]) => `, ${count} ${state}`);
  const backoff = status.backoffUntilMs === null ? "" : `; backed off until ${formatDuration(status.backoffUntilMs)}`;
  return `target ${status.target} in ${status.minSize}..${status.maxSize}, ${status.ready} ready${others.join("")}${backoff}`;
}

function backedOff(untilMs: number | null): string {
  return untilMs === null ? "the classic rules try again at once" : `backed off until ${formatDuration(untilMs)}`;
}

export function describeClusterDecision(decision: ClusterDecision): string {
  const { reason, details } = decision;
  switch (reason) {
    case "ClusterUnhealthy":
      return `${details.unready} of ${details.nodes} nodes unready, over both ${details.okCount} and ${details.maxPercent}%: all scaling stops`;
    case "ClusterHealthy":
      return `healthy: ${details.unready} of ${counted(details.nodes, "node")} unready`;
    case "NoReadyNodes":
      return "no node is ready and scale-up-from-zero is false: all scaling stops";
    case "NodeGroupUnhealthy":
      return `unhealthy, so it cannot grow: ${describeGroupStatus(details)}`;
    case "NodeGroupHealthy":
      return `healthy: ${describeGroupStatus(details)}`;
    case "ScaleUpTimedOut":
      return `${counted(details.nodes, "node")} not ready within max-node-provision-time; ${backedOff(details.untilMs)}`;
    case "ScaleUpFailed":
      return `the cloud could not create ${counted(details.nodes, "machine")}; ${backedOff(details.untilMs)}`;
    case "FailedToScaleUpGroup":
      return `the cloud rejected a request for ${counted(details.nodes, "node")}; ${backedOff(details.untilMs)}`;
    case "DeleteUnregistered":
      return `deleted ${counted(details.machines, "machine")} that never registered`;
    case "DeleteFailedInstances":
      return `deleted ${counted(details.machines, "machine")} that could not be created`;
    case "FixNodeGroupSize":
      return `gave up on ${counted(details.machines, "machine")} missing for longer than max-node-provision-time`;
    case "ScaledUpGroup":
      return describeScaleUp(details);
    case "MinSizeEnforced":
      return `below its minSize of ${details.minSize}`;
    case "NodeDeleted":
      return `deleted ${listed(details.nodes)}`;
    case "ScaleUpNoOptionsAvailable":
      return `no group can take ${counted(details.pods, "pod")}: ${describeGroupRefusals(details.refused) || "there is none"}`;
    case "ScaleUpLimitedByMaxNodesTotal":
      return `no node for ${counted(details.pods, "pod")}: the cluster is at max-nodes-total, ${details.limit}`;
    case "ScaleUpInCooldown":
      return `${counted(details.pods, "pod")} too new to cause a scale-up yet`;
    case "ScaleUpNotNeeded":
      return `${counted(details.pods, "pod")} will fit on nodes that exist or are on their way`;
    case "PodsExpendable":
      return `no node for ${counted(details.pods, "expendable pod")}: priority ${details.priority} is below the cutoff, ${details.cutoff}`;
    default:
      return describeNodeDecision(decision);
  }
}

export const quoted = quoting(describeClusterDecision);
