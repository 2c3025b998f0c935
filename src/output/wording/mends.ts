import type { Blocker, DrainFailure } from "../../model/cluster/decisions.js";
import type { UncountedJobs } from "../../model/runners/decisions.js";
import { QUEUE_METRIC } from "../../model/runners/metric-settings.js";
import { listed } from "../../model/names.js";

const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

/** The setting that would let a drain move the pod. */
export function blockerMend({ blockingReason, controllerKind, volume, budget }: Blocker): string {
  switch (blockingReason) {
    case "MinReplicasReached":
      return "Lower min-replica-count, or run more replicas.";
    case "NotReplicated":
      return controllerKind
        ? `If the pod may be evicted, annotate it ${SAFE_TO_EVICT}: "true", or set skip-nodes-with-custom-controller-pods to false.`
        : `Run the pod under a Deployment or a Job, or annotate it ${SAFE_TO_EVICT}: "true".`;
    case "UnmovableKubeSystemPod":
      return "Give the pod a PodDisruptionBudget, or set skip-nodes-with-system-pods to false.";
    case "NotSafeToEvictAnnotation":
      return `Remove the ${SAFE_TO_EVICT} annotation, or gather such pods on a small group of their own.`;
    case "LocalStorageRequested":
      return `If the data may be lost, annotate the pod ${SAFE_TO_EVICT}-local-volumes: ${volume}, or set skip-nodes-with-local-storage to false.`;
    case "NotEnoughPdb":
      return `Loosen budget ${budget?.id}, or see that more of its pods are ready.`;
  }
}

/** What would let a drain run to its end. */
export function drainMend(failure: DrainFailure): string {
  switch (failure.cause) {
    case "blocked":
      return blockerMend(failure);
    case "no-longer-empty":
      return "Narrow the pod's tolerations, so that it keeps off nodes that are tainted for deletion.";
    case "eviction-timed-out":
      return "See that only one budget covers the pod, and raise max-pod-eviction-time above the time that its replacements take to turn ready.";
    case "pods-still-running":
      return "Raise max-graceful-termination-sec, or delete the machine if it is dead.";
    case "min-size":
      return "Lower the group's minSize.";
    case "group-aborted":
      return "Mend what stops the drain of the group's other nodes.";
  }
}

/** The setting that would make the autoscaler count the jobs. */
export function blindSpotMend({ cause, labels, repository }: UncountedJobs): string {
  switch (cause) {
    case "no-queue-metric":
      return `Add ${QUEUE_METRIC} as a second metric, or a workflowJob trigger, or set minReplicas to 1.`;
    case "undeclared-labels":
      return `Add ${listed(labels.map((label) => `"${label}"`))} to the pool's labels: the autoscaler does not know those that GitHub adds.`;
    case "no-labels":
      return "Give the jobs a runs-on that has the pool's labels.";
    case "repository-not-listed":
      return `Add ${repository} to the metric's repositoryNames.`;
    case "webhook-goes-elsewhere":
      return "Give each pool a label of its own, and name it in the jobs' runs-on.";
  }
}
