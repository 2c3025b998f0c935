import type { Keep } from "../../../model/cluster/decisions.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { Cooldowns } from "./cooldowns.js";
import { whyIneligible, whyNoCandidates } from "./eligibility.js";
import type { RecentEvictions } from "./recent-evictions.js";
import type { Removal, RemovalSimulation } from "./removal-simulation.js";
import { isEmpty, measureUtilization } from "./utilization.js";

const NOT_REACHED: Keep = { reason: "UnneededLimitReached" };

export interface PlannerParts {
  view: View;
  cooldowns: Cooldowns;
  simulation: RemovalSimulation;
  recentEvictions: RecentEvictions;
}

/** Keeps the set of unneeded nodes and their timers, and notes on every other node why it stays. */
export class Planner {
  unneeded: Removal[] = [];
  private lastUpdateMs = -Infinity;
  private shortestGapMs: number;

  constructor(private readonly parts: PlannerParts) {
    this.shortestGapMs = parts.view.flags["scale-down-unneeded-time"];
  }

  /** Call inside the snapshot. */
  update(): void {
    const { view, simulation, recentEvictions } = this.parts;
    const { placement } = view.cluster;
    const limit = this.nextLimit();
    placement.beginTrial();
    simulation.begin(recentEvictions.awaitingReplacement());
    this.unneeded = this.simulate(this.eligibleNodes(), limit);
    placement.rollBack();
  }

  /** Stops every timer. */
  clear(): void {
    this.unneeded = [];
    for (const tracked of this.parts.view.inventory.nodes) {
      if (tracked.unneededSinceMs !== null) keepFor(tracked, null);
    }
  }

  /** Empty nodes first, then those that were unneeded last time. */
  private eligibleNodes(): TrackedNode[] {
    const { view, cooldowns } = this.parts;
    const byGroup = view.inventory.groups.map((group) => whyNoCandidates(group, cooldowns));
    const ranks: [TrackedNode[], TrackedNode[], TrackedNode[], TrackedNode[]] = [[], [], [], []];
    for (const tracked of view.inventory.nodes) {
      if (tracked.host.present) measureUtilization(tracked, view);
      const keep = whyIneligible(tracked, byGroup, view);
      if (keep) keepFor(tracked, keep);
      else ranks[(isEmpty(tracked, view) ? 0 : 2) + (tracked.unneededSinceMs === null ? 1 : 0)]?.push(tracked);
    }
    return ranks[0].concat(ranks[1], ranks[2], ranks[3]);
  }

  private simulate(candidates: readonly TrackedNode[], limit: number): Removal[] {
    const { view, simulation } = this.parts;
    const removals: Removal[] = [];
    let counted = 0;
    for (const tracked of candidates) {
      const { group } = tracked;
      if (!group || counted >= limit) {
        keepFor(tracked, NOT_REACHED);
        continue;
      }
      const result = simulation.remove(tracked, group);
      if ("reason" in result) {
        keepFor(tracked, (tracked.cachedFailure = result));
        continue;
      }
      tracked.keep = null;
      tracked.unneededSinceMs ??= view.clock.nowMs;
      removals.push(result);
      if (!group.options.zeroOrMaxNodeScaling) counted++;
    }
    return removals;
  }

  /** The set grows by twice the parallelism in each update, up to what could be deleted in one unneeded time. */
  private nextLimit(): number {
    const { clock, flags } = this.parts.view;
    this.shortestGapMs = Math.min(this.shortestGapMs, clock.nowMs - this.lastUpdateMs);
    this.lastUpdateMs = clock.nowMs;
    const parallelism = flags["max-scale-down-parallelism"];
    const updates = this.shortestGapMs > 0 ? Math.floor(flags["scale-down-unneeded-time"] / this.shortestGapMs) : 1;
    return Math.min(this.unneeded.length + 2 * parallelism, parallelism * updates + parallelism);
  }
}

function keepFor(tracked: TrackedNode, keep: Keep | null): void {
  tracked.keep = keep;
  tracked.unneededSinceMs = null;
  tracked.pausedByCooldown = false;
}
