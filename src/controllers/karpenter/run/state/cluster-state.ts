// Upstream: karpenter/pkg/controllers/state/cluster.go

import { MINUTE_MS } from "../../../../model/duration.js";
import type { Node, NodeChange } from "../../../../state/node.js";
import type { World } from "../../../../world/world.js";
import { poolSubject } from "../../model/index.js";
import type { KarpenterSettings, NodePoolSpec } from "../../model/spec.js";
import { ResourceIndex } from "./amounts.js";
import { NodeClaim, NodePool, StateNode } from "./state-node.js";

const MIN_NOMINATION_MS = 10_000;
const CONSOLIDATION_STATE_TTL_MS = 5 * MINUTE_MS;

/** Karpenter's view of the cluster: its pools, their claims, and every other node. */
export class ClusterState {
  /** By subject. */
  readonly pools: ReadonlyMap<string, NodePool>;
  /** By name. */
  readonly nodes = new Map<string, StateNode>();
  readonly deleting = new Set<NodeClaim>();
  readonly resources: ResourceIndex;
  readonly settings: KarpenterSettings;
  /** Rises with every change that a pass could see; `layout` only when nodes come, go, initialize or start deleting. */
  revision = 0;
  layout = 0;
  /** A claim that failed to launch holds every pass up until then. */
  unsyncedUntilMs = 0;
  private claimsMade = 0;
  private changes = 0;
  private changedAtMs = 0;
  private readonly claimListeners: ((claim: NodeClaim) => void)[] = [];

  constructor(private readonly world: World) {
    const { scenario, cluster, cloud } = world;
    this.settings = scenario.karpenter;
    this.resources = new ResourceIndex(cluster.placement.columns);
    const pools = scenario.nodePools.map((spec) => new NodePool(spec, cloud.poolOf({ pool: poolSubject(spec.name) })));
    this.pools = new Map(pools.map((pool) => [pool.subject, pool]));
    for (const node of cluster.nodes) this.nodeChanged(node, "added");
    cluster.onNodeChange((node, change) => this.nodeChanged(node, change));
    cluster.onPodChange(({ node }, change) => {
      if (change === "bound" || change === "gone") this.markUnconsolidated();
      if (node && (change === "bound" || change === "terminating" || change === "gone")) this.touch(node);
    });
  }

  get synced(): boolean {
    return this.world.clock.nowMs >= this.unsyncedUntilMs;
  }

  claims(): NodeClaim[] {
    const all: NodeClaim[] = [];
    for (const { claims } of this.pools.values()) for (const claim of claims) all.push(claim);
    return all;
  }

  claimOf({ name }: Node): NodeClaim | undefined {
    const found = this.nodes.get(name);
    return found instanceof NodeClaim ? found : undefined;
  }

  /** Hears when a claim appears, initializes, starts or stops deleting, or goes. */
  onClaimChange(listener: (claim: NodeClaim) => void): void {
    this.claimListeners.push(listener);
  }

  add(claim: NodeClaim): void {
    claim.serial = this.claimsMade++;
    this.nodes.set(claim.name, claim);
    claim.pool.claims.add(claim);
    this.markUnconsolidated();
    this.update(claim, {});
  }

  update(claim: NodeClaim, change: Partial<Pick<NodeClaim, "initializedAtMs" | "marked" | "deletion" | "gone">>): void {
    Object.assign(claim, change);
    if (claim.deleting && !claim.gone) this.deleting.add(claim);
    else this.deleting.delete(claim);
    claim.revision++;
    this.revision++;
    this.layout++;
    for (const listener of this.claimListeners) listener(claim);
  }

  remove(claim: NodeClaim): void {
    this.nodes.delete(claim.name);
    claim.pool.claims.delete(claim);
    this.markUnconsolidated();
    this.update(claim, { gone: true });
  }

  editPool(pool: NodePool, spec: NodePoolSpec): void {
    pool.spec = spec;
    this.revision++;
    this.markUnconsolidated();
  }

  nominate(nodes: Iterable<StateNode>): void {
    const untilMs = this.world.clock.nowMs + Math.max(2 * this.settings.batchMaxMs, MIN_NOMINATION_MS);
    for (const node of nodes) node.nominatedUntilMs = untilMs;
  }

  markUnconsolidated(): void {
    this.changes++;
    this.changedAtMs = this.world.clock.nowMs;
  }

  /** While this stays the same, a consolidation that found nothing does not look again. */
  consolidationState(): number {
    if (this.world.clock.nowMs - this.changedAtMs >= CONSOLIDATION_STATE_TTL_MS) this.markUnconsolidated();
    return this.changes;
  }

  private touch({ name }: Node): void {
    const found = this.nodes.get(name);
    if (found) found.revision++;
    this.revision++;
  }

  private nodeChanged(node: Node, change: NodeChange): void {
    const isManaged = node.pool !== null && this.pools.has(node.pool);
    if (!isManaged && change !== "changed") {
      if (change === "added") this.nodes.set(node.name, new StateNode(node.name, node));
      else this.nodes.delete(node.name);
      this.layout++;
      this.markUnconsolidated();
    }
    const claim = this.claimOf(node);
    if (claim) claim.node = node;
    this.touch(node);
  }
}
