// Upstream: cluster-autoscaler/core/scaledown/unneeded/nodes.go
import { groupedBy } from "../../../../engine/collections.js";
import type { Machine } from "../../../../model/nodes.js";
import type { Timer, UnremovableVerdict } from "../../model/decisions.js";
import type { Context } from "../context.js";
import { Allowance, resourceLimits } from "../resource-limits.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { Removal } from "./removal-simulation.js";
import { judge, type Verdicts } from "./verdicts.js";

/** Both times count from when the node was found unneeded, not from when it turned unready. */
export function timerOf({ tracked, group }: Removal): Timer {
  const sinceMs = tracked.unneededSinceMs ?? 0;
  const { scaleDownUnneededMs, scaleDownUnreadyMs } = group.options;
  return { sinceMs, dueAtMs: sinceMs + (tracked.ready ? scaleDownUnneededMs : scaleDownUnreadyMs) };
}

export function runningTimer(removal: Removal, nowMs: number): UnremovableVerdict | null {
  const { sinceMs, dueAtMs } = timerOf(removal);
  if (dueAtMs < nowMs) return null;
  return { reason: removal.tracked.ready ? "NotUnneededLongEnough" : "NotUnreadyLongEnough", sinceMs, dueAtMs };
}

/** What the cluster has above its minimums of cores, memory and GPUs. */
export function spareResources({ flags, inventory, clock }: Context, snapshot: Snapshot): Allowance {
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

/** A zero-or-max group goes only when all of it is due, but for starting nodes that the snapshot leaves out. */
function withoutPartialGroups(due: Removal[]): Verdicts<Removal> {
  const atomic = groupedBy(
    due.filter(({ group }) => group.options.zeroOrMaxNodeScaling),
    ({ group }) => group,
  );
  for (const [group, { length }] of atomic) {
    if (length === group.cloud.target || length === group.nodes.filter(({ host }) => host.present).length)
      atomic.delete(group);
  }
  if (atomic.size === 0) return { passed: due, kept: [] };
  return judge(due, ({ group }) => (atomic.has(group) ? { reason: "AtomicScaleDownFailed" } : null));
}

/** Passes the unneeded nodes that may go now: empty ones, then safe drains, then risky ones. Call inside the snapshot. */
export function dueNodes(
  unneeded: readonly Removal[],
  deletions: ReadonlySet<TrackedNode>,
  { context, snapshot }: { context: Context; snapshot: Snapshot },
): Verdicts<Removal> {
  const timedOut = judge(unneeded, (removal) => runningTimer(removal, context.clock.nowMs));
  if (timedOut.passed.length === 0) return timedOut;
  const leaving = new Map<Group | null, number>();
  for (const { group } of deletions) leaving.set(group, (leaving.get(group) ?? 0) + 1);
  const spare = spareResources(context, snapshot);
  const whyNeeded = ({ tracked, group }: Removal): UnremovableVerdict | null => {
    const { target, minSize } = group.cloud;
    const left = leaving.get(group) ?? 0;
    if (target - left <= minSize) return { reason: "NodeGroupMinSizeReached", minSize };
    const resources = spare.exceededBy(tracked.node.machine, 1);
    if (resources.length > 0) return { reason: "MinimalResourceLimitExceeded", resources };
    spare.spend(tracked.node.machine);
    leaving.set(group, left + 1);
    return null;
  };
  const emptyFirst = timedOut.passed.sort((a, b) => Math.sign(a.pods.length) - Math.sign(b.pods.length));
  const spared = judge(emptyFirst, whyNeeded);
  const due = withoutPartialGroups(spared.passed.sort((a, b) => Number(a.risky) - Number(b.risky)));
  return { passed: due.passed, kept: [...timedOut.kept, ...spared.kept, ...due.kept] };
}
