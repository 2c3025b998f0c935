// Upstream: karpenter/pkg/apis/v1/nodepool.go, pkg/controllers/disruption/helpers.go

import { type CronSchedule, cronSchedule } from "../../../../model/cron.js";
import { roundedUp } from "../../../../world/eviction/disruption-budget.js";
import type { BudgetNumbers } from "../../model/decisions.js";
import type { BudgetSpec, DisruptionReason } from "../../model/spec.js";
import type { KarpenterContext } from "../context.js";
import type { NodeClaim, NodePool } from "../state/state-node.js";

/** A budget's latest start that is known, which is good until the window that it opens has closed. */
interface Opening {
  schedule: CronSchedule;
  atEpochMs: number;
}

type PoolCount = Pick<BudgetNumbers, "poolNodes" | "disrupting"> & { revision: number };

export function allowedBy({ limit, disrupting }: BudgetNumbers): number {
  return Math.max(0, (limit ?? Infinity) - disrupting);
}

/** How many of each pool's nodes may be disrupted now. */
export class Budgets {
  private readonly counts = new Map<NodePool, PoolCount>();
  private readonly openings = new WeakMap<object, Opening>();

  constructor(private readonly context: KarpenterContext) {}

  numbersOf(pool: NodePool, disruptionReason: DisruptionReason): BudgetNumbers {
    const { poolNodes, disrupting } = this.countsOf(pool);
    const numbers: BudgetNumbers = { disruptionReason, budget: null, limit: null, poolNodes, disrupting };
    pool.spec.disruption.budgets.forEach(({ nodes, reasons, window }, budget) => {
      if ((reasons && !reasons.includes(disruptionReason)) || (window && !this.isOpen(window))) return;
      const limit = roundedUp(nodes, numbers.poolNodes);
      if (limit < (numbers.limit ?? Infinity)) Object.assign(numbers, { budget, limit });
    });
    return numbers;
  }

  allowances(reason: DisruptionReason): Map<NodePool, number> {
    return new Map(
      [...this.context.state.pools.values()].map((pool) => [pool, allowedBy(this.numbersOf(pool, reason))]),
    );
  }

  /** In order, for as long as each one's pool has budget left. */
  within(claims: readonly NodeClaim[], reason: DisruptionReason): NodeClaim[] {
    const left = this.allowances(reason);
    return claims.filter(({ pool }) => left.set(pool, left.get(pool)! - 1).get(pool)! >= 0);
  }

  private countsOf(pool: NodePool): PoolCount {
    const { revision } = this.context.state;
    const known = this.counts.get(pool);
    if (known?.revision === revision) return known;
    const count = { revision, poolNodes: 0, disrupting: 0 };
    for (const { initialized, origin, deleting, node } of pool.claims) {
      if (!initialized || origin.instance.deleting) continue;
      count.poolNodes++;
      if (deleting || node?.condition !== "ready") count.disrupting++;
    }
    this.counts.set(pool, count);
    return count;
  }

  private isOpen(window: NonNullable<BudgetSpec["window"]>): boolean {
    const { clock, scenario } = this.context.world;
    const nowEpochMs = scenario.startEpochMs + clock.nowMs;
    const opening = this.openings.get(window) ?? { schedule: cronSchedule(window.schedule), atEpochMs: -Infinity };
    this.openings.set(window, opening);
    if (opening.atEpochMs + window.durationMs <= nowEpochMs)
      opening.atEpochMs = opening.schedule.nextAfter(nowEpochMs - window.durationMs);
    return opening.atEpochMs <= nowEpochMs;
  }
}
