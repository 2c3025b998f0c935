// Upstream: kubernetes/pkg/controller/disruption/disruption.go
import type { CountOrPercent, PdbSpec } from "../../model/workloads.js";
import type { Pod, PodChange, PodOwner } from "../../state/pod.js";

/** The controllers whose wanted count a budget can read. */
const SCALABLE_KINDS: readonly (string | null)[] = ["ReplicaSet", "ReplicationController", "StatefulSet"];

export function roundedUp(amount: CountOrPercent, total: number): number {
  return "count" in amount ? amount.count : Math.ceil((amount.percent * total) / 100);
}

/** A PodDisruptionBudget's status, kept up to date as its pods change. */
export class DisruptionBudget {
  healthy = 0;
  private pods = 0;
  private readonly podsByOwner = new Map<PodOwner, number>();

  constructor(
    /** Dense, for those who keep a number for each budget. */
    readonly index: number,
    readonly spec: PdbSpec,
  ) {}

  podChanged({ owner }: Pod, change: PodChange): void {
    if (change === "ready") this.healthy++;
    else if (change === "unready") this.healthy--;
    else if (change === "created") this.countPod(owner, 1);
    else if (change === "gone") this.countPod(owner, -1);
  }

  /** How many pods must stay healthy; null when the budget has nothing to go by, and then it allows no eviction. */
  desiredHealthy(): number | null {
    const { rule } = this.spec;
    if (rule === null) return null;
    if ("minAvailable" in rule && "count" in rule.minAvailable) return this.pods > 0 ? rule.minAvailable.count : null;
    const expected = this.wantedByOwners();
    if (expected === 0) return null;
    if ("minAvailable" in rule) return roundedUp(rule.minAvailable, expected);
    return Math.max(0, expected - roundedUp(rule.maxUnavailable, expected));
  }

  disruptionsAllowed(): number {
    return Math.max(0, this.healthy - (this.desiredHealthy() ?? Infinity));
  }

  /** The kind of controller that keeps its status from ever being worked out, if there is one. */
  unscalableKind(): string | null {
    const { rule } = this.spec;
    if (rule === null || ("minAvailable" in rule && "count" in rule.minAvailable)) return null;
    for (const { controllerKind } of this.podsByOwner.keys())
      if (controllerKind !== null && !SCALABLE_KINDS.includes(controllerKind)) return controllerKind;
    return null;
  }

  private wantedByOwners(): number {
    let wanted = 0;
    for (const { controllerKind, replicas } of this.podsByOwner.keys()) {
      if (SCALABLE_KINDS.includes(controllerKind)) wanted += replicas;
      else if (controllerKind !== null) return 0;
    }
    return wanted;
  }

  private countPod(owner: PodOwner, change: number): void {
    this.pods += change;
    const count = (this.podsByOwner.get(owner) ?? 0) + change;
    if (count > 0) this.podsByOwner.set(owner, count);
    else this.podsByOwner.delete(owner);
  }
}
