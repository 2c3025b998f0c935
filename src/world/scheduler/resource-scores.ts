import type { SchedulerSpec } from "../../model/scenario.js";
import type { Cluster } from "../../state/cluster.js";
import type { Placement } from "../../state/placement/placement.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { CPU, MEMORY, SCORED_CPU, SCORED_MEMORY } from "../../state/placement/resource-columns.js";
import { BySize } from "./by-size.js";
import type { ScoreSheet } from "./score-sheet.js";

// Upstream: kubernetes/pkg/scheduler/framework/plugins/noderesources/

function allocationScore(used: number, allocatable: number, packs: boolean): number {
  const share = packs ? Math.min(used, allocatable) : Math.max(0, allocatable - used);
  return Math.floor((share * 100) / allocatable);
}

/** Least (or most) allocated, and balanced allocation. Few hosts change between two pods, so scores are kept by size of pod. */
export class ResourceScores {
  /** By host id, one more than the score; 0 where it is not known. */
  private readonly known = new BySize(() => ({ byHost: new Uint8Array(0) }));
  private readonly placement: Placement;
  private readonly packs: boolean;

  constructor(cluster: Cluster, strategy: SchedulerSpec["scoringStrategy"]) {
    this.placement = cluster.placement;
    this.packs = strategy === "MostAllocated";
    cluster.onNodeChange(({ host }) => this.forget(host.id));
    cluster.onPodChange(({ node }) => node && this.forget(node.host.id), ["bound", "gone"]);
  }

  /** Gives each node on the sheet its first score. */
  score({ size, hostIds, totals }: ScoreSheet, shape: PodShape): void {
    const known = this.known.of(shape);
    const hosts = this.placement.hostsById.length;
    if (known.byHost.length < hosts) known.byHost = new Uint8Array(2 * hosts);
    const { byHost } = known;
    for (let index = 0; index < size; index++) {
      const id = hostIds[index]!;
      totals[index] = (byHost[id] ||= this.scoreOf(id, shape) + 1) - 1;
    }
  }

  private forget(hostId: number): void {
    for (const { byHost } of this.known.entries) if (hostId < byHost.length) byHost[hostId] = 0;
  }

  /** A resource that the node lacks is left out of both scores. */
  private scoreOf(id: number, shape: PodShape): number {
    const { packs } = this;
    const { columns } = this.placement;
    const cpu = columns.offered(id, CPU);
    const memory = columns.offered(id, MEMORY);
    const byCpu = cpu > 0 ? allocationScore(columns.taken(id, SCORED_CPU) + shape.incomingCpu, cpu, packs) : 0;
    const byMemory =
      memory > 0 ? allocationScore(columns.taken(id, SCORED_MEMORY) + shape.incomingMemory, memory, packs) : 0;
    const hasBoth = cpu > 0 && memory > 0;
    const score = hasBoth ? (byCpu + byMemory) >> 1 : byCpu + byMemory;
    if (shape.cpu === 0 && shape.memory === 0) return score;
    const cpuShare = Math.min(1, (columns.taken(id, CPU) + shape.cpu) / cpu);
    const memoryShare = Math.min(1, (columns.taken(id, MEMORY) + shape.memory) / memory);
    return score + (hasBoth ? Math.floor((1 - Math.abs(cpuShare - memoryShare) / 2) * 100) : 100);
  }
}
