import type { Keep } from "../../../model/cluster/decisions.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import { Candidates } from "./candidates.js";
import type { Cooldowns } from "./cooldowns.js";
import type { RecentEvictions } from "./recent-evictions.js";
import type { Removal, RemovalSimulation } from "./removal-simulation.js";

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
  private readonly candidates: Candidates;
  private lastUpdateMs = -Infinity;
  private shortestGapMs: number;

  constructor(private readonly parts: PlannerParts) {
    this.candidates = new Candidates(parts.view, parts.cooldowns);
    this.shortestGapMs = parts.view.flags["scale-down-unneeded-time"];
  }

  /** The nodes whose verdict or utilization the last update may have changed. */
  get reviewed(): readonly TrackedNode[] {
    return this.candidates.reviewed;
  }

  /** Call inside the snapshot. */
  update(): void {
    const { view, simulation, recentEvictions } = this.parts;
    const { placement } = view.cluster;
    const limit = this.nextLimit();
    placement.beginTrial();
    simulation.begin(recentEvictions.awaitingReplacement());
    const candidates = this.candidates.find();
    this.unneeded = placement.trial(() => this.simulate(candidates, limit));
    // What the simulations touched is as it was when it was measured.
    placement.takeTouchedHosts();
    placement.rollBack();
  }

  /** Stops every timer. */
  clear(): void {
    for (const { tracked } of this.unneeded) tracked.keepFor(null);
    this.unneeded = [];
  }

  private simulate(candidates: readonly TrackedNode[], limit: number): Removal[] {
    const { view, simulation } = this.parts;
    const removals: Removal[] = [];
    let counted = 0;
    if (candidates.length > 0) simulation.consider(candidates);
    for (const tracked of candidates) {
      const { group } = tracked;
      if (!group || counted >= limit) {
        tracked.keepFor(NOT_REACHED);
        continue;
      }
      const result = simulation.remove(tracked, group);
      if ("reason" in result) {
        tracked.cachedFailure = result;
        tracked.keepFor(result);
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
