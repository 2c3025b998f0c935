import type { ClusterDecision } from "../../model/cluster/decisions.js";

export function describeClusterDecision(decision: ClusterDecision): string {
  return decision.reason;
}
