// Upstream: cluster-autoscaler/processors/scaledowncandidates/
import FlatQueue from "flatqueue";
import type { Host } from "../../../../state/placement/host.js";
import type { UnremovableVerdict } from "../../model/decisions.js";
import type { Context } from "../context.js";
import type { TrackedNode } from "../tracked.js";
import type { Cooldowns } from "./cooldowns.js";
import { whyIneligible, whyNoCandidates } from "./eligibility.js";
import { isEmpty, measureUtilization } from "./utilization.js";
import type { Verdicts } from "./verdicts.js";

/** Verdicts that time alone cannot change. */
const LASTING = new Set<UnremovableVerdict["reason"]>([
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
  readonly takeChangedHosts: () => Host[];
  /** Oldest first. */
  private awake: TrackedNode[] = [];
  private roused: TrackedNode[] = [];
  /** Nodes that rest on a cached failure, by when it lapses. */
  private readonly rechecks = new FlatQueue<TrackedNode>();
  private readonly byGroup: (UnremovableVerdict | null)[] = [];

  constructor(
    private readonly context: Context,
    private readonly cooldowns: Cooldowns,
  ) {
    this.takeChangedHosts = context.cluster.placement.watchHosts();
  }

  /** Empty nodes first, then those that were unneeded last time. */
  find(): Verdicts<TrackedNode> {
    this.wake();
    this.reviewed = merged(this.awake, this.roused);
    this.awake = [];
    if (this.roused.length > 0) this.roused = [];
    const ranks: (TrackedNode[] | undefined)[] = [];
    const kept: Verdicts<TrackedNode>["kept"] = [];
    for (const tracked of this.reviewed) {
      if (tracked.node.gone) continue;
      const verdict = this.review(tracked);
      if (tracked.awake) this.awake.push(tracked);
      if (verdict) kept.push({ tracked, verdict });
      else
        (ranks[(isEmpty(tracked, this.context) ? 0 : 2) + (tracked.unneededSinceMs === null ? 1 : 0)] ??= []).push(
          tracked,
        );
    }
    const passed: TrackedNode[] = [];
    for (const rank of ranks) if (rank) for (const tracked of rank) passed.push(tracked);
    return { passed, kept };
  }

  private rouse(tracked: TrackedNode): void {
    if (!tracked.awake) this.roused.push(tracked);
    tracked.awake = true;
  }

  private wake(): void {
    const { inventory, clock } = this.context;
    while ((this.rechecks.peekValue() ?? Infinity) <= clock.nowMs) {
      const tracked = this.rechecks.pop();
      if (tracked) this.rouse(tracked);
    }
    for (const host of this.takeChangedHosts()) {
      const tracked = host.node && inventory.of(host);
      if (tracked) this.rouse(tracked);
    }
    for (const group of inventory.groups) {
      const keep = whyNoCandidates(group, this.cooldowns);
      const known = this.byGroup[group.index] ?? null;
      if (keep === known || (keep && known && isSameHold(keep, known))) continue;
      this.byGroup[group.index] = keep;
      for (const tracked of group.nodes) this.rouse(tracked);
    }
  }

  /** Why the node is not eligible, or null. */
  private review(tracked: TrackedNode): UnremovableVerdict | null {
    const { host } = tracked;
    // Upstream forgets the failure of a node that has dropped out of the snapshot.
    if (host.present) measureUtilization(tracked, this.context);
    else tracked.cachedFailure = null;
    const keep = whyIneligible(tracked, this.byGroup, this.context);
    if (!keep || host.terminatingPods > 0) return keep;
    if (keep === tracked.cachedFailure) this.rechecks.push(tracked, keep.recheckAtMs);
    if (keep === tracked.cachedFailure || LASTING.has(keep.reason)) tracked.awake = false;
    return keep;
  }
}

/** Oldest first, as `sorted` is already. */
function merged(sorted: TrackedNode[], others: TrackedNode[]): TrackedNode[] {
  if (others.length === 0) return sorted;
  if (others.length > 1) others.sort((a, b) => a.serial - b.serial);
  const all: TrackedNode[] = [];
  let taken = 0;
  for (const tracked of sorted) {
    for (let next = others[taken]; next && next.serial < tracked.serial; next = others[++taken]) all.push(next);
    all.push(tracked);
  }
  for (let next = others[taken]; next; next = others[++taken]) all.push(next);
  return all;
}

function isSameHold(a: UnremovableVerdict, b: UnremovableVerdict): boolean {
  if (a.reason === "NodeGroupMinSizeReached") return b.reason === a.reason && b.minSize === a.minSize;
  return a.reason === "ScaleDownInCooldown" && b.reason === a.reason && b.untilMs === a.untilMs;
}
