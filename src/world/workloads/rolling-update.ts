// Upstream: kubernetes/pkg/controller/deployment/rolling.go
import type { CountOrPercent, Strategy } from "../../model/workloads.js";

/** One ReplicaSet of a Deployment, as its controller sizes it. */
export interface SizedSet {
  wanted: number;
  readonly available: number;
}

export interface RolloutBounds {
  maxSurge: number;
  maxUnavailable: number;
}

function share(amount: CountOrPercent, replicas: number, round: (value: number) => number): number {
  return "count" in amount ? amount.count : round((amount.percent * replicas) / 100);
}

export function rolloutBounds(strategy: Strategy, replicas: number): RolloutBounds {
  if (strategy.type === "Recreate") return { maxSurge: 0, maxUnavailable: replicas };
  const maxSurge = share(strategy.maxSurge, replicas, Math.ceil);
  const maxUnavailable = share(strategy.maxUnavailable, replicas, Math.floor);
  // With both rounded to 0 nothing could ever move.
  return { maxSurge, maxUnavailable: Math.min(replicas, maxSurge + maxUnavailable === 0 ? 1 : maxUnavailable) };
}

function sum(sets: readonly SizedSet[], field: keyof SizedSet): number {
  return sets.reduce((total, set) => total + set[field], 0);
}

/** One step of a rolling update. `old` is oldest first. Returns whether any size changed. */
export function stepRollout(old: SizedSet[], newest: SizedSet, replicas: number, bounds: RolloutBounds): boolean {
  const total = sum(old, "wanted") + newest.wanted;
  const next = Math.min(replicas, newest.wanted + Math.max(0, replicas + bounds.maxSurge - total));
  if (next !== newest.wanted) {
    newest.wanted = next;
    return true;
  }
  const minAvailable = replicas - bounds.maxUnavailable;
  const spare = total - minAvailable - (newest.wanted - newest.available);
  if (spare <= 0) return false;
  const unhealthy = shrink(old, spare, (set) => set.wanted - set.available);
  const healthy = shrink(old, sum(old, "available") + newest.available - minAvailable, (set) => set.wanted);
  return unhealthy + healthy > 0;
}

function shrink(sets: SizedSet[], most: number, removable: (set: SizedSet) => number): number {
  let removed = 0;
  for (const set of sets) {
    const count = Math.max(0, Math.min(most - removed, removable(set)));
    set.wanted -= count;
    removed += count;
  }
  return removed;
}

/**
 * Shares a change of the Deployment's size in mid-rollout among its sets (oldest first) by their sizes.
 * The ceilings are replicas plus surge, before and after.
 */
export function resizeInProportion(sets: SizedSet[], formerCeiling: number, ceiling: number): void {
  let remaining = ceiling - sum(sets, "wanted");
  if (remaining === 0) return;
  const growing = remaining > 0;
  const largestFirst = (growing ? sets.toReversed() : sets).toSorted((a, b) => b.wanted - a.wanted);
  for (const set of largestFirst) {
    if (remaining === 0) break;
    const fair = Math.round((set.wanted * ceiling) / formerCeiling) - set.wanted;
    const change = growing ? Math.min(fair, remaining) : Math.max(fair, remaining);
    set.wanted += change;
    remaining -= change;
  }
  const [largest] = largestFirst;
  if (largest) largest.wanted = Math.max(0, largest.wanted + remaining);
}
