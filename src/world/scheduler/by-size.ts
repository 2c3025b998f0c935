import type { PodShape } from "../../state/placement/pod-shape.js";

/** Each size that is remembered costs a little at each binding. */
const MOST_SIZES = 32;

/** Something kept for each size of pod. Sizes that come after the first few take turns in one place. */
export class BySize<Entry> {
  readonly entries: Entry[] = [];
  private readonly places = new Map<string, number>();
  /** By the id of a shape, the number of its size. */
  private readonly sizes: (number | undefined)[] = [];
  private sizeInLastPlace = -1;

  constructor(private readonly make: (shape: PodShape) => Entry) {}

  of(shape: PodShape): Entry {
    const size = (this.sizes[shape.id] ??= this.numberOf(shape));
    if (size < MOST_SIZES) return (this.entries[size] ??= this.make(shape));
    const known = size === this.sizeInLastPlace ? this.entries[MOST_SIZES] : undefined;
    this.sizeInLastPlace = size;
    return known ?? (this.entries[MOST_SIZES] = this.make(shape));
  }

  private numberOf({ cpu, memory, incomingCpu, incomingMemory }: PodShape): number {
    const key = [cpu, memory, incomingCpu, incomingMemory].join();
    const size = this.places.get(key) ?? this.places.size;
    this.places.set(key, size);
    return size;
  }
}
