import type { RandomStream } from "../../engine/random.js";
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

  /** By host id. */
  readonly kindIds: readonly number[];

  constructor(private readonly placement: Placement) {
    this.kindIds = placement.kindIds;
  }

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

  kindIdAt(index: number): number {
    return this.kindIds[this.hostIds[index]!]!;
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
      if (!Number.isNaN(raw)) this.totals[index]! += score(raw);
    }
  }

  /** One of the nodes with the highest total. `random` is drawn from only for a tie. */
  best(random: RandomStream): Host {
    const { size, totals } = this;
    let highest = totals[0]!;
    let ties = 1;
    for (let index = 1; index < size; index++) {
      const total = totals[index]!;
      if (total === highest) ties++;
      else if (total > highest) {
        highest = total;
        ties = 1;
      }
    }
    let skip = ties === 1 ? 0 : Math.floor(random() * ties);
    let index = 0;
    while (totals[index] !== highest || skip-- > 0) index++;
    return this.hostAt(index);
  }
}
