import { figuresOf } from "../../analysis/findings/figures.js";
import { isCountedExactly } from "../../analysis/findings/nodes/pending-track.js";
import type { Backoff, KeptNodes, PodWait } from "../../analysis/findings/symptom.js";
import type { Blocker } from "../../model/cluster/decisions.js";
import { formatDuration } from "../../model/duration.js";
import type { Run } from "../../model/run.js";
import { subjectName } from "../../model/subject.js";
import { listed } from "../../model/names.js";
import type { CountOrPercent } from "../../model/workloads.js";
import { describeBlocker } from "../wording/cluster-nodes.js";
import { describeGroupRefusals } from "../wording/cluster-scale-up.js";
import { blockerMend, drainMend } from "../wording/mends.js";
import { counted, percent } from "../../wording/numbers.js";
import { jobWaits, lasting, nodeWaste, quoted, sentences, unmetDemand, usedTime, type Wording } from "./phrases.js";

const FAILURE_MENDS: Record<Backoff["reason"], string> = {
  ScaleUpTimedOut:
    "Add a group to fall back on, and set max-node-provision-time a little above the time that a good node takes.",
  ScaleUpFailed: "Add a group of another instance type or zone to fall back on.",
  FailedToScaleUpGroup: "Check the cloud's quotas and the autoscaler's permissions, and add a group to fall back on.",
};

function podWait({ owner, waitMs, podMs, unresolved }: PodWait, run: Run): string {
  const wait =
    podMs === null ? `Runner pods waited for up to ${lasting(waitMs)}` : `${usedTime(podMs, "pod")} spent pending`;
  return sentences(
    `${wait}${unresolved ? ", and they still wait at the end" : ""}.`,
    unmetDemand(run, owner),
    jobWaits(run, owner),
  );
}

function pendingFor(owners: readonly string[], waitMs: number): string {
  return `${owners.every(isCountedExactly) ? "" : "up to "}${lasting(waitMs)}`;
}

function ownersWait({ owners, lastedMs }: { owners: readonly string[]; lastedMs: number }): string {
  return `Pods of ${listed(owners.map(subjectName))} were pending for ${pendingFor(owners, lastedMs)}.`;
}

function keptNames({ nodes }: KeptNodes): string {
  return nodes.length === 1 ? `node ${nodes[0]}` : `${nodes.length} nodes`;
}

function keptBy({ nodes, keptMs, usage }: KeptNodes, blocker: Blocker): string {
  const [node, ...others] = nodes;
  return sentences(
    `${node} stayed for ${lasting(keptMs)} with ${percent(usage.utilization ?? 0, 1)} of its ${usage.resource} requested, because ${describeBlocker(blocker)}.`,
    others.length > 0 && `The same rule kept ${listed(others)}.`,
  );
}

function amount(value: CountOrPercent): string {
  return "count" in value ? String(value.count) : `${value.percent}%`;
}

export const NODE_WORDING: Wording<
  | "ClusterUnhealthy"
  | "PodsFitNoGroup"
  | "PinnedAtMaxSize"
  | "PinnedAtClusterLimit"
  | "PodsStayPending"
  | "BackoffGoesInCircles"
  | "ScaleUpsFail"
  | "BudgetAllowsNoEviction"
  | "DrainsAbandoned"
  | "NodeKeptByPod"
  | "IdleRunnersKeepNodes"
  | "DaemonSetsKeepNodes"
  | "CooldownRestarted"
> = {
  ClusterUnhealthy: ({ lastedMs, decision }) => ({
    title: `Cluster Autoscaler stood still for ${lasting(lastedMs)}`,
    evidence: quoted(decision),
    cost: "No node was added or removed meanwhile, in any group.",
    suggestion:
      decision.reason === "NoReadyNodes"
        ? "Set scale-up-from-zero to true."
        : `To scale through such a failure, raise ok-total-unready-count to ${decision.details.unready}, or raise max-total-unready-percentage.`,
  }),
  PodsFitNoGroup: (symptom, { run }) => ({
    title: `Pods of ${subjectName(symptom.owner)} fit no node group`,
    evidence: `A new node would not help: ${describeGroupRefusals(symptom.refused, 4)}.`,
    cost: podWait(symptom, run),
    suggestion:
      "Change the pods' requests, selector or tolerations, or add a group that suits them. A group at zero is judged by its template, so check that too.",
  }),
  PinnedAtMaxSize: (symptom, { run }) => ({
    title: `${listed(symptom.refused.map(({ group }) => group))} could not grow past maxSize for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
    evidence: `From ${formatDuration(symptom.atMs)}, pods of ${subjectName(symptom.owner)} needed a node, but ${describeGroupRefusals(symptom.refused)}.`,
    cost: podWait(symptom, run),
    suggestion: `Raise ${symptom.subject}.maxSize, or lower the pods' requests.`,
  }),
  PinnedAtClusterLimit: (symptom, { run }) => ({
    title: `A limit on the whole cluster kept pods of ${subjectName(symptom.owner)} waiting for ${pendingFor([symptom.owner], symptom.lastedMs)}`,
    evidence: quoted(symptom.decision),
    cost: podWait(symptom, run),
    suggestion: "Raise the limit: max-nodes-total, cores-total, memory-total or gpu-total.",
  }),
  PodsStayPending: (symptom, { run, scenario }) => ({
    title: `Pods of ${subjectName(symptom.owner)} were pending for ${lasting(symptom.lastedMs)}`,
    evidence: sentences(...symptom.decisions.map(quoted)),
    cost: podWait(symptom, run),
    suggestion:
      scenario.clusterAutoscaler === null || scenario.nodeGroups.length === 0
        ? "Nothing adds nodes here. Add nodes, or a node group and Cluster Autoscaler, or lower the pods' requests."
        : `Ask why no node is added: simulate explain FILE ${symptom.owner} --at ${formatDuration(symptom.atMs + Math.floor(symptom.lastedMs / 2000) * 1000)}`,
  }),
  BackoffGoesInCircles: ({ subject, lastedMs, failures, passedOver, owners }, { scenario }) => ({
    title: `The autoscaler went back to failing groups while ${passedOver} could have served`,
    evidence: `Scale-ups failed in turn: ${failures.map((failure) => `${subjectName(failure.subject)} at ${formatDuration(failure.atMs)}`).join(", ")}. The backoff of ${subjectName(subject)} ended before the pods had a node, and the expander chose it again over ${passedOver}.`,
    cost: ownersWait({ owners, lastedMs }),
    suggestion: `Raise initial-node-group-backoff-duration (now ${formatDuration(scenario.clusterAutoscaler?.["initial-node-group-backoff-duration"] ?? 0)}) above the time that it takes all preferred groups to fail, or lower max-node-provision-time.`,
  }),
  ScaleUpsFail: ({ subject, lastedMs, first, failures, owners }) => ({
    title: `${subjectName(subject)} failed to deliver nodes${failures > 1 ? ` ${failures} times` : ""}`,
    evidence: quoted(first),
    cost: ownersWait({ owners, lastedMs }),
    suggestion: FAILURE_MENDS[first.reason],
  }),
  BudgetAllowsNoEviction: ({ id, rule, pods, kept }) => ({
    title: `Disruption budget ${id} can never allow an eviction`,
    evidence: sentences(
      "minAvailable" in rule
        ? `Its minAvailable is ${amount(rule.minAvailable)}, and it never covers more than ${counted(pods, "pod")}.`
        : `Its maxUnavailable is ${amount(rule.maxUnavailable)}.`,
      kept !== null && `It kept ${listed(kept.nodes)} for up to ${lasting(kept.keptMs)}.`,
    ),
    cost: sentences(
      kept !== null && nodeWaste(kept),
      "No node with one of its pods can be drained, for a scale-down or for an upgrade.",
    ),
    suggestion: "Use maxUnavailable: 1, or run more replicas than minAvailable.",
  }),
  DrainsAbandoned: ({ subject, lastedMs, drains, evicted, decision, refusal }) => ({
    title: `The autoscaler gave up on removing ${subjectName(subject)} ${drains} times in ${lasting(lastedMs)}`,
    evidence: sentences(refusal !== null && quoted(refusal), quoted(decision)),
    cost: sentences(
      "The node stayed all that time.",
      evicted > 0 && `Those drains evicted ${counted(evicted, "pod")} in vain.`,
    ),
    suggestion: drainMend(decision.details),
  }),
  NodeKeptByPod: (symptom) => ({
    title:
      symptom.nodes.length === 1
        ? `A pod of ${subjectName(symptom.blocker.owner)} kept underused ${keptNames(symptom)}`
        : `Pods that may not be evicted kept ${symptom.nodes.length} underused nodes`,
    evidence: keptBy(symptom, symptom.blocker),
    cost: nodeWaste(symptom),
    suggestion: blockerMend(symptom.blocker),
  }),
  IdleRunnersKeepNodes: (symptom, { run }) => {
    const { idleHours, runnerHours } = figuresOf(run, "runners", symptom.subject);
    return {
      title: `Idle runners of ${subjectName(symptom.subject)} kept ${keptNames(symptom)} from being removed`,
      evidence: `${keptBy(symptom, symptom.blocker)} The runners were idle ${percent(runnerHours ? (idleHours ?? 0) / runnerHours : 1)} of the time.`,
      cost: nodeWaste(symptom),
      suggestion:
        'Keep fewer idle runners, or pack them with the scheduler\'s MostAllocated strategy. Annotating them safe-to-evict: "true" frees the nodes too, but lets a drain end running jobs.',
    };
  },
  DaemonSetsKeepNodes: (symptom) => ({
    title: `DaemonSets alone kept ${keptNames(symptom)} from being removed`,
    evidence: `${listed(symptom.nodes)} ran nothing else for up to ${lasting(symptom.keptMs)}, yet DaemonSets request ${percent(symptom.usage.utilization ?? 0, 1)} of the ${symptom.usage.resource}, above the ${percent(symptom.usage.threshold, 1)} threshold for a scale-down.`,
    cost: nodeWaste(symptom),
    suggestion: `Set ignore-daemonsets-utilization, or options.ignoreDaemonSetsUtilization on group ${symptom.group}.`,
  }),
  CooldownRestarted: (symptom, { scenario }) => ({
    title: `Scale-ups in other groups kept unneeded nodes of ${subjectName(symptom.subject)} up to ${lasting(symptom.lastedMs)} longer`,
    evidence: `${symptom.node} was due to go at ${formatDuration(symptom.dueAtMs)} and was held until ${formatDuration(symptom.freedAtMs)}. Each scale-up (${symptom.scaleUps.map(({ group, atMs }) => `${group} at ${formatDuration(atMs)}`).join(", ")}) restarts a ${formatDuration(scenario.clusterAutoscaler?.["scale-down-delay-after-add"] ?? 0)} pause that covers the whole cluster.`,
    cost: nodeWaste(symptom),
    suggestion:
      "Set scale-down-delay-type-local to true, so that each group has its own pause, or shorten scale-down-delay-after-add.",
  }),
};
