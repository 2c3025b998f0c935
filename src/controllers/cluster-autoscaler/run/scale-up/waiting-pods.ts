import { parseDuration } from "../../../../model/duration.js";
import { labelValue } from "../../../../model/labels.js";
import { ANNOTATIONS } from "../../../../model/well-known.js";
import type { OwnerPods } from "../../../../model/world-decisions.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod, PodOwner } from "../../../../state/pod.js";
import type { Context } from "../context.js";

// Upstream: cluster-autoscaler/core/static_autoscaler.go (filterOutYoungPods)

const MOST_NEWCOMERS = 100_000;

/** Pods of one shape. The oldest stands for them all. */
export interface PodEquivalenceGroup {
  oldest: Pod;
  count: number;
}

export function countPods(sets: readonly PodEquivalenceGroup[]): number {
  return sets.reduce((sum, { count }) => sum + count, 0);
}

export function totalByOwner(sets: readonly PodEquivalenceGroup[]): Map<PodOwner, PodEquivalenceGroup> {
  const owners = new Map<PodOwner, PodEquivalenceGroup>();
  for (const { oldest, count } of sets) {
    const known = owners.get(oldest.owner);
    if (known) known.count += count;
    else owners.set(oldest.owner, { oldest, count });
  }
  return owners;
}

export function listByOwner(sets: readonly PodEquivalenceGroup[]): OwnerPods[] {
  return Array.from(totalByOwner(sets), ([{ subject }, { count }]) => ({ subject, pods: count }));
}

/** The pending pods of one shape, oldest first. */
export interface WaitingLine {
  readonly shape: PodShape;
  /** Those that have waited out the scale-up delay, and the rest. */
  readonly due: Set<Pod>;
  readonly young: Set<Pod>;
}

/** Pending pods by shape, so that a loop spends next to nothing on those that it cannot help. */
export class WaitingPods {
  private readonly byShape = new Map<PodShape, WaitingLine>();
  /** Most are bound before a loop could see them, and never enter a line. */
  private newcomers: Pod[] = [];
  private readonly delaysMs: (number | undefined)[] = [];

  constructor(private readonly context: Context) {
    context.cluster.onPodChange(
      (pod, change) => {
        if (change === "created" && !pod.template.gated) this.newcomers.push(pod);
        else if (change === "bound" || (change === "terminating" && pod.boundAtMs === null)) this.remove(pod);
        // Loops that end early never ask for the lines.
        if (this.newcomers.length > MOST_NEWCOMERS) this.admitNewcomers();
      },
      ["created", "bound", "terminating"],
    );
  }

  lines(): WaitingLine[] {
    this.admitNewcomers();
    const lines = [...this.byShape.values()];
    for (const { due, young } of lines) {
      for (const pod of young) {
        if (!this.isDue(pod)) break;
        young.delete(pod);
        due.add(pod);
      }
    }
    return lines;
  }

  /** A pod's annotation may lengthen the delay, but not shorten it. */
  isDue({ shape, template, createdAtMs }: Pod): boolean {
    const delayMs = (this.delaysMs[shape.id] ??= Math.max(
      this.context.flags["new-pod-scale-up-delay"],
      parseDuration(labelValue(template.annotations, ANNOTATIONS.podScaleUpDelay) ?? "") ?? 0,
    ));
    return this.context.clock.nowMs - createdAtMs > delayMs;
  }

  private admitNewcomers(): void {
    if (this.newcomers.length === 0) return;
    for (const pod of this.newcomers) if (pod.phase === "pending") this.add(pod);
    this.newcomers = [];
  }

  private add(pod: Pod): void {
    const { shape } = pod;
    const line = this.byShape.get(shape) ?? { shape, due: new Set<Pod>(), young: new Set<Pod>() };
    this.byShape.set(shape, line);
    line.young.add(pod);
  }

  private remove(pod: Pod): void {
    const line = this.byShape.get(pod.shape);
    if (!line || !(line.young.delete(pod) || line.due.delete(pod))) return;
    if (line.young.size + line.due.size === 0) this.byShape.delete(pod.shape);
  }
}
