import { Phase } from "../../engine/clock.js";
import type { Pod, PodChange } from "../../state/pod.js";
import { firstToDelete } from "./scale-in-order.js";
import { Workload } from "./workload.js";

/** A Job, which replaces a pod unless it has finished; or bare pods, which nothing replaces. */
export class Job extends Workload {
  /** Pods that have had their turn. */
  private spent = 0;
  /** Pods whose time ran out on a failed node, which reports their end only once it recovers. */
  private readonly overdue = new Set<Pod>();

  override get missingPods(): number {
    return Math.max(0, this.replicas - this.spent - this.active.size);
  }

  override scaleTo(count: number): void {
    // Lowering the count forgets spent pods first, so that raising it again starts a new batch.
    this.spent = Math.max(0, this.spent - Math.max(0, this.replicas - count));
    super.scaleTo(count);
  }

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    const { clock, pods } = this.context;
    const { runMs, kind } = this.spec;
    if (change === "bound" && runMs !== null) {
      clock.after(runMs, Phase.Completion, () => {
        if (pod.phase === "running" && pod.node?.condition !== "failed") pods.delete(pod, "finished");
        else if (pod.phase === "running") this.overdue.add(pod);
      });
    }
    if (change === "ready" && this.overdue.has(pod))
      clock.after(0, Phase.Completion, () => pods.delete(pod, "finished"));
    if (change !== "terminating") return;
    this.overdue.delete(pod);
    if (kind === "Job" ? pod.deletionCause === "finished" : pod.deletionCause !== "scaled-in") this.spent++;
  }

  protected override nextName(): string {
    const name = super.nextName();
    return this.spec.kind === "Pod" && this.replicas === 1 && this.active.size === 0 ? this.spec.name : name;
  }

  protected reconcile(): void {
    const { pods, clock } = this.context;
    while (this.missingPods > 0) pods.create(this, this.spec.template, this.nextName());
    const surplus = this.active.size - Math.max(0, this.replicas - this.spent);
    if (surplus <= 0) return;
    for (const pod of firstToDelete(this.active, surplus, [], clock.nowMs)) pods.delete(pod, "scaled-in");
  }
}
