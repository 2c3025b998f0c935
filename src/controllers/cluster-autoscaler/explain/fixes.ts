import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import type { Blocker, DrainFailure } from "../model/decisions.js";

export function unsyncedBudgetFix(id: string): string {
  return `Give budget ${id} a whole number for minAvailable, or remove it: maxUnavailable and percentages need a controller with a replica count.`;
}

/** The setting that would let a drain move the pod. */
export function blockerFix({ blockingReason, controllerKind, volumes, budget, owner }: Blocker): string {
  switch (blockingReason) {
    case "MinReplicasReached":
      return "Lower min-replica-count, or run more replicas.";
    case "NotReplicated":
      return controllerKind
        ? `If the pod may be evicted, annotate it ${ANNOTATIONS.safeToEvict}: "true", or set skip-nodes-with-custom-controller-pods to false.`
        : `Run the pod under a Deployment or a Job, or annotate it ${ANNOTATIONS.safeToEvict}: "true".`;
    case "UnmovableKubeSystemPod":
      return "Give the pod a PodDisruptionBudget, or set skip-nodes-with-system-pods to false.";
    case "NotSafeToEvictAnnotation":
      return `Remove the ${ANNOTATIONS.safeToEvict} annotation, or gather such pods on a small group of their own.`;
    case "LocalStorageRequested":
      return `If the data may be lost, annotate the pods of ${subjectName(owner)} ${ANNOTATIONS.safeToEvictLocalVolumes}: "${volumes?.join(",")}", or set skip-nodes-with-local-storage to false.`;
    case "NotEnoughPdb":
      return budget?.desiredHealthy === null
        ? unsyncedBudgetFix(budget.id)
        : `Loosen budget ${budget?.id}, or see that more of its pods are ready.`;
  }
}

/** What would let a drain run to its end. */
export function drainFix(failure: DrainFailure): string {
  switch (failure.cause) {
    case "blocked":
      return blockerFix(failure);
    case "no-longer-empty":
      return "Narrow the pod's tolerations, so that it keeps off nodes that are tainted for deletion.";
    case "eviction-timed-out":
      return "See that only one budget covers the pod, and raise max-pod-eviction-time above the time that its replacements take to turn ready.";
    case "pods-still-running":
      return "Raise max-graceful-termination-sec, or delete the machine if it is dead.";
    case "min-size":
      return "Lower the group's minSize.";
    case "group-aborted":
      return "Fix what stops the drain of the group's other nodes.";
  }
}
