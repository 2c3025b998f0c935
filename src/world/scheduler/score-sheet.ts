import type { Host } from "../../state/placement/host.js";
import type { Placement } from "../../state/placement/placement.js";

/** The feasible nodes for one pod and their running totals. One sheet serves every pod, so scoring allocates nothing. */
export class ScoreSheet {
  /** How many nodes are on it. The lists may be longer, and hold older entries beyond that. */
  size = 0;
  /** The range of the last `measure`. */
  min = 0;
  max = 0;
  hostIds = new Int32Array(0);
  totals = new Int32Array(0);
  raw = new Float64Array(0);

  constructor(private readonly placement: Placement) {}

  /** Empties it, with room for that many nodes. */
  clear(most: number): void {
    this.size = 0;
    if (most <= this.hostIds.length) return;
    this.hostIds = new Int32Array(2 * most);
    this.totals = new Int32Array(2 * most);
    this.raw = new Float64Array(2 * most);
  }

  /** Returns the new size. */
  push(hostId: number): number {
    this.hostIds[this.size] = hostId;

    return ++this.size;
  }

  hostAt(index: number): Host {
    return this.placement.hostsById[this.hostIds[index]!]!;
  }

  hostIdAt(index: number): number {
    return this.hostIds[index]!;
  }

  kindIdAt(index: number): number {
    return this.placement.kindIds[this.hostIds[index]!]!;
  }

  /** The first score of each node. */
  set(index: number, score: number): void {
    this.totals[index] = score;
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
    const { size, totals } = this;
    let highest = totals[0]!;
    for (let index = 1; index < size; index++) if (totals[index]! > highest) highest = totals[index]!;
    const best: Host[] = [];
    for (let index = 0; index < size; index++) if (totals[index] === highest) best.push(this.hostAt(index));
    return best;
  }
}
