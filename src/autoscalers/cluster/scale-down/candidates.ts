import TinyQueue from "tinyqueue";
import type { Keep } from "../../../model/cluster/decisions.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { Cooldowns } from "./cooldowns.js";
import { whyIneligible, whyNoCandidates } from "./eligibility.js";
import { isEmpty, measureUtilization } from "./utilization.js";

/** Verdicts that time alone cannot change. */
const LASTING = new Set<Keep["reason"]>([
  "NotUnderutilized",
  "NotAutoscaled",
  "NodeGroupMinSizeReached",
  "ScaleDownInCooldown",
  "ScaleDownDisabled",
  "ScaleDownDisabledAnnotation",
]);

/** Finds the nodes that are worth a drain simulation. A node with a lasting verdict rests until something changes. */
export class Candidates {
  /** The nodes that the last `find` looked at. */
  reviewed: TrackedNode[] = [];
  private readonly awake = new Set<TrackedNode>();
  /** Nodes that rest on a cached failure, by when it lapses. */
  private readonly rechecks = new TinyQueue<{ tracked: TrackedNode; atMs: number }>([], (a, b) => a.atMs - b.atMs);
  private readonly byGroup: (Keep | null)[] = [];

  constructor(
    private readonly view: View,
    private readonly cooldowns: Cooldowns,
  ) {}

  /** Empty nodes first, then those that were unneeded last time. Notes on each of the others why it stays. */
  find(): TrackedNode[] {
    this.wake();
    this.reviewed = [...this.awake].sort((a, b) => a.serial - b.serial);
    const eligible: { tracked: TrackedNode; rank: number }[] = [];
    for (const tracked of this.reviewed) {
      if (this.review(tracked)) {
        eligible.push({
          tracked,
          rank: (isEmpty(tracked, this.view) ? 0 : 2) + (tracked.unneededSinceMs === null ? 1 : 0),
        });
      }
    }
    return eligible.sort((a, b) => a.rank - b.rank).map(({ tracked }) => tracked);
  }

  private wake(): void {
    const { cluster, inventory, clock } = this.view;
    for (let next = this.rechecks.peek(); next && next.atMs <= clock.nowMs; next = this.rechecks.peek()) {
      this.awake.add(next.tracked);
      this.rechecks.pop();
    }
    for (const host of cluster.placement.takeTouchedHosts()) {
      const tracked = host.node && inventory.of(host);
      if (tracked) this.awake.add(tracked);
    }
    for (const group of inventory.groups) {
      const keep = whyNoCandidates(group, this.cooldowns);
      const known = this.byGroup[group.index] ?? null;
      if (keep === known || (keep && known && isSameHold(keep, known))) continue;
      this.byGroup[group.index] = keep;
      for (const tracked of group.nodes) this.awake.add(tracked);
    }
  }

  /** Returns whether the node is eligible. */
  private review(tracked: TrackedNode): boolean {
    const { host, node } = tracked;
    if (node.gone) {
      this.awake.delete(tracked);
      return false;
    }
    if (host.present) measureUtilization(tracked, this.view);
    const keep = whyIneligible(tracked, this.byGroup, this.view);
    if (!keep) return true;
    tracked.keepFor(keep);
    if (host.terminatingPods > 0) return false;
    if (keep === tracked.cachedFailure) this.rechecks.push({ tracked, atMs: keep.recheckAtMs });
    if (keep === tracked.cachedFailure || LASTING.has(keep.reason)) this.awake.delete(tracked);
    return false;
  }
}

function isSameHold(a: Keep, b: Keep): boolean {
  if (a.reason === "NodeGroupMinSizeReached") return b.reason === a.reason && b.minSize === a.minSize;
  return a.reason === "ScaleDownInCooldown" && b.reason === a.reason && b.untilMs === a.untilMs;
}
