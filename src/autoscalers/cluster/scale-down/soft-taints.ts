import { SOFT_TAINT, taintOf, withoutTaints } from "../../../state/well-known-taints.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { Removal } from "./removal-simulation.js";

export function removeSoftTaint({ node }: TrackedNode, { cluster }: View): void {
  cluster.updateNode(node, { taints: withoutTaints(node.taints, SOFT_TAINT) });
}

/** Steers the scheduler away from unneeded nodes, a limited number of changes in each loop. Call outside any trial. */
export function updateSoftTaints(unneeded: readonly Removal[], view: View): void {
  const { softTainted } = view.inventory;
  let changesLeft = view.flags["max-bulk-soft-taint-count"];
  for (const tracked of softTainted) {
    if (tracked.unneededSinceMs !== null || tracked.hardTaintedAtMs !== null) continue;
    if (changesLeft-- <= 0) return;
    removeSoftTaint(tracked, view);
  }
  for (const { tracked } of unneeded) {
    if (tracked.hardTaintedAtMs !== null || softTainted.has(tracked)) continue;
    if (changesLeft-- <= 0) return;
    view.cluster.updateNode(tracked.node, {
      taints: [...tracked.node.taints, taintOf(SOFT_TAINT, "PreferNoSchedule")],
    });
  }
}
