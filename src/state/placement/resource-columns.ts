import { amountOf, type Resources } from "../../model/resources.js";

export const CPU = 0;
export const MEMORY = 1;
export const PODS = 2;
/** Cpu and memory again, with requests as the allocation scores count them. */
export const SCORED_CPU = 3;
export const SCORED_MEMORY = 4;

/** How many values `plainShortfalls` can have. */
export const PLAIN_SHORTFALLS = 8;

export interface Need {
  column: number;
  amount: number;
}

/** What one pod takes of a host. */
export interface Footprint {
  readonly cpu: number;
  readonly memory: number;
  readonly scoredCpu: number;
  readonly scoredMemory: number;
  /** Its pod slot and every request above 0. */
  readonly needs: readonly Need[];
  /** Its needs beyond a slot, cpu and memory; null for none. */
  readonly extended: readonly Need[] | null;
  /** A DaemonSet or mirror pod, which is never moved. */
  readonly staysWithNode: boolean;
  readonly daemon: boolean;
}

function grown(column: Float64Array, length: number): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(length);
  larger.set(column);
  return larger;
}

/** What each host offers and what its pods leave of that: one row of `stride` numbers for each host id. */
export class ResourceColumns {
  readonly names: readonly string[];
  /** How often room has been freed on any host. */
  releases = 0;
  private readonly stride: number;
  private allocatable = new Float64Array(0);
  /** Below 0 where a host is overcommitted. */
  private free = new Float64Array(0);
  /** What DaemonSet pods request, and what mirror pods do. */
  private daemonRequested = new Float64Array(0);
  private mirrorRequested = new Float64Array(0);

  constructor(resourceNames: Iterable<string>) {
    const fixed = ["cpu", "memory", "pods", "cpu", "memory"];
    this.names = [...fixed, ...[...new Set(resourceNames)].filter((name) => !fixed.includes(name))];
    this.stride = this.names.length;
  }

  /** -1 for a resource that no pod requests. */
  columnOf(name: string): number {
    return this.names.indexOf(name);
  }

  open(hostId: number, allocatable: Resources): void {
    const row = hostId * this.stride;
    if (row >= this.allocatable.length) {
      const length = 2 * (row + this.stride);
      this.allocatable = grown(this.allocatable, length);
      this.free = grown(this.free, length);
      this.daemonRequested = grown(this.daemonRequested, length);
      this.mirrorRequested = grown(this.mirrorRequested, length);
    }
    for (let column = 0; column < this.stride; column++) {
      this.free[row + column] = this.allocatable[row + column] = amountOf(allocatable, this.names[column]!);
    }
  }

  /** Its pods stay. Never inside a trial. */
  resize(hostId: number, allocatable: Resources): void {
    this.releases++;
    for (let column = 0, cell = hostId * this.stride; column < this.stride; column++, cell++) {
      const amount = amountOf(allocatable, this.names[column]!);
      this.free[cell]! += amount - this.allocatable[cell]!;
      this.allocatable[cell] = amount;
    }
  }

  /** Adds (1) or takes off (-1) one pod. */
  charge(hostId: number, shape: Footprint, sign: number): void {
    const row = hostId * this.stride;
    if (sign < 0) this.releases++;
    addRequests(this.free, row, shape, -sign);
    if (!shape.staysWithNode) return;
    addRequests(shape.daemon ? this.daemonRequested : this.mirrorRequested, row, shape, sign);
  }

  /** The first index from `start` on, before `end`, whose host has the cpu and memory for the pod; else `end`. */
  nextWithRoom(hostIds: readonly number[], start: number, end: number, shape: Footprint): number {
    const { free, stride } = this;
    const cpu = shape.cpu > 0 ? shape.cpu : -Infinity;
    const memory = shape.memory > 0 ? shape.memory : -Infinity;
    for (let index = start; index < end; index++) {
      const row = hostIds[index]! * stride;
      if (free[row + CPU]! >= cpu && free[row + MEMORY]! >= memory) return index;
    }
    return end;
  }

  hasRoom(hostId: number, shape: Footprint): boolean {
    const { free } = this;
    const row = hostId * this.stride;
    if (shape.cpu > free[row + CPU]! && shape.cpu > 0) return false;
    if (shape.memory > free[row + MEMORY]! && shape.memory > 0) return false;
    if (free[row + PODS]! < 1) return false;
    return shape.extended === null || !shape.extended.some((need) => this.lacks(hostId, need));
  }

  /** A bit each for cpu, memory and a pod slot, if the host lacks it. */
  plainShortfalls(hostId: number, cpu: number, memory: number): number {
    const { free } = this;
    const row = hostId * this.stride;
    // Which hosts have room is as good as random, so branches here would often be mispredicted.
    const lacksCpu = Number(cpu > free[row + CPU]!) & Number(cpu > 0);
    const lacksMemory = Number(memory > free[row + MEMORY]!) & Number(memory > 0);
    return lacksCpu | (lacksMemory << 1) | (Number(free[row + PODS]! < 1) << 2);
  }

  /** A bit for each of the pod's needs that the host cannot meet. */
  shortfalls(hostId: number, { cpu, memory, extended }: Footprint): number {
    let bits = this.plainShortfalls(hostId, cpu, memory);
    for (let index = 0; extended && index < extended.length; index++)
      if (this.lacks(hostId, extended[index]!)) bits |= PLAIN_SHORTFALLS << index;
    return bits;
  }

  lacks(hostId: number, { column, amount }: Need): boolean {
    return amount > this.free[hostId * this.stride + column]!;
  }

  offered(hostId: number, column: number): number {
    return this.allocatable[hostId * this.stride + column]!;
  }

  taken(hostId: number, column: number): number {
    const cell = hostId * this.stride + column;
    return this.allocatable[cell]! - this.free[cell]!;
  }

  takenByDaemons(hostId: number, column: number): number {
    return this.daemonRequested[hostId * this.stride + column]!;
  }

  takenByMirrors(hostId: number, column: number): number {
    return this.mirrorRequested[hostId * this.stride + column]!;
  }
}

function addRequests(totals: Float64Array, row: number, shape: Footprint, sign: number): void {
  totals[row + CPU]! += sign * shape.cpu;
  totals[row + MEMORY]! += sign * shape.memory;
  totals[row + PODS]! += sign;
  totals[row + SCORED_CPU]! += sign * shape.scoredCpu;
  totals[row + SCORED_MEMORY]! += sign * shape.scoredMemory;
  if (shape.extended !== null) for (const { column, amount } of shape.extended) totals[row + column]! += sign * amount;
}
