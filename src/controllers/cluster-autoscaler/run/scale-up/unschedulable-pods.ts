// Upstream: cluster-autoscaler/core/podlistprocessor/
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod } from "../../../../state/pod.js";
import { namesGpu } from "../gpus.js";
import type { TrackedNode } from "../tracked.js";
import { Hints, type PodSearch } from "../../../../state/placement/pod-search.js";
import { isExpendable } from "../snapshot/snapshot.js";
import type { Context } from "../context.js";
import type { UnhelpedReports } from "./unhelped-reports.js";
import { WaitingPods, type PodEquivalenceGroup, type WaitingLine } from "./waiting-pods.js";

const NEW_POD_MS = 2000;
/** GPU pods tend to come in batches and their nodes are dear, so the autoscaler waits longer for the rest. */
const NEW_GPU_POD_MS = 30_000;

/** Whether more pods are likely to follow, so that a scale-up had better wait a loop. */
export function areAllNew(sets: readonly PodEquivalenceGroup[], nowMs: number): boolean {
  if (sets.every(({ oldest }) => oldest.createdAtMs + NEW_POD_MS > nowMs)) return true;
  const withGpus = sets.filter(({ oldest: { shape } }) => namesGpu(shape.requests));
  return withGpus.length > 0 && withGpus.every(({ oldest }) => oldest.createdAtMs + NEW_GPU_POD_MS > nowMs);
}

/** Reduces the pending pods to those that only a new node can help. */
export class UnschedulablePods {
  private readonly hints = new Hints();
  private readonly waiting: WaitingPods;

  constructor(
    private readonly context: Context,
    private readonly search: PodSearch,
    private readonly reports: UnhelpedReports,
  ) {
    this.waiting = new WaitingPods(context);
  }

  /** Pods for which the snapshot has room are put there, and stay for the rest of the loop. */
  find(deletions: ReadonlySet<TrackedNode>): PodEquivalenceGroup[] {
    this.hints.nextUpdate();
    const pending = this.waiting.lines();
    this.reports.forgetServed(pending);
    if (pending.length + deletions.size === 0) return [];
    const lines = [...this.withoutExpendable(pending), ...this.drainingPods(deletions)];
    const nominees = this.placeNominees();
    const unschedulable: PodEquivalenceGroup[] = [];
    for (const line of lines.sort((a, b) => b.shape.priority - a.shape.priority)) {
      const due = this.filterOutSchedulable(line.due, nominees);
      const young = due ? null : this.filterOutSchedulable(line.young, nominees);
      if (line.shape.daemon) continue;
      if (due) unschedulable.push(due);
      else if (young) this.reports.trace([young], "ScaleUpInCooldown");
      else if (this.context.recorder.traces(line.shape.owner.subject))
        this.reports.trace(whole(line), "ScaleUpNotNeeded");
    }
    return unschedulable;
  }

  private withoutExpendable(lines: WaitingLine[]): WaitingLine[] {
    const { context } = this;
    const expendable = lines.filter((line) => isExpendable(line, context));
    if (expendable.length === 0) return lines;
    const cutoff = context.flags["expendable-pods-priority-cutoff"];
    this.reports.report(expendable.flatMap(whole), ({ oldest, count }) => ({
      reason: "PodsExpendable",
      details: { pods: count, priority: oldest.shape.priority, cutoff },
    }));
    return lines.filter((line) => !isExpendable(line, context));
  }

  /** Pods that a drain has yet to evict will need room too. */
  private drainingPods(deletions: ReadonlySet<TrackedNode>): Iterable<WaitingLine> {
    const lines = new Map<PodShape, WaitingLine>();
    for (const { deletion, host } of deletions) {
      if (deletion !== "drain") continue;
      for (const pod of host.pods) {
        const { shape } = pod;
        if (pod.phase !== "running" || shape.staysWithNode) continue;
        const line = lines.get(shape) ?? { shape, due: new Set<Pod>(), young: new Set<Pod>() };
        lines.set(shape, line);
        line[this.waiting.isDue(pod) ? "due" : "young"].add(pod);
      }
    }
    return lines.values();
  }

  /** A pod for which preemption has made room is put there unchecked. */
  private placeNominees(): Set<Pod> {
    const { cluster } = this.context;
    const nominees = new Set<Pod>();
    for (const pod of cluster.nominatedPods) {
      const host = pod.nominatedNode?.host;
      if (!host?.present || isExpendable(pod, this.context)) continue;
      cluster.placement.place(pod, host);
      nominees.add(pod);
    }
    return nominees;
  }

  /** Places pods of one shape until one fits nowhere, and returns that one with all after it. */
  private filterOutSchedulable(pods: ReadonlySet<Pod>, nominees: ReadonlySet<Pod>): PodEquivalenceGroup | null {
    const { placement } = this.context.cluster;
    let placedCount = 0;
    for (const pod of pods) {
      const pinnedTo = pod.pinnedNode?.host;
      if (nominees.has(pod)) continue;
      if (pinnedTo) {
        if (pinnedTo.present && placement.fitsNow(pod.shape, pinnedTo)) placement.place(pod, pinnedTo);
      } else if (!this.search.place(pod, this.hints)) {
        return { oldest: pod, count: countOthers(pods, nominees) - placedCount };
      }
      placedCount++;
    }
    return null;
  }
}

function countOthers(pods: ReadonlySet<Pod>, nominees: ReadonlySet<Pod>): number {
  let count = pods.size;
  for (const pod of nominees) if (pods.has(pod)) count--;
  return count;
}

/** Nothing for pods that are only being drained. */
function whole({ due, young }: WaitingLine): PodEquivalenceGroup[] {
  const oldest = due.values().next().value ?? young.values().next().value;
  return oldest?.phase === "pending" ? [{ oldest, count: due.size + young.size }] : [];
}
