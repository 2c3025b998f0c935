// Upstream: cluster-autoscaler/core/scaleup/equivalence/groups.go
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { PodOwner } from "../../../../state/pod.js";
import type { PodEquivalenceGroup } from "./waiting-pods.js";

const MAX_VARIANTS_PER_CONTROLLER = 10;

/**
 * The sets of pods that the autoscaler treats as one. A pod without a controller stands alone, as do those of a
 * controller's eleventh variant and later.
 */
export function groupEquivalents(sets: readonly PodEquivalenceGroup[]): PodEquivalenceGroup[] {
  const byShape = new Map<PodShape, PodEquivalenceGroup>();
  const variants = new Map<PodOwner, number>();
  return sets.flatMap(({ oldest, count }) => {
    const { shape, owner } = oldest;
    const known = byShape.get(shape);
    if (known) {
      known.count += count;
      return [];
    }
    const seen = variants.get(owner) ?? 0;
    if (owner.controllerKind === null || seen === MAX_VARIANTS_PER_CONTROLLER) {
      return Array.from({ length: count }, () => ({ oldest, count: 1 }));
    }
    const set = { oldest, count };
    variants.set(owner, seen + 1);
    byShape.set(shape, set);
    return set;
  });
}
