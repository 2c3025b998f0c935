import { Hints, PodSearch } from "../../../../state/placement/pod-search.js";
import { countRefusals } from "../../../../state/placement/refusal-text.js";
import { podId, type Pod } from "../../../../state/pod.js";
import type { ClusterBlocker } from "../../model/blockers.js";
import type { Context } from "../context.js";
import { isExpendable, type Snapshot } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked.js";
import { Drainability, spentBudget } from "./drainability.js";
import { spareResources } from "./due-nodes.js";
import { vacate } from "./removal-simulation.js";
import { isEmpty, isLongTerminating, thresholdOf } from "./utilization.js";

type PodBlocker = Extract<ClusterBlocker, { pods: string[] }>;

function named(pod: Pod): Pick<PodBlocker, "pod" | "pods" | "owner"> {
  return { pod: podId(pod), pods: [podId(pod)], owner: pod.owner.subject };
}

/** Pods of one owner with the same trouble need the same fix. */
function mergedByOwner(blockers: readonly PodBlocker[]): PodBlocker[] {
  const merged = new Map<string, PodBlocker>();
  for (const blocker of blockers) {
    const cause =
      blocker.reason === "BlockedByPod" ? [blocker.blockingReason, blocker.budget?.id, blocker.volumes] : [];
    const key = JSON.stringify([blocker.owner, blocker.reason, cause]);
    const known = merged.get(key);
    if (known) known.pods.push(blocker.pod);
    else merged.set(key, blocker);
  }
  return [...merged.values()];
}

function ofSettings(tracked: TrackedNode, context: Context, snapshot: Snapshot): ClusterBlocker[] {
  const { flags } = context;
  const { group, utilization, fullestResource: resource } = tracked;
  const blockers: ClusterBlocker[] = [];
  if (!flags["scale-down-enabled"]) blockers.push({ reason: "ScaleDownDisabled" });
  if (!group) blockers.push({ reason: "NotAutoscaled" });
  else if (group.cloud.target <= group.cloud.minSize)
    blockers.push({ reason: "NodeGroupMinSizeReached", group: group.name, minSize: group.cloud.minSize });
  const resources = spareResources(context, snapshot).exceededBy(tracked.node.machine, 1);
  if (resources.length > 0) blockers.push({ reason: "MinimalResourceLimitExceeded", resources });
  if (tracked.scaleDownDisabled) blockers.push({ reason: "ScaleDownDisabledAnnotation" });
  if (!tracked.ready && !flags["scale-down-unready-enabled"]) blockers.push({ reason: "ScaleDownUnreadyDisabled" });
  const threshold = thresholdOf(tracked, context);
  if (utilization > threshold) {
    const usage = { utilization, resource, threshold, onlyDaemonSets: isEmpty(tracked, context) };
    blockers.push({ reason: "NotUnderutilized", group: group?.name ?? null, ...usage });
  }
  return blockers;
}

/** A pod that the planner takes for movable still has to get past the eviction API. */
function againstEviction(pod: Pod, drainability: Drainability, { evictions }: Context): PodBlocker[] {
  const budgets = evictions.budgetsOf(pod);
  const objections = [
    ...drainability.objectionsTo(pod, () => Infinity),
    ...budgets.filter((budget) => budget.disruptionsAllowed() < 1).map(spentBudget),
  ];
  const blockers = objections.map((objection): PodBlocker => ({ reason: "BlockedByPod", ...objection, ...named(pod) }));
  if (budgets.length > 1)
    blockers.push({ reason: "SeveralBudgets", budgets: budgets.map(({ spec }) => spec.id), ...named(pod) });
  return blockers;
}

function withoutRoom(pods: readonly Pod[], { host: source }: TrackedNode, { cluster }: Context): PodBlocker[] {
  const { placement } = cluster;
  const [search, hints] = [new PodSearch(placement), new Hints()];
  vacate(placement, source);
  return pods.flatMap((pod) => {
    const host = search.find(pod, hints, (other) => other !== source);
    if (!host)
      return { reason: "NoPlaceToMovePods", refusals: countRefusals(placement, pod.shape, [source]), ...named(pod) };
    placement.place(pod, host);
    return [];
  });
}

/** Asks every question of the planner about one node, whatever the answers before. It leaves no trace in the run. */
export function nodeBlockers(tracked: TrackedNode, context: Context, snapshot: Snapshot): ClusterBlocker[] {
  const { clock, cluster } = context;
  if (!tracked.host.present || tracked.deletion !== null) return [];
  return cluster.placement.trial(() => {
    for (const { host } of cluster.nodes)
      for (const pod of host.pods.filter((each) => isExpendable(each, context))) cluster.placement.unplace(pod, host);
    const drainability = new Drainability(context);
    const pods = tracked.host.pods.filter((pod) => !pod.shape.staysWithNode && !isLongTerminating(pod, clock.nowMs));
    return [
      ...ofSettings(tracked, context, snapshot),
      ...mergedByOwner(pods.flatMap((pod) => againstEviction(pod, drainability, context))),
      ...mergedByOwner(withoutRoom(pods, tracked, context)),
    ];
  });
}
