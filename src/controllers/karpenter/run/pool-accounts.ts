import { groupedBy } from "../../../engine/collections.js";
import type { SignalSource } from "../../../engine/signal-recorder.js";
import type { Figures, FiguresByScope } from "../../../model/run.js";
import type { World } from "../../../world/world.js";
import type { TerminationCause } from "../model/decisions.js";
import type { ClusterState } from "./state/cluster-state.js";
import type { NodeClaim, NodePool } from "./state/state-node.js";

const COUNTED_CAUSES: Partial<Record<TerminationCause, keyof PoolCounts>> = {
  Empty: "consolidated",
  Underutilized: "consolidated",
  Drifted: "drifted",
  Expired: "expired",
  SpotInterrupted: "interrupted",
};

type PoolCounts = Omit<Figures<"nodePools">, keyof Figures<"nodeGroups">>;

function mixOf({ claims }: NodePool): string {
  const groups = groupedBy(claims, ({ instanceType, capacityType }) => `${instanceType}/${capacityType}`);
  return [...groups.keys()]
    .sort()
    .map((key) => `${key}:${groups.get(key)!.length}`)
    .join(",");
}

/** The signals and summary figures of the pools. */
export class PoolAccounts {
  private readonly counts = new Map<NodePool, PoolCounts>();

  constructor(
    private readonly world: World,
    state: ClusterState,
  ) {
    const sources = new Map<NodePool, SignalSource>();
    for (const pool of state.pools.values()) {
      const readers = {
        claims: () => pool.claims.size,
        disrupting: () => pool.claims.size - pool.activeClaims().length,
        cpu: () => pool.usage("cpu") / 1000,
        memory: () => pool.usage("memory"),
        mix: () => mixOf(pool),
      };
      sources.set(pool, world.signals.offer(pool.subject, readers));
      this.counts.set(pool, { evictions: 0, consolidated: 0, drifted: 0, expired: 0, interrupted: 0 });
    }
    state.onClaimChange(({ pool }) => sources.get(pool)?.touch());
  }

  count(pool: NodePool, figure: keyof PoolCounts, added = 1): void {
    const { clock, scenario } = this.world;
    const counts = this.counts.get(pool)!;
    if (clock.nowMs >= scenario.measureFromMs) counts[figure] = (counts[figure] ?? 0) + added;
  }

  countDeletion({ pool }: NodeClaim, cause: TerminationCause): void {
    const figure = COUNTED_CAUSES[cause];
    if (figure) this.count(pool, figure);
  }

  figures(): FiguresByScope["nodePools"] {
    const { nodeAccounts } = this.world;
    return Object.fromEntries(
      [...this.counts].map(([pool, counts]) => [pool.name, { ...nodeAccounts.poolFigures(pool.machines), ...counts }]),
    );
  }
}
