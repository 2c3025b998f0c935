// Upstream: kubernetes/pkg/controller/statefulset/stateful_set_control.go
import type { Pod, PodChange } from "../../state/pod.js";
import { Workload } from "./workload.js";

/** Pods with fixed names. A name is used again only once its last pod is gone. */
export class StatefulSet extends Workload {
  /** Terminating pods included. */
  private readonly byOrdinal = new Map<number, Pod>();
  private readonly ordinals = new Map<Pod, number>();
  /** No ordinal below this one is free. */
  private searchFrom = 0;

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    if (change === "created") this.enrol(pod);
    else if (change === "ready") this.awaitAvailability(pod);
    else if (change === "gone") this.release(pod);
  }

  protected override nextName(): string {
    return `${this.spec.name}-${this.lowestFreeOrdinal()}`;
  }

  protected reconcile(): void {
    const ordered = this.spec.podManagementPolicy === "OrderedReady";
    const allAvailable = this.createMissing(ordered);
    if (ordered && !allAvailable) return;
    const surplus = [...this.byOrdinal].filter(([ordinal]) => ordinal >= this.replicas).sort(([a], [b]) => b - a);
    const highestFirst = surplus.map(([, pod]) => pod);
    for (const pod of ordered ? this.nextToLeave(highestFirst) : highestFirst)
      this.context.pods.delete(pod, "scaled-in");
  }

  /** Returns whether every wanted pod exists and is available. */
  private createMissing(ordered: boolean): boolean {
    let allAvailable = true;
    let refused = 0;
    for (let ordinal = 0; ordinal < this.replicas && (allAvailable || !ordered); ordinal++) {
      const pod = this.byOrdinal.get(ordinal) ?? this.tryCreate(this.spec.template, `${this.spec.name}-${ordinal}`);
      if (!pod) refused++;
      allAvailable &&= pod !== null && this.isAvailable(pod);
    }
    this.gate.tried(this.retry, refused);
    return allAvailable;
  }

  /** One at a time. An unavailable pod may go only when none below it is unavailable too. */
  private nextToLeave([highest, ...lower]: Pod[]): Pod[] {
    if (!highest || highest.phase === "terminating") return [];
    return this.isAvailable(highest) || lower.every((pod) => this.isAvailable(pod)) ? [highest] : [];
  }

  private lowestFreeOrdinal(): number {
    while (this.byOrdinal.has(this.searchFrom)) this.searchFrom++;
    return this.searchFrom;
  }

  private enrol(pod: Pod): void {
    const named = Number(/-(\d+)$/.exec(pod.name)?.[1] ?? NaN);
    const ordinal = Number.isNaN(named) || this.byOrdinal.has(named) ? this.lowestFreeOrdinal() : named;
    this.byOrdinal.set(ordinal, pod);
    this.ordinals.set(pod, ordinal);
  }

  private release(pod: Pod): void {
    const ordinal = this.ordinals.get(pod) ?? 0;
    if (this.spec.deletesClaimsWhenScaled && ordinal >= this.replicas) this.context.pods.volumes.deleteClaimsOf(pod);
    this.ordinals.delete(pod);
    this.byOrdinal.delete(ordinal);
    this.searchFrom = Math.min(this.searchFrom, ordinal);
    this.markDirty();
  }
}
