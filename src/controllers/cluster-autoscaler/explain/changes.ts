import { formatDuration, MINUTE_MS } from "../../../model/duration.js";
import type { NodeBlocker } from "../../../model/node-blockers.js";
import type { NodeGroupSpec } from "../../../model/nodes.js";
import type { Scenario } from "../../../model/scenario.js";
import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import {
  type Basis,
  type Change,
  type Edit,
  edit,
  lifted,
  lowered,
  raised,
  shorter,
  steps,
} from "../../../wording/changes.js";
import { figuresOf, sumOf } from "../../../wording/figures.js";
import { annotation, type Lift, liftingChanges, looserBudget } from "../../../wording/lifts.js";
import type { ClusterBlocker } from "../model/blockers.js";
import type { Blocker } from "../model/decisions.js";
import type { ClusterFlags } from "../model/flags.js";
import { ownBlockers } from "./blockers.js";

/** A node that is fuller than this is in use, whatever else keeps it. */
const RAISED_THRESHOLD = 0.7;

type PodBlocker = Pick<Blocker, "blockingReason" | "owner" | "budget" | "volumes">;

function flagSetting(name: keyof ClusterFlags): { path: string; field: string } {
  return { path: `clusterAutoscaler.${name}`, field: `Cluster Autoscaler's --${name}` };
}

function flagLift(name: keyof ClusterFlags, value: unknown, from: unknown): Lift {
  const { path, field } = flagSetting(name);
  return { owner: null, edits: [edit(path, value, field, from)] };
}

function higherThresholds(threshold: number): number[] {
  return [0.6, 0.7, 0.8].filter((value) => value > threshold);
}

/** The nodes at 0s are minSize unless the scenario says otherwise, and are to stay as many. */
function sameStart({ name, size, minSize }: NodeGroupSpec): Edit[] {
  return size === minSize ? [{ path: `nodeGroups.${name}.size`, value: size, what: "" }] : [];
}

function podLift(scenario: Scenario, { blockingReason, owner, budget, volumes = [] }: PodBlocker): Lift | null {
  switch (blockingReason) {
    case "MinReplicasReached":
      return flagLift("min-replica-count", 0, scenario.clusterAutoscaler?.["min-replica-count"]);
    case "NotReplicated":
      return annotation(
        scenario,
        owner,
        ANNOTATIONS.safeToEvict,
        "true",
        "Nothing may bring such a pod back once it is evicted.",
      );
    case "NotSafeToEvictAnnotation":
      return annotation(scenario, owner, ANNOTATIONS.safeToEvict, null);
    case "LocalStorageRequested": {
      const workload = scenario.workloads.find(({ id }) => `workloads.${id}` === owner);
      const templates = workload ? [workload.template, ...workload.initialPods.map(({ template }) => template)] : [];
      const all = new Set([...volumes, ...templates.flatMap(({ localVolumes }) => localVolumes)]);
      return annotation(
        scenario,
        owner,
        ANNOTATIONS.safeToEvictLocalVolumes,
        [...all].sort().join(),
        "What is in those volumes is lost with each eviction.",
      );
    }
    case "UnmovableKubeSystemPod":
      return looserBudget(scenario, owner, null);
    case "NotEnoughPdb":
      return budget ? looserBudget(scenario, owner, budget.id) : null;
  }
}

function liftOf(scenario: Scenario, node: string, blocker: ClusterBlocker): Lift | null {
  switch (blocker.reason) {
    case "BlockedByPod":
      return podLift(scenario, blocker);
    case "ScaleDownDisabled":
      return flagLift("scale-down-enabled", true, false);
    case "ScaleDownUnreadyDisabled":
      return flagLift("scale-down-unready-enabled", true, false);
    case "ScaleDownDisabledAnnotation": {
      const what = `Node ${subjectName(node)}: remove the annotation ${ANNOTATIONS.scaleDownDisabled}`;
      return {
        owner: node,
        edits: [{ path: `${node}.annotations.${ANNOTATIONS.scaleDownDisabled}`, value: null, what }],
      };
    }
    case "NodeGroupMinSizeReached": {
      const group = scenario.nodeGroups.find(({ name }) => name === blocker.group);
      const owner = `nodeGroups.${blocker.group}`;
      if (!group || group.minSize <= 1) return null;
      return {
        owner,
        edits: [edit(`${owner}.minSize`, 1, `minSize of node group ${group.name}`, group.minSize), ...sameStart(group)],
      };
    }
    case "NotUnderutilized":
      if (blocker.onlyDaemonSets) return flagLift("ignore-daemonsets-utilization", true, false);
      return (blocker.utilization ?? 1) < RAISED_THRESHOLD
        ? flagLift("scale-down-utilization-threshold", RAISED_THRESHOLD, blocker.threshold)
        : null;
    default:
      return null;
  }
}

/** What keeps each node at the end, and the pods that kept a node earlier. */
function lifts({ scenario, run, decisions }: Basis): Change[] {
  // The threshold and minSize are tried anyway.
  const isSetting = (blocker: NodeBlocker): boolean =>
    blocker.reason === "NotUnderutilized" || blocker.reason === "NodeGroupMinSizeReached";
  const byNode = new Map(
    [...run.blockers]
      .filter(([, blockers]) => !blockers.every(isSetting))
      .map(([node, blockers]) => [node, ownBlockers(blockers).map((blocker) => liftOf(scenario, node, blocker))]),
  );
  for (const { subject, reason, details } of decisions) {
    const isKeptStill = run.blockers.get(subject)?.some((blocker) => blocker.reason === "BlockedByPod");
    if (reason === "BlockedByPod" && !isKeptStill) byNode.set(subject, [podLift(scenario, details)]);
  }
  return liftingChanges(byNode);
}

function flagChanges({ scenario, run }: Basis, flags: ClusterFlags): Change[] {
  const tune = (
    aim: Change["aim"],
    lever: string,
    name: keyof ClusterFlags,
    now: unknown,
    values: unknown[],
  ): Change[] => steps({ lever: `${lever} ${name}`, subject: null, aim }, { ...flagSetting(name), now }, values);
  const shorten = (
    aim: Change["aim"],
    name:
      | "scale-down-unneeded-time"
      | "scale-down-delay-after-add"
      | "scale-down-delay-after-delete"
      | "new-pod-scale-up-delay"
      | "max-node-provision-time",
    ...minutes: number[]
  ): Change[] => tune(aim, "Lower", name, formatDuration(flags[name]), shorter(flags[name], ...minutes));
  const [threshold, unneededMs] = [flags["scale-down-utilization-threshold"], flags["scale-down-unneeded-time"]];
  const { nodeGroups } = run.summary;
  // Nodes that only leave do so once, and a month of that is no saving.
  const comeAndGo = sumOf(nodeGroups, "nodesAdded") > 0 || unneededMs > 30 * MINUTE_MS;
  const hasChoice = scenario.nodeGroups.length > 1;
  return [
    ...tune("save", "Raise", "scale-down-utilization-threshold", threshold, higherThresholds(threshold)),
    ...(comeAndGo
      ? [
          ...shorten("save", "scale-down-unneeded-time", 10, 5, 2),
          ...shorten("save", "scale-down-delay-after-add", 10, 5, 2),
          ...shorten("save", "scale-down-delay-after-delete", 0),
        ]
      : []),
    ...(comeAndGo && hasChoice
      ? [
          ...tune("save", "Set", "scale-down-delay-type-local", flags["scale-down-delay-type-local"], [true]),
          ...tune("save", "Set", "expander", flags.expander.join(), ["least-waste", "least-nodes"]),
        ]
      : []),
    ...(scenario.workloads.some(({ kind }) => kind === "DaemonSet")
      ? tune("save", "Set", "ignore-daemonsets-utilization", flags["ignore-daemonsets-utilization"], [true])
      : []),
    ...tune(
      "serve",
      "Raise",
      "scale-down-unneeded-time",
      formatDuration(unneededMs),
      [3, 6].map((times) => formatDuration(Math.max(unneededMs, 5 * MINUTE_MS) * times)),
    ),
    ...shorten("serve", "new-pod-scale-up-delay", 0),
    ...shorten("serve", "max-node-provision-time", 5),
    ...(flags["max-nodes-total"] > 0
      ? tune("limit", "Raise", "max-nodes-total", flags["max-nodes-total"], lifted(flags["max-nodes-total"]))
      : []),
  ];
}

function groupChanges({ run }: Basis, group: NodeGroupSpec): Change[] {
  const { name, minSize, maxSize, size, options } = group;
  const subject = `nodeGroups.${name}`;
  const { peakNodes, nodeHours } = figuresOf(run, "nodeGroups", subject);
  const tune = (aim: Change["aim"], verb: string, key: string, now: unknown, values: unknown[]): Change[] =>
    steps(
      { lever: `${verb} the ${key}`, subject, aim, weight: nodeHours ?? 0 },
      { path: `${subject}.${key}`, field: `${key} of node group ${name}`, now },
      values,
    );
  const { scaleDownUtilizationThreshold: threshold = 1, scaleDownUnneededMs: unneededMs = 0 } = options;
  const startingWith = (change: Change): Change => {
    const least = Number(change.edits[0]?.value);
    return { ...change, edits: [...change.edits, { path: `${subject}.size`, value: Math.max(size, least), what: "" }] };
  };
  return [
    ...tune("save", "Lower", "minSize", minSize, lowered(minSize, minSize > 1 ? 1 : 0)).map((change) => ({
      ...change,
      edits: [...change.edits, ...sameStart(group)],
    })),
    ...tune("save", "Raise", "options.scaleDownUtilizationThreshold", threshold, higherThresholds(threshold)),
    ...tune("save", "Lower", "options.scaleDownUnneededTime", formatDuration(unneededMs), shorter(unneededMs, 10, 5)),
    ...tune("serve", "Raise", "minSize", minSize, raised(minSize, peakNodes ?? 0)).map(startingWith),
    ...tune((peakNodes ?? 0) >= maxSize ? "limit" : "spare", "Raise", "maxSize", maxSize, lifted(maxSize)),
  ];
}

export function clusterChanges(basis: Basis): Change[] {
  const { clusterAutoscaler: flags, nodeGroups } = basis.scenario;
  if (!flags || nodeGroups.length === 0) return [];
  return [...lifts(basis), ...flagChanges(basis, flags), ...nodeGroups.flatMap((group) => groupChanges(basis, group))];
}
