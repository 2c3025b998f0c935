import { type Scenario, poolOfNode } from "../../../model/scenario.js";
import type { Subject } from "../../../model/subject.js";
import { type Note, type SubjectHistory, type DecisionHistory, isPoolOfNode } from "../../../wording/history.js";
import { includesOwner } from "../../../wording/world.js";
import type { ClusterDecision } from "../model/decisions.js";
import { describeClusterDecision } from "./wording.js";

export function mentions({ reason, details }: ClusterDecision, { scope, id, name }: Subject): boolean {
  if (scope !== "nodes")
    return (reason === "ScaledUpGroup" || reason === "PodsEvicted") && includesOwner(details.pods, name);
  return (
    (reason === "ScaledUpGroup" || reason === "MinSizeEnforced" || reason === "NodeDeleted") &&
    details.nodes.includes(id)
  );
}

/** Every scale-up; for a group, whose pods were refused; for a node, its group's first failures after it was asked for. */
export function relatedKey({ reason, action, subject }: ClusterDecision, history: DecisionHistory): string | null {
  if (action === "no-scale-up") return history.subject.scope === "nodeGroups" ? subject : null;
  if (reason === "ScaledUpGroup") return reason;
  const isFirstFailure = (action === "backoff" || action === "repair") && !history.related.latest(reason);
  return isFirstFailure && history.mentioning.all().length > 0 && isPoolOfNode(subject, history) ? reason : null;
}

/** Why Cluster Autoscaler does nothing at all; null while it works. */
export function standstill({ scenario, related }: SubjectHistory): Pick<Note, "text" | "decision"> | null {
  if (scenario.clusterAutoscaler === null) return { text: "Cluster Autoscaler is turned off" };
  const decision = related.latest("ClusterHealthy", "ClusterUnhealthy", "NoReadyNodes");
  if (!decision || decision.reason === "ClusterHealthy") return null;
  return { text: `Cluster Autoscaler has stopped (${describeClusterDecision(decision)})`, decision };
}

/** Null for a node of no group. */
export function groupOfNode(scenario: Scenario, node: string): string | null {
  return poolOfNode(scenario, node)?.name ?? null;
}
