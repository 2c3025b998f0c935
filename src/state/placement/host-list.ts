import type { Host } from "./host.js";
import type { PodShape } from "./pod-shape.js";
import type { ResourceColumns } from "./resource-columns.js";

type HostVisitor = (host: Host, hostId: number) => boolean;

/** Hosts in a fixed order, with their ids beside them so that a search can skip full ones without visiting them. */
export class HostList {
  readonly hosts: Host[] = [];
  readonly ids: number[] = [];
  /**
   * While no room is freed, hosts that were too full for a size of pod stay so. For each index at which a search has
   * started: the `stamp` then, and the index to which it got.
   */
  private jumps = new Int32Array(0);
  private stamp = 0;

  private readonly stamped = { releases: -1, cpu: 0, memory: 0 };

  constructor(private readonly columns: ResourceColumns) {}

  push(host: Host): void {
    this.hosts.push(host);
    this.ids.push(host.id);
  }

  remove(host: Host): void {
    const index = this.ids.lastIndexOf(host.id);
    this.hosts.splice(index, 1);
    this.ids.splice(index, 1);
    this.stamp++;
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
    this.stamp++;
  }

  /**
   * Goes once round the hosts from `first` on, beginning at `start`, and offers each that has the cpu and memory for the
   * pod to `isLast`. Returns the index at which that said true, or -1.
   */
  circle(shape: PodShape, first: number, start: number, isLast: HostVisitor): number {
    this.prepareJumps(shape);
    const found = this.search(shape, start, this.hosts.length, isLast);
    return found >= 0 ? found : this.search(shape, first, start, isLast);
  }

  private nextWithRoom(shape: PodShape, from: number, end: number): number {
    const { jumps, stamp } = this;
    const known = jumps[2 * from] === stamp ? jumps[2 * from + 1]! : from;
    if (known >= end) return end;
    jumps[2 * from] = stamp;
    return (jumps[2 * from + 1] = this.columns.nextWithRoom(this.ids, known, end, shape));
  }

  private prepareJumps({ cpu, memory }: PodShape): void {
    const { stamped, columns } = this;
    if (this.jumps.length < 2 * this.ids.length) this.jumps = new Int32Array(4 * this.ids.length);
    if (stamped.releases === columns.releases && stamped.cpu === cpu && stamped.memory === memory) return;
    stamped.releases = columns.releases;
    stamped.cpu = cpu;
    stamped.memory = memory;
    this.stamp++;
  }

  private search(shape: PodShape, start: number, end: number, isLast: HostVisitor): number {
    for (let from = start; from < end;) {
      const index = this.nextWithRoom(shape, from, end);
      if (index < end && isLast(this.hosts[index]!, this.ids[index]!)) return index;
      from = index + 1;
    }
    return -1;
  }
}
