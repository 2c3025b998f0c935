import type { Host } from "../../state/placement/host.js";

/** The feasible nodes for one pod and their running totals. One sheet serves every pod, so scoring allocates nothing. */
export class ScoreSheet {
  /** How many nodes are on it. The lists may be longer, and hold older entries beyond that. */
  size = 0;
  /** The range of the last `measure`. */
  min = 0;
  max = 0;
  private readonly hosts: Host[] = [];
  private readonly hostIds: number[] = [];
  private readonly totals: number[] = [];
  private readonly raw: number[] = [];

  constructor(private readonly kindIds: readonly number[]) {}

  /** Returns the new size. */
  push(host: Host, hostId: number): number {
    const index = this.size++;
    this.hosts[index] = host;
    this.hostIds[index] = hostId;
    this.totals[index] = this.raw[index] = 0;
    return this.size;
  }

  hostAt(index: number): Host {
    return this.hosts[index]!;
  }

  hostIdAt(index: number): number {
    return this.hostIds[index]!;
  }

  kindIdAt(index: number): number {
    return this.kindIds[this.hostIds[index]!]!;
  }

  add(index: number, score: number): void {
    this.totals[index]! += score;
  }

  /** Takes a raw figure for each index, to be normalised against their range. NaN leaves a node out. */
  measure(figure: (index: number) => number): void {
    let min = Infinity;
    let max = -Infinity;
    for (let index = 0; index < this.size; index++) {
      const raw = figure(index);
      this.raw[index] = raw;
      if (raw < min) min = raw;
      if (raw > max) max = raw;
    }
    this.min = min;
    this.max = max;
  }

  addEach(score: (raw: number) => number): void {
    for (let index = 0; index < this.size; index++) {
      const raw = this.raw[index]!;
      if (!Number.isNaN(raw)) this.add(index, score(raw));
    }
  }

  /** The nodes with the highest total. */
  best(): Host[] {
    let highest = -Infinity;
    for (let index = 0; index < this.size; index++) highest = Math.max(highest, this.totals[index]!);
    const best: Host[] = [];
    for (let index = 0; index < this.size; index++) if (this.totals[index] === highest) best.push(this.hostAt(index));
    return best;
  }
}
