// Upstream: karpenter/pkg/controllers/disruption/{emptiness,staticdrift,drift,multinodeconsolidation,singlenodeconsolidation}.go

import { groupedBy } from "../../../../engine/collections.js";
import type { DisruptionMethod } from "../../model/decisions.js";
import { planOf } from "../cloud/fleet.js";
import type { KarpenterContext } from "../context.js";
import { roomUnderNodeLimit, staticPlan } from "../lifecycle/static-pools.js";
import type { NodeClaim } from "../state/state-node.js";
import { Bounds } from "./bounds.js";
import type { Budgets } from "./budgets.js";
import type { Candidates, Survey } from "./candidates.js";
import { judge } from "./consolidation.js";
import type { Command } from "./simulation.js";
import type { Verdicts } from "./verdicts.js";

/** The most nodes after the first that one command merges. */
const MAX_MERGED = 100;

/** The five ways to find a command. Each returns the commands to start, or to validate. */
export class Methods {
  /** In the order in which they are tried. */
  readonly all: readonly ((survey: Survey) => Command[])[] = [
    (survey) => this.emptiness(survey),
    (survey) => this.staticDrift(survey),
    (survey) => this.drift(survey),
    (survey) => this.consolidate("multi-node", survey, (sorted) => this.multiNode(sorted, survey)),
    (survey) => this.consolidate("single-node", survey, (sorted) => this.singleNode(sorted, survey)),
  ];
  private readonly fruitlessAt = new Map<DisruptionMethod, number>();
  private readonly sorted = new WeakMap<Survey, NodeClaim[]>();
  private readonly bounds: Bounds;

  constructor(
    private readonly context: KarpenterContext,
    private readonly candidates: Candidates,
    private readonly budgets: Budgets,
    private readonly verdicts: Verdicts,
  ) {
    this.bounds = new Bounds(context, candidates);
  }

  private emptiness({ empty }: Survey): Command[] {
    if (empty.length === 0) return [];
    // Looking at the state restarts its five minutes.
    this.context.state.consolidationState();
    const nodes = this.budgets.within(this.candidates.cheapestFirst(empty), "Empty");
    return nodes.length > 0 ? [{ method: "emptiness", reason: "Empty", nodes, replacements: [], receivers: [] }] : [];
  }

  private staticDrift({ drifted }: Survey): Command[] {
    const { context } = this;
    if (!context.settings.staticCapacity) return [];
    return [...groupedBy(drifted, ({ pool }) => pool)].flatMap(([pool, claims]) => {
      if (pool.spec.replicas === null || pool.standing > pool.spec.replicas) return [];
      const nodes = this.budgets.within(claims, "Drifted").slice(0, Math.max(0, roomUnderNodeLimit(pool)));
      return nodes.map((node) => ({
        method: "static-drift",
        reason: "Drifted",
        nodes: [node],
        replacements: [staticPlan(context, pool)],
        receivers: [],
      }));
    });
  }

  private drift({ drifted, gates, simulator }: Survey): Command[] {
    if (drifted.length === 0) return [];
    const allowed = this.budgets.allowances("Drifted");
    const hasPods = (claim: NodeClaim): number => Math.sign(this.candidates.movablePods(claim).length);
    const queue = drifted.filter(({ pool }) => pool.spec.replicas === null && allowed.get(pool)! > 0);
    for (const claim of queue.sort((a, b) => hasPods(a) - hasPods(b) || a.driftedAtMs! - b.driftedAtMs!)) {
      const results = simulator.without([claim], { explains: true });
      if (!("reason" in results)) {
        return [
          {
            method: "drift",
            reason: "Drifted",
            nodes: [claim],
            replacements: results.claims.map(planOf),
            receivers: [...results.placements.keys()],
          },
        ];
      }
      gates.set(claim, results);
    }
    return [];
  }

  /** A method that found nothing, with no node held back by a budget, rests until the cluster changes. */
  private consolidate(
    method: DisruptionMethod,
    survey: Survey,
    find: (sorted: NodeClaim[]) => { command?: Command | undefined; isHeldBack: boolean },
  ): Command[] {
    if (survey.consolidatable.length === 0) return [];
    const state = this.context.state.consolidationState();
    if (this.fruitlessAt.get(method) === state) return [];
    const sorted = this.sorted.get(survey) ?? this.candidates.cheapestFirst(survey.consolidatable);
    this.sorted.set(survey, sorted);
    const { command, isHeldBack } = find(sorted);
    if (!command && !isHeldBack) this.fruitlessAt.set(method, state);
    return command ? [command] : [];
  }

  /** A binary search for the longest run of the cheapest nodes that can go together. */
  private multiNode(
    sorted: readonly NodeClaim[],
    { simulator }: Survey,
  ): { command: Command | undefined; isHeldBack: boolean } {
    const left = this.budgets.allowances("Underutilized");
    const nodes: NodeClaim[] = [];
    let isHeldBack = false;
    for (const claim of sorted) {
      const allowed = left.get(claim.pool)!;
      isHeldBack ||= allowed === 0;
      if (allowed === 0 || this.candidates.movablePods(claim).length === 0) continue;
      left.set(claim.pool, allowed - 1);
      nodes.push(claim);
    }
    let command: Command | undefined;
    for (let low = 1, high = Math.min(nodes.length - 1, MAX_MERGED); low <= high;) {
      const middle = Math.floor((low + high) / 2);
      const prefix = nodes.slice(0, middle + 1);
      const outcome = this.bounds.rulesOut(prefix) ? null : judge(simulator, prefix);
      if (outcome && "method" in outcome) [command, low] = [outcome, middle + 1];
      else high = middle - 1;
    }
    return { command, isHeldBack };
  }

  /** The pools take turns. */
  private singleNode(sorted: readonly NodeClaim[], { simulator }: Survey): { command?: Command; isHeldBack: boolean } {
    const allowed = this.budgets.allowances("Underutilized");
    const lines = [...groupedBy(sorted, ({ pool }) => pool)];
    const open = lines.filter(([pool]) => allowed.get(pool)! > 0).map(([, line]) => line);
    const isHeldBack = open.length < lines.length;
    for (let turn = 0; open.some(({ length }) => turn < length); turn++) {
      for (const line of open) {
        const claim = line[turn];
        if (!claim || this.candidates.movablePods(claim).length === 0) continue;
        const explains = this.verdicts.wantsReason(claim);
        if (!explains && this.bounds.rulesOut([claim])) continue;
        const outcome = judge(simulator, [claim], explains);
        if ("method" in outcome) return { command: outcome, isHeldBack };
        if (explains) this.verdicts.noteRefusal(claim, outcome);
      }
    }
    return { isHeldBack };
  }
}
