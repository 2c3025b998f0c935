import type { UnremovableVerdict } from "../../model/decisions.js";
import type { Context } from "../context.js";
import type { TrackedNode } from "../tracked.js";
import { Candidates } from "./candidates.js";
import type { Cooldowns } from "./cooldowns.js";
import type { RecentEvictions } from "./recent-evictions.js";
import type { Removal, RemovalSimulation } from "./removal-simulation.js";
import type { Verdicts } from "./verdicts.js";

// Upstream: cluster-autoscaler/core/scaledown/planner/planner.go

const NOT_REACHED: UnremovableVerdict = { reason: "UnneededLimitReached" };

export interface PlannerContext {
  context: Context;
  cooldowns: Cooldowns;
  simulation: RemovalSimulation;
  recentEvictions: RecentEvictions;
}

/** Keeps the set of unneeded nodes and their timers. */
export class Planner {
  unneeded: Removal[] = [];
  private readonly candidates: Candidates;
  private lastUpdateMs = -Infinity;
  private shortestGapMs: number;

  constructor(private readonly parts: PlannerContext) {
    this.candidates = new Candidates(parts.context, parts.cooldowns);
    this.shortestGapMs = parts.context.flags["scale-down-unneeded-time"];
  }

  /** The nodes whose verdict or utilization the last update may have changed. */
  get reviewed(): readonly TrackedNode[] {
    return this.candidates.reviewed;
  }

  /** Passes the unneeded nodes. Call inside the snapshot. */
  update(): Verdicts<Removal> {
    const { context, simulation, recentEvictions } = this.parts;
    const { placement } = context.cluster;
    const limit = this.nextLimit();
    placement.beginTrial();
    simulation.begin(recentEvictions.awaitingReplacement());
    const eligible = this.candidates.find();
    const verdicts: Verdicts<Removal> = { passed: [], kept: eligible.kept };
    if (eligible.passed.length > 0) {
      placement.trial(() => this.simulate(eligible.passed, limit, verdicts));
      // The simulations are undone, so the hosts that they touched need no new review.
      this.candidates.takeChangedHosts();
    }
    placement.rollBack();
    return this.updateTimers(verdicts);
  }

  /** Stops every timer. */
  clear(): Verdicts<Removal> {
    return this.updateTimers({ passed: [], kept: this.unneeded.map(({ tracked }) => ({ tracked, verdict: null })) });
  }

  private updateTimers(verdicts: Verdicts<Removal>): Verdicts<Removal> {
    for (const { tracked } of verdicts.kept) tracked.unneededSinceMs = null;
    for (const { tracked } of verdicts.passed) tracked.unneededSinceMs ??= this.parts.context.clock.nowMs;
    this.unneeded = verdicts.passed;
    return verdicts;
  }

  private simulate(candidates: readonly TrackedNode[], limit: number, verdicts: Verdicts<Removal>): void {
    const { simulation } = this.parts;
    let counted = 0;
    simulation.consider(candidates);
    for (const tracked of candidates) {
      const { group } = tracked;
      const result = group && counted < limit ? simulation.remove(tracked, group) : NOT_REACHED;
      if ("reason" in result) {
        if ("recheckAtMs" in result) tracked.cachedFailure = result;
        verdicts.kept.push({ tracked, verdict: result });
      } else {
        verdicts.passed.push(result);
        if (!result.group.options.zeroOrMaxNodeScaling) counted++;
      }
    }
  }

  /** The set grows by twice the parallelism in each update, up to what could be deleted in one unneeded time. */
  private nextLimit(): number {
    const { clock, flags } = this.parts.context;
    this.shortestGapMs = Math.min(this.shortestGapMs, clock.nowMs - this.lastUpdateMs);
    this.lastUpdateMs = clock.nowMs;
    const parallelism = flags["max-scale-down-parallelism"];
    const updates = this.shortestGapMs > 0 ? Math.floor(flags["scale-down-unneeded-time"] / this.shortestGapMs) : 1;
    return Math.min(this.unneeded.length + 2 * parallelism, parallelism * updates + parallelism);
  }
}
