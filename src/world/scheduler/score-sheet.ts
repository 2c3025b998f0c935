import type { RandomStream } from "../../engine/random.js";
import type { Counts } from "../../state/placement/counts.js";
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
  private bestByKind = new Int32Array(0);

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

  /**
   * For a pod whose remaining scores go only by the kind of host and its siblings there: drops each host without a
   * sibling that is behind an earlier such host of its kind. It could not win, and sets no bound of any range.
   */
  dropOutranked(siblingsByHost: Counts | undefined): void {
    const { size, hostIds, totals, kindIds } = this;
    const kinds = this.placement.kinds.count;
    if (this.bestByKind.length < kinds) this.bestByKind = new Int32Array(2 * kinds);
    const bestByKind = this.bestByKind.fill(0);
    let kept = 0;
    for (let index = 0; index < size; index++) {
      const id = hostIds[index]!;
      const total = totals[index]!;
      if (!siblingsByHost || siblingsByHost.get(id) === 0) {
        const kindId = kindIds[id]!;
        if (total < bestByKind[kindId]!) continue;
        bestByKind[kindId] = total;
      }
      hostIds[kept] = id;
      totals[kept++] = total;
    }
    this.size = kept;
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
