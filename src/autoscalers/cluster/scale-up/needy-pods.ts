import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { Pod } from "../../../state/pod.js";
import { gpuResourceIn } from "../gpus.js";
import { Hints, type PodSearch } from "../snapshot/pod-search.js";
import { isExpendable } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { UnhelpedReports } from "./unhelped-reports.js";
import { WaitingPods, type LikePods, type WaitingLine } from "./waiting-pods.js";

const NEW_POD_MS = 2000;
/** GPU pods tend to come in batches and their nodes are dear, so the autoscaler waits longer for the rest. */
const NEW_GPU_POD_MS = 30_000;

/** Whether more pods are likely to follow, so that a scale-up had better wait a loop. */
export function areAllNew(lots: readonly LikePods[], nowMs: number): boolean {
  if (lots.every(({ oldest }) => oldest.createdAtMs + NEW_POD_MS > nowMs)) return true;
  const withGpus = lots.filter(({ oldest: { shape } }) => shape.extended && gpuResourceIn(shape.requests));
  return withGpus.length > 0 && withGpus.every(({ oldest }) => oldest.createdAtMs + NEW_GPU_POD_MS > nowMs);
}

/** Reduces the pending pods to those that only a new node can help. */
export class NeedyPods {
  private readonly hints = new Hints();
  private readonly waiting: WaitingPods;

  constructor(
    private readonly view: View,
    private readonly search: PodSearch,
    private readonly reports: UnhelpedReports,
  ) {
    this.waiting = new WaitingPods(view);
  }

  /** Pods for which the snapshot has room are put there, and stay for the rest of the loop. */
  find(deletions: ReadonlySet<TrackedNode>): LikePods[] {
    this.hints.nextUpdate();
    const pending = this.waiting.lines();
    this.reports.forgetServed(pending);
    if (pending.length + deletions.size === 0) return [];
    const lines = [...this.withoutExpendable(pending), ...this.drainingPods(deletions)];
    const nominees = this.seatNominees();
    const homeless: LikePods[] = [];
    for (const line of lines.sort((a, b) => b.shape.priority - a.shape.priority)) {
      const due = this.house(line.due, nominees);
      const young = due ? null : this.house(line.young, nominees);
      if (line.shape.daemon) continue;
      if (due) homeless.push(due);
      else if (young) this.reports.trace([young], "ScaleUpInCooldown");
      else if (this.view.reporter.traces(line.shape.owner.subject)) this.reports.trace(whole(line), "ScaleUpNotNeeded");
    }
    return homeless;
  }

  private withoutExpendable(lines: WaitingLine[]): WaitingLine[] {
    const { view } = this;
    const expendable = lines.filter((line) => isExpendable(line, view));
    if (expendable.length === 0) return lines;
    const cutoff = view.flags["expendable-pods-priority-cutoff"];
    this.reports.report(expendable.flatMap(whole), ({ oldest, count }) => ({
      reason: "PodsExpendable",
      details: { pods: count, priority: oldest.shape.priority, cutoff },
    }));
    return lines.filter((line) => !isExpendable(line, view));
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
  private seatNominees(): Set<Pod> {
    const { cluster } = this.view;
    const seated = new Set<Pod>();
    for (const pod of cluster.nominatedPods) {
      const host = pod.nominatedNode?.host;
      if (!host?.present || isExpendable(pod, this.view)) continue;
      cluster.placement.place(pod, host);
      seated.add(pod);
    }
    return seated;
  }

  /** Places pods of one shape until one fits nowhere, and returns that one with all after it. */
  private house(pods: ReadonlySet<Pod>, seated: ReadonlySet<Pod>): LikePods | null {
    const { placement } = this.view.cluster;
    let housed = 0;
    for (const pod of pods) {
      const pinnedTo = pod.pinnedNode?.host;
      if (seated.has(pod)) continue;
      if (pinnedTo) {
        if (pinnedTo.present && placement.fitsNow(pod.shape, pinnedTo)) placement.place(pod, pinnedTo);
      } else if (!this.search.place(pod, this.hints)) {
        return { oldest: pod, count: countUnseated(pods, seated) - housed };
      }
      housed++;
    }
    return null;
  }
}

function countUnseated(pods: ReadonlySet<Pod>, seated: ReadonlySet<Pod>): number {
  let count = pods.size;
  for (const pod of seated) if (pods.has(pod)) count--;
  return count;
}

/** Nothing for pods that are only being drained. */
function whole({ due, young }: WaitingLine): LikePods[] {
  const oldest = due.values().next().value ?? young.values().next().value;
  return oldest?.phase === "pending" ? [{ oldest, count: due.size + young.size }] : [];
}
