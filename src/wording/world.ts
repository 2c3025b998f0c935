import { formatDuration } from "../model/duration.js";
import type { ProvisioningFailureMode } from "../model/events.js";
import { listed } from "../model/names.js";
import { counted } from "../model/numbers.js";
import { type Subject, subjectName } from "../model/subject.js";
import type { OwnerPods, RefusalCount, WorldDecision } from "../model/world-decisions.js";
import { type DecisionHistory, isPoolOfNode } from "./history.js";
import { describeWorkloadDecision } from "./workloads.js";

const PROVISIONING_FAILURES: Record<ProvisioningFailureMode, string> = {
  rejected: "the cloud rejects requests for more nodes",
  stockout: "new machines are out of stock",
  neverRegisters: "new machines never register",
  neverReady: "new nodes never turn ready",
};

const SHORT_REFUSALS: [RegExp, string][] = [
  [/^Insufficient (.*)/s, "not enough $1"],
  [/^Too many pods/, "no pod slot left"],
  [/^node\(s\) were unschedulable/, "a cordon"],
  [/^node\(s\) had untolerated taint \{node\.kubernetes\.io\/not-ready: \}/, "not ready yet"],
  [/^node\(s\) had untolerated taint \{node\.kubernetes\.io\/unreachable: \}/, "a failure"],
  [/^node\(s\) had untolerated taint \{ToBeDeletedByClusterAutoscaler: .*/, "a drain"],
  [/^node\(s\) had untolerated taint \{(.*): \}/s, "taint $1"],
  [/^node\(s\) had untolerated taint \{(.*): (.*)\}/s, "taint $1=$2"],
  [/^node\(s\) didn't match Pod's node affinity.*/, "node selector or affinity not met"],
  [/^node\(s\) didn't have free ports.*/, "host port taken"],
  [/.*PersistentVolume's node affinity.*|.*no available volume zone.*/, "out of its volume's reach"],
  [/.*persistent volumes to bind.*/, "its storage class makes no volume"],
  [/^persistentvolumeclaim (.*) not found/s, "claim $1 is missing"],
  [/.*missing required label.*/, "no label for its topology spread"],
  [/.*topology spread.*/, "topology spread too uneven"],
  [/.*existing pods anti-affinity.*/, "another pod's anti-affinity"],
  [/.*pod anti-affinity.*/, "its anti-affinity"],
  [/.*pod affinity.*/, "pod affinity not met"],
];

/** The scheduler's reason in fewer words. */
export function shortRefusal(reason: string): string {
  const rule = SHORT_REFUSALS.find(([pattern]) => pattern.test(reason));
  return rule ? reason.replace(...rule) : reason;
}

export function describeRefusals(refusals: readonly RefusalCount[]): string {
  return listed(refusals.map(({ reason, nodes }) => `${shortRefusal(reason)} on ${counted(nodes, "node")}`));
}

/** `2 pods of web`, or `3 pods (2 of web, 1 of api)`. */
export function describePods(owners: readonly OwnerPods[]): string {
  const pods = counted(
    owners.reduce((sum, owner) => sum + owner.pods, 0),
    "pod",
  );
  const [only, second] = owners;
  if (!only) return pods;
  if (!second) return `${pods} of ${subjectName(only.subject)}`;
  return `${pods} (${listed(owners.map((owner) => `${owner.pods} of ${subjectName(owner.subject)}`))})`;
}

export function until(untilMs: number | null): string {
  return untilMs === null ? "from now on" : `until ${formatDuration(untilMs)}`;
}

export function describeWorldDecision(decision: WorldDecision): string {
  const { reason, details, atMs } = decision;
  switch (reason) {
    case "Unschedulable": {
      const why = details.nodes === 0 ? "there is no node" : describeRefusals(details.refusals);
      return `${counted(details.pods, "pod")} pending: ${why || "the room is kept for a pod that preempted"}`;
    }
    case "Preempted":
      return `${details.pod} preempts ${describePods(details.victims)} on ${details.node}`;
    case "ReplicasSet":
      return details.by === "series" ? "the scenario's replicas changed" : "replicas set by an event";
    case "RolloutStarted":
      return `rollout ${details.revision} starts`;
    case "RolloutComplete":
      return `rollout ${details.revision} is complete after ${formatDuration(details.tookMs)}`;
    case "NodeReady": {
      const replacing = details.replaces === null ? "" : ` in place of ${details.replaces}`;
      return `ready ${formatDuration(atMs - details.requestedAtMs)} after it was requested${replacing}`;
    }
    case "TolerationExpired":
      return `${describePods(details.pods)} deleted after ${formatDuration(details.unreadyForMs)} on an unready node`;
    case "NodeOutOfCpu": {
      const { node, pod, allocatable, allWant, wants, gets } = details;
      return `${node} has ${counted(allocatable, "core")} and its pods want ${allWant}: ${pod} gets ${gets} of ${wants}`;
    }
    case "ReadinessFailure":
      return `${counted(details.pods, "pod fails its", "pods fail their")} readiness probe ${until(details.untilMs)}`;
    case "NodeFailed":
      return `unready ${until(details.untilMs)}, with ${counted(details.pods, "pod")}`;
    case "NodeRecovered":
      return `recovered, with ${counted(details.pods, "pod")}`;
    case "NodeLost":
      return `lost with ${counted(details.pods, "pod")}${details.replaced ? "; the cloud replaces it" : ""}`;
    case "NoNodeMatched":
      return `${details.event} asks for ${counted(details.wanted, "node")} and finds ${details.found}`;
    case "ProvisioningFailure":
      return `${PROVISIONING_FAILURES[details.mode]} ${until(details.untilMs)}`;
    case "ScaleApiFailure":
      return `the HPA's ${details.verb} of the scale fails ${until(details.untilMs)}`;
    case "GithubApiFailure":
      return `GitHub's ${details.call} fails ${until(details.untilMs)}`;
    case "SettingChanged":
      if (details.min === null && details.max === null) return `${details.setting} changed`;
      return `${details.setting} changed; its limits are ${details.min ?? "unset"} to ${details.max ?? "unset"}`;
    case "NodeCordoned": {
      const turn = details.nodes > 1 ? `, as number ${details.position} of ${details.nodes}` : "";
      return `cordoned ${until(details.untilMs)}, to be drained${turn}`;
    }
    case "DrainEvicted":
      return `the drain evicts ${describePods(details.pods)}`;
    case "DrainHeldByBudget":
      return `the drain waits: budget ${listed(details.budgets)} refuses to let ${describePods(details.pods)} go`;
    case "DrainLeavesPods":
      return `the drain gives up ${describePods(details.pods)}, under more than one budget (${listed(details.budgets)})`;
    case "DrainRefused":
      return `the drain evicts nothing: ${details.pod} has no controller`;
    case "NodeDrained":
      return `drained after ${formatDuration(details.tookMs)}`;
    case "NodeUncordoned":
      return details.wasDrained ? "uncordoned" : "uncordoned; its drain is given up";
    default:
      return describeWorkloadDecision(decision);
  }
}

function mentions({ reason, details }: WorldDecision, { name }: Subject): boolean {
  if (reason === "NodeReady") return `nodes.${details.replaces}` === name;
  if (reason === "TolerationExpired" || reason === "DrainEvicted" || reason === "DrainHeldByBudget")
    return includesOwner(details.pods, name);
  return reason === "Preempted" && includesOwner(details.victims, name);
}

export function includesOwner(pods: readonly OwnerPods[], owner: string): boolean {
  return pods.some(({ subject }) => subject === owner);
}

/** A node's history keeps the fault of its pool that was under way when it was asked for. */
function relatedKey({ reason, subject }: WorldDecision, history: DecisionHistory): string | null {
  return reason === "ProvisioningFailure" && isPoolOfNode(subject, history) && history.mentioning.all().length === 0
    ? reason
    : null;
}

export const WORLD_EXPLAINER = { describe: describeWorldDecision, mentions, relatedKey };
