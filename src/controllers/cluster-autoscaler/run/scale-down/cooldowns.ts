// Upstream: cluster-autoscaler/processors/scaledowncandidates/scale_down_candidates_delay_processor.go
import type { Cooldown } from "../../model/decisions.js";
import { HOUR_MS } from "../../../../model/duration.js";
import type { Group } from "../tracked.js";
import type { Context } from "../context.js";

/** Upstream starts as if its last scale-up, deletion and failure had been an hour ago. */
const START_MS = -HOUR_MS;
const CAUSES = ["add", "delete", "failure"] as const;
const DELAY_FLAGS = {
  add: "scale-down-delay-after-add",
  delete: "scale-down-delay-after-delete",
  failure: "scale-down-delay-after-failure",
} as const;

type Clocks = Record<Cooldown["after"], number>;

/** The pauses after a scale-up, a deletion or a failure: for the whole cluster, or for each group on its own. */
export class Cooldowns {
  private readonly cluster: Clocks = { add: START_MS, delete: START_MS, failure: START_MS };
  private readonly groups = new Map<Group, Clocks>();

  constructor(private readonly context: Context) {}

  scaledUp(): void {
    this.cluster.add = this.context.clock.nowMs;
  }

  deletionStarted(): void {
    this.cluster.delete = this.context.clock.nowMs;
  }

  groupScaledUp(group: Group): void {
    this.clocksOf(group).add = this.context.clock.nowMs;
  }

  deleteCallMade(group: Group, succeeded: boolean): void {
    this.clocksOf(group)[succeeded ? "delete" : "failure"] = this.context.clock.nowMs;
  }

  /** While it lasts no deletion starts, but unneeded timers keep running. */
  ofCluster(): Cooldown | null {
    return this.context.flags["scale-down-delay-type-local"] ? null : this.longest(this.cluster);
  }

  /** While it lasts the group's nodes are not candidates, so their timers restart. */
  ofGroup(group: Group): Cooldown | null {
    return this.context.flags["scale-down-delay-type-local"] ? this.longest(this.clocksOf(group)) : null;
  }

  private longest(clocks: Clocks): Cooldown | null {
    const { clock, flags } = this.context;
    let longest: Cooldown | null = null;
    for (const after of CAUSES) {
      const untilMs = clocks[after] + flags[DELAY_FLAGS[after]];
      if (untilMs > (longest?.untilMs ?? clock.nowMs)) longest = { after, sinceMs: clocks[after], untilMs };
    }
    return longest;
  }

  private clocksOf(group: Group): Clocks {
    const clocks = this.groups.get(group) ?? { add: -Infinity, delete: -Infinity, failure: -Infinity };
    this.groups.set(group, clocks);
    return clocks;
  }
}
