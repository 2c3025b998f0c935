// Upstream: cluster-autoscaler/utils/backoff/exponential_backoff.go
import type { ClusterFlags } from "../../model/flags.js";
import type { Group } from "../tracked.js";

interface Entry {
  durationMs: number;
  untilMs: number;
  failedAtMs: number;
}

/** Keeps a group from growing after a failure, for longer each time. A success does not clear its record. */
export class Backoff {
  private readonly entries = new Map<Group, Entry>();

  constructor(private readonly flags: ClusterFlags) {}

  /** Returns when the backoff ends. */
  fail(group: Group, nowMs: number): number {
    const durationMs = this.nextDurationMs(this.entries.get(group), nowMs);
    const untilMs = nowMs + durationMs;
    this.entries.set(group, { durationMs, untilMs, failedAtMs: nowMs });
    return untilMs;
  }

  untilMs(group: Group, nowMs: number): number | null {
    const entry = this.entries.get(group);
    return entry && nowMs <= entry.untilMs ? entry.untilMs : null;
  }

  forgetStale(nowMs: number): void {
    for (const [group, { failedAtMs }] of this.entries) {
      if (failedAtMs + this.flags["node-group-backoff-reset-timeout"] < nowMs) this.entries.delete(group);
    }
  }

  private nextDurationMs(last: Entry | undefined, nowMs: number): number {
    if (!last) return this.flags["initial-node-group-backoff-duration"];
    // Failures during one backoff are taken for one and the same.
    if (nowMs <= last.untilMs) return last.durationMs;
    return Math.min(2 * last.durationMs, this.flags["max-node-group-backoff-duration"]);
  }
}
