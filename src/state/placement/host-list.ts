import type { Host } from "./host.js";
import type { PodShape } from "./pod-shape.js";
import type { ResourceColumns } from "./resource-columns.js";

type HostVisitor = (host: Host, hostId: number) => boolean;

const MOST_SIZES = 12;

/** While no room is freed and no host changes places, hosts that were too full for a size of pod stay so. */
interface Jumps {
  readonly cpu: number;
  readonly memory: number;
  releases: number;
  revision: number;
  /** For each index at which a search has started: the `stamp` then, and the index to which it got. */
  cells: Int32Array;
  stamp: number;
}

/** Hosts in a fixed order, with their ids beside them so that a search can skip full ones without visiting them. */
export class HostList {
  readonly hosts: Host[] = [];
  readonly ids: number[] = [];
  /** The latest first. */
  private readonly jumpsBySize: Jumps[] = [];
  /** Rises whenever hosts change places. */
  private revision = 0;

  constructor(private readonly columns: ResourceColumns) {}

  push(host: Host): void {
    this.hosts.push(host);
    this.ids.push(host.id);
  }

  remove(host: Host): void {
    const index = this.ids.lastIndexOf(host.id);
    this.hosts.splice(index, 1);
    this.ids.splice(index, 1);
    this.revision++;
  }

  /** Becomes those lists, with one host from each in turn. */
  interleave(lists: readonly HostList[]): void {
    const { hosts, ids } = this;
    const count = lists.reduce((sum, list) => sum + list.ids.length, 0);
    for (let turn = 0, index = 0; index < count; turn++) {
      for (const list of lists) {
        if (turn >= list.ids.length) continue;
        // Most keep their place, and to write an object into a long-lived list is slow.
        if (hosts[index] !== list.hosts[turn]) hosts[index] = list.hosts[turn]!;
        ids[index++] = list.ids[turn]!;
      }
    }
    hosts.length = ids.length = count;
    this.revision++;
  }

  /**
   * Goes once round the hosts from `first` on, beginning at `start`, and offers each that has the cpu and memory for the
   * pod to `isLast`. Returns the index at which that said true, or -1.
   */
  circle(shape: PodShape, first: number, start: number, isLast: HostVisitor): number {
    const jumps = this.jumpsFor(shape);
    const found = this.search(shape, jumps, start, this.hosts.length, isLast);
    return found >= 0 ? found : this.search(shape, jumps, first, start, isLast);
  }

  private nextWithRoom(shape: PodShape, { cells, stamp }: Jumps, from: number, end: number): number {
    const known = cells[2 * from] === stamp ? cells[2 * from + 1]! : from;
    if (known >= end) return end;
    cells[2 * from] = stamp;
    return (cells[2 * from + 1] = this.columns.nextWithRoom(this.ids, known, end, shape));
  }

  private jumpsFor({ cpu, memory }: PodShape): Jumps {
    const { jumpsBySize, revision } = this;
    const { releases } = this.columns;
    let jumps: Jumps | undefined;
    for (let index = 0; !jumps && index < jumpsBySize.length; index++) {
      const each = jumpsBySize[index]!;
      if (each.cpu === cpu && each.memory === memory) jumps = each;
    }
    if (!jumps) {
      const { cells = new Int32Array(0), stamp = 0 } = (jumpsBySize.length === MOST_SIZES && jumpsBySize.pop()) || {};
      jumpsBySize.unshift((jumps = { cpu, memory, releases: -1, revision, cells, stamp }));
    }
    if (jumps.cells.length < 2 * this.ids.length) jumps.cells = new Int32Array(4 * this.ids.length);
    if (jumps.releases !== releases || jumps.revision !== revision) jumps.stamp++;
    jumps.releases = releases;
    jumps.revision = revision;
    return jumps;
  }

  private search(shape: PodShape, jumps: Jumps, start: number, end: number, isLast: HostVisitor): number {
    for (let from = start; from < end;) {
      const index = this.nextWithRoom(shape, jumps, from, end);
      if (index < end && isLast(this.hosts[index]!, this.ids[index]!)) return index;
      from = index + 1;
    }
    return -1;
  }
}
