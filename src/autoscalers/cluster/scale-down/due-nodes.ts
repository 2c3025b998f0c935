import type { Keep, Timer } from "../../../model/cluster/decisions.js";
import type { Machine } from "../../../model/nodes.js";
import type { Group } from "../group.js";
import { Allowance, resourceLimits } from "../resource-limits.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { Removal } from "./removal-simulation.js";

/** Both times count from when the node was found unneeded, not from when it turned unready. */
export function timerOf({ tracked, group }: Removal): Timer {
  const sinceMs = tracked.unneededSinceMs ?? 0;
  const { scaleDownUnneededMs, scaleDownUnreadyMs } = group.options;
  return { sinceMs, dueAtMs: sinceMs + (tracked.ready ? scaleDownUnneededMs : scaleDownUnreadyMs) };
}

export function runningTimer(removal: Removal, nowMs: number): Keep | null {
  const { sinceMs, dueAtMs } = timerOf(removal);
  if (dueAtMs < nowMs) return null;
  return { reason: removal.tracked.ready ? "NotUnneededLongEnough" : "NotUnreadyLongEnough", sinceMs, dueAtMs };
}

/** What the cluster has above its minimums of cores, memory and GPUs. */
function spareResources({ flags, inventory, clock }: View, snapshot: Snapshot): Allowance {
  const floors = resourceLimits(flags).filter(({ min }) => min > 0);
  const machines = (): Machine[] => [
    ...inventory.nodes
      .filter((each) => each.host.present && !each.isBeingDeleted(clock.nowMs))
      .map(({ node }) => node.machine),
    ...snapshot.upcoming.map(({ machine }) => machine),
  ];
  return new Allowance(floors, ({ min, amountIn }) =>
    machines().reduce((sum, machine) => sum + amountIn(machine), -min),
  );
}

/** A zero-or-max group goes only when all of it is due. */
function withoutPartialGroups(due: Removal[]): Removal[] {
  const counts = new Map<Group, number>();
  for (const { group } of due) counts.set(group, (counts.get(group) ?? 0) + 1);
  return due.filter(({ group, tracked }) => {
    const count = counts.get(group);
    if (!group.options.zeroOrMaxNodeScaling || count === group.cloud.target || count === group.nodes.length)
      return true;
    tracked.keep = { reason: "AtomicScaleDownFailed" };
    return false;
  });
}

/**
 * The unneeded nodes that may go now: empty ones, then safe drains, then risky ones. Notes on each of the others why
 * not. Call inside the snapshot.
 */
export function dueNodes(
  unneeded: readonly Removal[],
  deletions: ReadonlySet<TrackedNode>,
  { view, snapshot }: { view: View; snapshot: Snapshot },
): Removal[] {
  const timedOut = unneeded.filter(
    (removal) => (removal.tracked.keep = runningTimer(removal, view.clock.nowMs)) === null,
  );
  if (timedOut.length === 0) return timedOut;
  const leaving = new Map<Group | null, number>();
  for (const { group } of deletions) leaving.set(group, (leaving.get(group) ?? 0) + 1);
  const spare = spareResources(view, snapshot);
  const whyNeeded = ({ tracked, group }: Removal): Keep | null => {
    const { target, minSize } = group.cloud;
    const left = leaving.get(group) ?? 0;
    if (target - left <= minSize) return { reason: "NodeGroupMinSizeReached", minSize };
    const resources = spare.exceededBy(tracked.node.machine, 1);
    if (resources.length > 0) return { reason: "MinimalResourceLimitExceeded", resources };
    spare.spend(tracked.node.machine);
    leaving.set(group, left + 1);
    return null;
  };
  const emptyFirst = timedOut.sort((a, b) => Math.sign(a.pods.length) - Math.sign(b.pods.length));
  const due = emptyFirst.filter((removal) => (removal.tracked.keep = whyNeeded(removal)) === null);
  return withoutPartialGroups(due.sort((a, b) => Number(a.risky) - Number(b.risky)));
}
