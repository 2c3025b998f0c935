import { SOFT_TAINT } from "../../state/well-known-taints.js";
import { removeHardTaint } from "./scale-down/node-deleter.js";
import { removeSoftTaint } from "./scale-down/soft-taints.js";
import type { TrackedNode } from "./tracked-node.js";
import type { View } from "./view.js";

/** When the node's soft taint says that it became unneeded, on the run's clock; null if that is too long ago. */
function unneededSinceMs({ node }: TrackedNode, startEpochMs: number, ttlMs: number): number | null {
  const sinceMs = Number(node.taints.find(({ key }) => key === SOFT_TAINT)?.value || NaN) * 1000 - startEpochMs;
  return ttlMs > 0 && sinceMs + ttlMs >= 0 ? Math.min(0, sinceMs) : null;
}

/** Deals with the taints that an earlier autoscaler left on the nodes at 0s. */
export function takeOverLeftovers(view: View, startEpochMs: number): void {
  const { inventory, flags } = view;
  for (const tracked of [...inventory.irregular]) {
    if (tracked.group && tracked.hardTaintedAtMs !== null) removeHardTaint(tracked, view);
  }
  for (const tracked of [...inventory.softTainted]) {
    if (!tracked.group) continue;
    tracked.unneededSinceMs = unneededSinceMs(tracked, startEpochMs, flags["node-deletion-candidate-ttl"]);
    if (tracked.unneededSinceMs === null && flags["max-bulk-soft-taint-count"] === 0) removeSoftTaint(tracked, view);
  }
}
