import { Counts } from "../../state/placement/counts.js";
import type { Pod } from "../../state/pod.js";

// Upstream: kubernetes/pkg/controller/controller_utils.go (ActivePodsWithRanks)

/** Upstream compares ages on a log scale, so that pods of about the same age tie. */
function ageBucket(ageMs: number): number {
  return ageMs > 0 ? Math.floor(Math.log2(ageMs * 1e6)) : -1;
}

/** Pods by their place. It is all zeros between calls, and kept because a Map for each call takes longer than the sort. */
const neighbours = new Counts();

function placeOf({ node }: Pod): number {
  return node ? node.host.id + 1 : 0;
}

interface Ranked {
  pod: Pod;
  standing: number;
  cost: number;
  crowd: number;
  readyForMs: number;
}

function inOrder(a: Ranked, b: Ranked): number {
  return (
    a.standing - b.standing ||
    a.cost - b.cost ||
    b.crowd - a.crowd ||
    ageBucket(a.readyForMs) - ageBucket(b.readyForMs) ||
    b.pod.createdAtMs - a.pod.createdAtMs ||
    b.pod.serial - a.pod.serial
  );
}

/**
 * The `count` pods that a ReplicaSet deletes first. `related` are all active pods of its Deployment.
 * Where upstream would pick at random, the newest goes.
 */
export function firstToDelete(
  pods: Iterable<Pod>,
  count: number,
  related: ReadonlySet<Pod> | readonly Pod[],
  nowMs: number,
): Pod[] {
  for (const pod of related) neighbours.add(placeOf(pod), 1);
  const ranked: Ranked[] = [];
  for (const pod of pods) {
    ranked.push({
      pod,
      standing: Number(pod.boundAtMs !== null) + Number(pod.ready),
      cost: pod.shape.deletionCost,
      crowd: neighbours.get(placeOf(pod)),
      readyForMs: pod.ready ? nowMs - pod.readyChangedAtMs : 0,
    });
  }
  for (const pod of related) neighbours.add(placeOf(pod), -1);
  if (count === 1 && ranked.length > 0)
    return [ranked.reduce((first, next) => (inOrder(next, first) < 0 ? next : first)).pod];
  return ranked
    .sort(inOrder)
    .slice(0, count)
    .map(({ pod }) => pod);
}
