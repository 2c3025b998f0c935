import { amountOf, type Resources } from "../../model/resources.js";
import type { Host } from "./host.js";
import type { PodShape } from "./pod-shape.js";

export const CPU = 0;
export const MEMORY = 1;
export const PODS = 2;
/** Requests as the allocation scores count them. */
export const SCORED_CPU = 3;
export const SCORED_MEMORY = 4;

export interface Need {
  column: number;
  amount: number;
}

function grown(column: Float64Array, length: number): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(length);
  larger.set(column);
  return larger;
}

/** What each host offers and what its pods request: one row of `stride` numbers for each host id. */
export class ResourceColumns {
  readonly names: readonly string[];
  readonly stride: number;
  allocatable = new Float64Array(0);
  requested = new Float64Array(0);
  /** The parts of `requested` that come from DaemonSet pods and from mirror pods. */
  daemonRequested = new Float64Array(0);
  mirrorRequested = new Float64Array(0);
  /** Free cpu and memory, two numbers for each host id: compact enough for a scan to stay in the processor's cache. */
  private free = new Float64Array(0);

  constructor(resourceNames: Iterable<string>) {
    const fixed = ["cpu", "memory", "pods", "cpu", "memory"];
    this.names = [...fixed, ...[...new Set(resourceNames)].filter((name) => !fixed.includes(name))];
    this.stride = this.names.length;
  }

  /** -1 for a resource that no pod requests. */
  columnOf(name: string): number {
    return this.names.indexOf(name);
  }

  open(host: Host, allocatable: Resources): void {
    const row = host.id * this.stride;
    if (row >= this.allocatable.length) {
      const length = 2 * (row + this.stride);
      this.allocatable = grown(this.allocatable, length);
      this.requested = grown(this.requested, length);
      this.daemonRequested = grown(this.daemonRequested, length);
      this.mirrorRequested = grown(this.mirrorRequested, length);
      this.free = grown(this.free, 4 * (host.id + 1));
    }
    for (let column = 0; column < this.stride; column++) {
      this.allocatable[row + column] = amountOf(allocatable, this.names[column]!);
    }
    this.free[2 * host.id + CPU] = this.offered(host, CPU);
    this.free[2 * host.id + MEMORY] = this.offered(host, MEMORY);
  }

  /** Adds (1) or takes off (-1) one pod. */
  charge(host: Host, shape: PodShape, sign: number): void {
    const row = host.id * this.stride;
    addRequests(this.requested, row, shape, sign);
    this.free[2 * host.id + CPU]! -= sign * shape.cpu;
    this.free[2 * host.id + MEMORY]! -= sign * shape.memory;
    if (!shape.staysWithNode) return;
    addRequests(shape.daemon ? this.daemonRequested : this.mirrorRequested, row, shape, sign);
  }

  /** The first index from `start` on, before `end`, whose host has the cpu and memory for the pod; else `end`. */
  nextWithRoom(hostIds: readonly number[], start: number, end: number, shape: PodShape): number {
    const { free } = this;
    const cpu = shape.cpu > 0 ? shape.cpu : -Infinity;
    const memory = shape.memory > 0 ? shape.memory : -Infinity;
    for (let index = start; index < end; index++) {
      const row = 2 * hostIds[index]!;
      if (free[row]! >= cpu && free[row + 1]! >= memory) return index;
    }
    return end;
  }

  hasRoom(host: Host, shape: PodShape): boolean {
    const { allocatable, requested } = this;
    const row = host.id * this.stride;
    if (shape.cpu > allocatable[row + CPU]! - requested[row + CPU]! && shape.cpu > 0) return false;
    if (shape.memory > allocatable[row + MEMORY]! - requested[row + MEMORY]! && shape.memory > 0) return false;
    if (requested[row + PODS]! >= allocatable[row + PODS]!) return false;
    const { extended } = shape;
    for (let index = 0; index < extended.length; index++) {
      const { column, amount } = extended[index]!;
      if (amount > allocatable[row + column]! - requested[row + column]!) return false;
    }
    return true;
  }

  lacks(host: Host, { column, amount }: Need): boolean {
    return amount > this.offered(host, column) - this.taken(host, column);
  }

  offered(host: Host, column: number): number {
    return this.allocatable[host.id * this.stride + column]!;
  }

  taken(host: Host, column: number): number {
    return this.requested[host.id * this.stride + column]!;
  }

  takenByDaemons(host: Host, column: number): number {
    return this.daemonRequested[host.id * this.stride + column]!;
  }

  takenByMirrors(host: Host, column: number): number {
    return this.mirrorRequested[host.id * this.stride + column]!;
  }
}

function addRequests(totals: Float64Array, row: number, shape: PodShape, sign: number): void {
  totals[row + CPU]! += sign * shape.cpu;
  totals[row + MEMORY]! += sign * shape.memory;
  totals[row + PODS]! += sign;
  totals[row + SCORED_CPU]! += sign * shape.scoredCpu;
  totals[row + SCORED_MEMORY]! += sign * shape.scoredMemory;
  const { extended } = shape;
  for (let index = 0; index < extended.length; index++) {
    const { column, amount } = extended[index]!;
    totals[row + column]! += sign * amount;
  }
}
