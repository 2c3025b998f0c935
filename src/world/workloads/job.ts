import type { Pod, PodChange } from "../../state/pod.js";
import { RunTimes } from "./run-times.js";
import { firstToDelete } from "./scale-in-order.js";
import { Workload } from "./workload.js";

/** Runs `replicas` pods once. A Job replaces a lost pod at once; nothing replaces a bare pod. */
export class Job extends Workload {
  /** Pods that have had their turn. */
  private spent = 0;
  private readonly runTimes = new RunTimes(this.spec.runMs, this.context);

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
    this.runTimes.podChanged(pod, change);
    if (change !== "terminating") return;
    if (pod.deletionCause === "finished") this.progress.succeeded++;
    if (this.spec.kind === "Job" ? pod.deletionCause === "finished" : pod.deletionCause !== "scaled-in") this.spent++;
  }

  protected override nextName(): string {
    const name = super.nextName();
    return this.spec.kind === "Pod" && this.replicas === 1 && this.active.size === 0 ? this.spec.name : name;
  }

  protected reconcile(): void {
    const { pods, clock } = this.context;
    this.createPods(this.missingPods);
    const surplus = this.active.size - Math.max(0, this.replicas - this.spent);
    if (surplus <= 0) return;
    for (const pod of firstToDelete(this.active, surplus, [], clock.nowMs)) pods.delete(pod, "scaled-in");
  }
}
