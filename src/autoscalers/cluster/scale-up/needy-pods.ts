import { parseDuration } from "../../../model/duration.js";
import { labelValue } from "../../../model/labels.js";
import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { Pod } from "../../../state/pod.js";
import { gpuResourceIn } from "../gpus.js";
import { ANY_HOST, Hints, type PodSearch } from "../snapshot/pod-search.js";
import { isExpendable } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import type { UnhelpedReports } from "./unhelped-reports.js";

const DELAY_ANNOTATION = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";
const NEW_POD_MS = 2000;
/** GPU pods tend to come in batches and their nodes are dear, so the autoscaler waits longer for the rest. */
const NEW_GPU_POD_MS = 30_000;

/** Whether more pods are likely to follow, so that a scale-up had better wait a loop. */
export function areAllNew(pods: readonly Pod[], nowMs: number): boolean {
  if (pods.every((pod) => pod.createdAtMs + NEW_POD_MS > nowMs)) return true;
  const gpuPods = pods.filter(({ shape }) => shape.extended.length > 0 && gpuResourceIn(shape.requests));
  return gpuPods.length > 0 && gpuPods.every((pod) => pod.createdAtMs + NEW_GPU_POD_MS > nowMs);
}

/** Reduces the pending pods to those that only a new node can help. */
export class NeedyPods {
  private readonly hints = new Hints();
  private readonly delaysMs: (number | undefined)[] = [];

  constructor(
    private readonly view: View,
    private readonly search: PodSearch,
    private readonly reports: UnhelpedReports,
  ) {}

  /** Pods for which the snapshot has room are put there, and stay for the rest of the loop. */
  find(deletions: ReadonlySet<TrackedNode>): Pod[] {
    const { cluster, clock } = this.view;
    this.hints.nextUpdate();
    const pods = this.unschedulable([...cluster.pendingPods]);
    for (const { deletion, host } of deletions) {
      if (deletion !== "drain" || !host.present) continue;
      pods.push(...host.pods.filter((pod) => pod.phase === "running" && !pod.shape.staysWithNode));
    }
    if (pods.length === 0) return pods;
    const homeless = this.withoutRoom(pods.sort((a, b) => b.shape.priority - a.shape.priority));
    const isOldEnough = (pod: Pod): boolean => clock.nowMs - pod.createdAtMs > this.delayMs(pod.shape);
    this.reports.trace(
      homeless.filter((pod) => !isOldEnough(pod)),
      "ScaleUpInCooldown",
    );
    return homeless.filter(isOldEnough);
  }

  private unschedulable(pending: Pod[]): Pod[] {
    const { view } = this;
    this.reports.forgetServed(pending);
    const pods: Pod[] = [];
    const expendable: Pod[] = [];
    for (const pod of pending) {
      if (pod.template.gated) continue;
      const nominated = pod.nominatedNode?.host;
      if (isExpendable(pod, view)) expendable.push(pod);
      else if (nominated?.present) view.cluster.placement.place(pod, nominated);
      else pods.push(pod);
    }
    if (expendable.length === 0) return pods;
    const cutoff = view.flags["expendable-pods-priority-cutoff"];
    this.reports.report(expendable, ({ shape: { priority } }, count) => ({
      reason: "PodsExpendable",
      details: { pods: count, priority, cutoff },
    }));
    return pods;
  }

  private withoutRoom(pods: readonly Pod[]): Pod[] {
    const { placement } = this.view.cluster;
    const hopeless = new Set<PodShape>();
    const housed: Pod[] = [];
    const homeless: Pod[] = [];
    for (const pod of pods) {
      const { shape, pinnedNode } = pod;
      if (pinnedNode) {
        if (pinnedNode.host.present && placement.fitsNow(shape, pinnedNode.host)) placement.place(pod, pinnedNode.host);
      } else if (!hopeless.has(shape) && this.search.place(pod, this.hints, ANY_HOST)) {
        if (pod.phase === "pending") housed.push(pod);
      } else {
        hopeless.add(shape);
        if (!shape.daemon) homeless.push(pod);
      }
    }
    this.reports.trace(housed, "ScaleUpNotNeeded");
    return homeless;
  }

  /** A pod's annotation may lengthen the delay, but not shorten it. */
  private delayMs({ id, template }: PodShape): number {
    return (this.delaysMs[id] ??= Math.max(
      this.view.flags["new-pod-scale-up-delay"],
      parseDuration(labelValue(template.annotations, DELAY_ANNOTATION) ?? "") ?? 0,
    ));
  }
}
