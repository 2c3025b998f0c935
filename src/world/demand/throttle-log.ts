import type { Pod } from "../../state/pod.js";

/** For each pod that is short of cpu, the part of what it wants that it gets. */
export type CpuShares = ReadonlyMap<Pod, number>;

export const ALL_SERVED: CpuShares = new Map();

/** Which of one owner's pods were short of cpu, as far back as a sample can be old. */
export class ThrottleLog {
  latest = ALL_SERVED;
  private readonly changes: { atMs: number; shares: CpuShares }[] = [];

  constructor(private readonly delayMs: number) {}

  set(nowMs: number, shares: CpuShares): void {
    this.latest = shares;
    this.changes.push({ atMs: nowMs, shares });
    this.forgetBefore(nowMs - this.delayMs);
  }

  /** Null if no pod was short at that time or has been since. Ask in the order of time. */
  sampledAt(sampleMs: number): CpuShares | null {
    if (this.changes.length === 0) return null;
    this.forgetBefore(sampleMs);
    const [first] = this.changes;
    if (!first) return null;
    // What holds at 0s has held before.
    return first.atMs <= Math.max(0, sampleMs) ? first.shares : ALL_SERVED;
  }

  private forgetBefore(timeMs: number): void {
    const { changes } = this;
    while ((changes[1]?.atMs ?? Infinity) <= Math.max(0, timeMs)) changes.shift();
    if (changes[0]?.shares.size === 0) changes.shift();
  }
}
