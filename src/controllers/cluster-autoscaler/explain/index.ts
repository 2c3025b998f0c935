import { poolOfNode } from "../../../model/scenario.js";
import { scopeOf } from "../../../model/subject.js";
import type { Explainer } from "../../../wording/explainer.js";
import type { Explanation } from "../../../wording/explanation.js";
import type { SubjectHistory } from "../../../wording/history.js";
import type { ClusterDecision } from "../model/decisions.js";
import { clusterChanges } from "./changes.js";
import { detectAbandonedDrains, DRAIN_FINDINGS } from "./findings/abandoned-drains.js";
import { BUDGET_FINDINGS } from "./findings/budgets.js";
import { COOLDOWN_FINDINGS, detectRestartedCooldowns } from "./findings/cooldowns.js";
import { detectDoubledScaleUps, DOUBLED_FINDINGS } from "./findings/doubled-scale-ups.js";
import { detectFailedScaleUps, detectHalts, FAILURE_FINDINGS } from "./findings/failed-scale-ups.js";
import { detectKeptNodes, KEPT_NODE_FINDINGS } from "./findings/kept-nodes.js";
import { detectPendingPods, PENDING_FINDINGS } from "./findings/pending-pods.js";
import { mentions, relatedKey } from "./history.js";
import { explainNodeGroup } from "./node-group.js";
import { explainNode } from "./node.js";
import { explainPending } from "./pending-pods.js";
import { NODE_STATES } from "./reasons.js";
import { describeClusterDecision } from "./wording.js";

function explain(history: SubjectHistory): Explanation | null {
  const { scope, id } = history.subject;
  if (scope === "nodeGroups") return explainNodeGroup(history);
  if (scope !== "nodes") return null;
  const pool = poolOfNode(history.scenario, id);
  return !pool || scopeOf(pool.subject) === "nodeGroups" ? explainNode(history) : null;
}

export const CLUSTER_AUTOSCALER_EXPLAINER: Explainer<ClusterDecision> = {
  describe: describeClusterDecision,
  mentions,
  relatedKey,
  explain,
  explainPending,
  nodeStates: NODE_STATES,
  changes: clusterChanges,
  detectors: [
    detectHalts,
    detectFailedScaleUps,
    detectPendingPods,
    detectKeptNodes,
    detectAbandonedDrains,
    detectRestartedCooldowns,
    detectDoubledScaleUps,
  ],
};

export const CLUSTER_AUTOSCALER_FINDINGS = {
  ...PENDING_FINDINGS,
  ...FAILURE_FINDINGS,
  ...BUDGET_FINDINGS,
  ...DRAIN_FINDINGS,
  ...KEPT_NODE_FINDINGS,
  ...COOLDOWN_FINDINGS,
  ...DOUBLED_FINDINGS,
};
