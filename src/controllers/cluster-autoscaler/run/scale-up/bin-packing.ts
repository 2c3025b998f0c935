// Upstream: cluster-autoscaler/estimator/binpacking_estimator.go
import { amountOf } from "../../../../model/resources.js";
import type { Host } from "../../../../state/placement/host.js";
import type { Placement } from "../../../../state/placement/placement.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { Refusal } from "../../../../state/placement/refusal.js";
import { addTemplateHost, type NodeTemplate } from "../snapshot/node-templates.js";
import { ANY_HOST, type PodSearch } from "../../../../state/placement/pod-search.js";
import type { PodEquivalenceGroup } from "./waiting-pods.js";

export interface Estimate {
  nodes: number;
  pods: PodEquivalenceGroup[];
  /** More nodes would have helped more pods. */
  limited: boolean;
}

function largestFirst(sets: readonly PodEquivalenceGroup[], { machine }: NodeTemplate): PodEquivalenceGroup[] {
  const share = (amount: number, resource: string): number => {
    const allocatable = amountOf(machine.allocatable, resource);
    return allocatable > 0 ? amount / allocatable : 0;
  };
  const size = ({ oldest: { shape } }: PodEquivalenceGroup): number =>
    share(shape.cpu, "cpu") + share(shape.memory, "memory");
  return sets.toSorted((a, b) => size(b) - size(a));
}

/** One estimate's new nodes and the pods put on them. Lives inside a trial. */
class Packing {
  readonly pods: PodEquivalenceGroup[] = [];
  readonly usedHosts = new Set<Host>();
  limited = false;
  private readonly firstIndex: number;
  private newest: Host | null = null;

  constructor(
    private readonly placement: Placement,
    private readonly search: PodSearch,
    private readonly template: NodeTemplate,
    private readonly nodeLimit: number,
  ) {
    this.firstIndex = placement.hosts.length;
  }

  add({ oldest, count }: PodEquivalenceGroup): void {
    let sharing = true;
    let placed = 0;
    for (; placed < count; placed++) {
      const shared: Host | null = sharing ? this.search.scan(oldest.shape, ANY_HOST, this.firstIndex) : null;
      sharing = shared !== null;
      const host = shared ?? this.newestOrNew(oldest.shape);
      if (!host) break;
      this.placement.place(oldest, host);
      this.usedHosts.add(host);
    }
    if (placed > 0) this.pods.push({ oldest, count: placed });
  }

  private newestOrNew(shape: PodShape): Host | null {
    const { placement, newest } = this;
    if (this.limited) return null;
    if (newest) {
      if (placement.fitsNow(shape, newest)) return newest;
      const elsewhere = this.isCrowded(shape, newest) ? this.search.scan(shape, (host) => host !== newest) : null;
      if (elsewhere) return elsewhere;
      // If an empty node refuses the pod, so will the next.
      if (!this.usedHosts.has(newest)) return null;
    }
    this.limited = placement.hosts.length - this.firstIndex >= this.nodeLimit;
    if (this.limited) return null;
    this.newest = addTemplateHost(placement, this.template);
    return placement.fitsNow(shape, this.newest) ? this.newest : null;
  }

  /** Under a spread over hostnames, a node that was too full a moment ago may now be the emptiest. */
  private isCrowded(shape: PodShape, host: Host): boolean {
    const { hardSpread, softSpread } = shape.rules;
    const spreadsOverHosts = [...hardSpread, ...softSpread].some(({ tally }) => tally.topology.perHost);
    return spreadsOverHosts && this.placement.refusal(shape, host) === Refusal.Spread;
  }
}

/** How many new nodes the pods need, and which of the pods those nodes take. */
export function estimateNodes(
  sets: readonly PodEquivalenceGroup[],
  template: NodeTemplate,
  nodeLimit: number,
  { placement, search }: { placement: Placement; search: PodSearch },
): Estimate {
  return placement.trial(() => {
    const packing = new Packing(placement, search, template, nodeLimit);
    for (const set of largestFirst(sets, template)) packing.add(set);
    return { nodes: packing.usedHosts.size, pods: packing.pods, limited: packing.limited };
  });
}
