import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { Pod, PodOwner } from "../../../state/pod.js";

const MAX_VARIANTS_PER_CONTROLLER = 10;

/** Pods that the autoscaler treats as one. */
export interface EquivalentPods {
  shape: PodShape;
  pods: Pod[];
}

/** A pod without a controller stands alone, as do those of a controller's eleventh variant and later. */
export function groupEquivalents(pods: readonly Pod[]): EquivalentPods[] {
  const all: EquivalentPods[] = [];
  const byShape = new Map<PodShape, EquivalentPods>();
  const variants = new Map<PodOwner, number>();
  for (const pod of pods) {
    const { shape, owner } = pod;
    const known = byShape.get(shape);
    if (known) {
      known.pods.push(pod);
      continue;
    }
    const fresh = { shape, pods: [pod] };
    all.push(fresh);
    const count = variants.get(owner) ?? 0;
    if (owner.controllerKind === null || count === MAX_VARIANTS_PER_CONTROLLER) continue;
    variants.set(owner, count + 1);
    byShape.set(shape, fresh);
  }
  return all;
}
