// Upstream: cluster-autoscaler/core/scaledown/planner/controller.go
import type { Pod, PodOwner } from "../../../../state/pod.js";
import type { Context } from "../context.js";

/** The controllers of which upstream can tell how many pods they still have to create. */
const COUNTED_KINDS: readonly (string | null)[] = ["ReplicaSet", "ReplicationController", "StatefulSet", "Job"];

/** Pods that drains have lately evicted, for which the planner keeps room until their controllers have made new ones. */
export class RecentEvictions {
  private evictions: { pod: Pod; atMs: number }[] = [];

  constructor(private readonly context: Context) {}

  remember(pod: Pod): void {
    const { flags, clock } = this.context;
    if (flags["recent-eviction-memory"] > 0 && !pod.shape.staysWithNode)
      this.evictions.push({ pod, atMs: clock.nowMs });
  }

  awaitingReplacement(): Pod[] {
    if (this.evictions.length === 0) return [];
    const { flags, clock } = this.context;
    this.evictions = this.evictions.filter(({ atMs }) => clock.nowMs - atMs < flags["recent-eviction-memory"]);
    const counted = new Map<PodOwner, number>();
    const isAwaited = ({ owner }: Pod): boolean => {
      const count = (counted.get(owner) ?? 0) + 1;
      counted.set(owner, count);
      return !COUNTED_KINDS.includes(owner.controllerKind) || count <= owner.missingPods;
    };
    return this.evictions.map(({ pod }) => pod).filter(isAwaited);
  }
}
