// Upstream: cluster-autoscaler/core/scaledown/actuation/softtaint.go
import { DELETION_CANDIDATE, taintOf, withoutTaints } from "../../../../model/well-known.js";
import type { TrackedNode } from "../tracked.js";
import type { Context } from "../context.js";
import type { Removal } from "./removal-simulation.js";

export function removeSoftTaint({ node }: TrackedNode, { cluster }: Context): void {
  cluster.updateNode(node, { taints: withoutTaints(node.taints, DELETION_CANDIDATE) });
}

/** Steers the scheduler away from unneeded nodes, a limited number of changes in each loop. Call outside any trial. */
export function updateSoftTaints(unneeded: readonly Removal[], context: Context): void {
  const { softTainted } = context.inventory;
  let changesLeft = context.flags["max-bulk-soft-taint-count"];
  for (const tracked of softTainted) {
    if (tracked.unneededSinceMs !== null || tracked.hardTaintedAtMs !== null) continue;
    if (changesLeft-- <= 0) return;
    removeSoftTaint(tracked, context);
  }
  for (const { tracked } of unneeded) {
    if (tracked.hardTaintedAtMs !== null || softTainted.has(tracked)) continue;
    if (changesLeft-- <= 0) return;
    context.cluster.updateNode(tracked.node, {
      taints: [...tracked.node.taints, taintOf(DELETION_CANDIDATE, "PreferNoSchedule")],
    });
  }
}
