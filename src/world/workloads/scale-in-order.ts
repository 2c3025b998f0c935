// Upstream: kubernetes/pkg/controller/controller_utils.go (ActivePodsWithRanks)
import { labelValue } from "../../model/labels.js";
import { ANNOTATIONS } from "../../model/well-known.js";
import type { Node } from "../../state/node.js";
import type { Pod } from "../../state/pod.js";

/** Upstream compares ages on a log scale, so that pods of about the same age tie. */
function ageBucket(ageMs: number): number {
  return ageMs > 0 ? Math.floor(Math.log2(ageMs * 1e6)) : -1;
}

/**
 * The `count` pods that a ReplicaSet deletes first. `related` are all active pods of its Deployment.
 * Where upstream would pick at random, the newest goes.
 */
export function firstToDelete(pods: Iterable<Pod>, count: number, related: Iterable<Pod>, nowMs: number): Pod[] {
  const neighbours = new Map<Node | null, number>();
  for (const { node } of related) neighbours.set(node, (neighbours.get(node) ?? 0) + 1);
  const ranked = Array.from(pods, (pod) => ({
    pod,
    standing: Number(pod.boundAtMs !== null) + Number(pod.ready),
    cost: Number(labelValue(pod.template.annotations, ANNOTATIONS.podDeletionCost)) || 0,
    crowd: neighbours.get(pod.node) ?? 0,
    readyAge: pod.ready ? ageBucket(nowMs - pod.readyChangedAtMs) : 0,
  }));
  ranked.sort(
    (a, b) =>
      a.standing - b.standing ||
      a.cost - b.cost ||
      b.crowd - a.crowd ||
      a.readyAge - b.readyAge ||
      b.pod.createdAtMs - a.pod.createdAtMs ||
      b.pod.serial - a.pod.serial,
  );
  return ranked.slice(0, count).map(({ pod }) => pod);
}
