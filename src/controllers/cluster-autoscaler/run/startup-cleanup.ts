// Upstream: cluster-autoscaler/core/static_autoscaler.go (cleanUpIfRequired)
import { DELETION_CANDIDATE } from "../../../model/well-known.js";
import type { TrackedNode } from "./tracked.js";
import { removeHardTaint } from "./scale-down/node-deleter.js";
import { removeSoftTaint } from "./scale-down/soft-taints.js";
import type { Context } from "./context.js";

/** When the node's soft taint says that it became unneeded, on the run's clock; null if that is too long ago. */
function unneededSinceMs({ node }: TrackedNode, startEpochMs: number, ttlMs: number): number | null {
  const sinceMs = Number(node.taints.find(({ key }) => key === DELETION_CANDIDATE)?.value || NaN) * 1000 - startEpochMs;
  return ttlMs > 0 && sinceMs + ttlMs >= 0 ? Math.min(0, sinceMs) : null;
}

/** Deals with the taints that an earlier autoscaler left on the nodes at 0s. */
export function startupCleanup(context: Context, startEpochMs: number): void {
  const { inventory, flags } = context;
  for (const tracked of [...inventory.irregular]) {
    if (tracked.group && tracked.hardTaintedAtMs !== null) removeHardTaint(tracked, context);
  }
  for (const tracked of [...inventory.softTainted]) {
    if (!tracked.group) continue;
    tracked.unneededSinceMs = unneededSinceMs(tracked, startEpochMs, flags["node-deletion-candidate-ttl"]);
    if (tracked.unneededSinceMs === null && flags["max-bulk-soft-taint-count"] === 0) removeSoftTaint(tracked, context);
  }
}
