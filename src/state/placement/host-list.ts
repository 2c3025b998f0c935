import type { Host } from "./host.js";
import type { PodShape } from "./pod-shape.js";
import type { ResourceColumns } from "./resource-columns.js";

/** Hosts in a fixed order, with their ids beside them so that a search can skip full ones without visiting them. */
export class HostList {
  readonly hosts: Host[] = [];
  private readonly ids: number[] = [];

  constructor(private readonly columns: ResourceColumns) {}

  push(host: Host): void {
    this.hosts.push(host);
    this.ids.push(host.id);
  }

  remove(host: Host): void {
    const index = this.ids.lastIndexOf(host.id);
    this.hosts.splice(index, 1);
    this.ids.splice(index, 1);
  }

  /**
   * Goes once round the hosts from `first` on, beginning at `start`, and offers each that has the cpu and memory for the
   * pod to `isLast`. Returns the index at which that said true, or -1.
   */
  circle(shape: PodShape, first: number, start: number, isLast: (host: Host) => boolean): number {
    const found = this.search(shape, start, this.hosts.length, isLast);
    return found >= 0 ? found : this.search(shape, first, start, isLast);
  }

  private search(shape: PodShape, start: number, end: number, isLast: (host: Host) => boolean): number {
    for (let index = start; ; index++) {
      index = this.columns.nextWithRoom(this.ids, index, end, shape);
      if (index === end) return -1;
      if (isLast(this.hosts[index]!)) return index;
    }
  }
}
