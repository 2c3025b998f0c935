import type { ScenarioEvent } from "../../../model/events.js";
import type { Summary } from "../../../model/run.js";
import { poolOfNode } from "../../../model/scenario.js";
import { scopeOf, type Subject, subjectName } from "../../../model/subject.js";
import type { LaneState } from "../../../wording/charts.js";
import type { EventMark, Explainer } from "../../../wording/explainer.js";
import type { Explanation } from "../../../wording/explanation.js";
import { type HeadlineFigure, sumOf } from "../../../wording/figures.js";
import type { SubjectHistory } from "../../../wording/history.js";
import { includesOwner } from "../../../wording/world.js";
import type { KarpenterDecision, KeptReason } from "../model/decisions.js";
import { poolSubject } from "../model/index.js";
import { SPOT_TO_SPOT_TYPES } from "../model/spec.js";
import { karpenterChanges } from "./changes.js";
import { poolSection } from "./charts.js";
import { CASUALTY_FINDINGS, detectCasualties, detectMassExpiry } from "./findings/casualties.js";
import { CHURN_FINDINGS, detectChurn } from "./findings/churn.js";
import { detectIdleBudgets, IDLE_BUDGET_FINDINGS } from "./findings/idle-budgets.js";
import { detectKeptClaims, KEPT_CLAIM_FINDINGS } from "./findings/kept-nodes.js";
import { detectUnprovisionedPods, UNPROVISIONED_FINDINGS } from "./findings/pending.js";
import { explainClaim } from "./node.js";
import { explainPendingInPools } from "./pending.js";
import { explainPool, poolAt } from "./pool.js";
import { describeKarpenterDecision } from "./wording.js";

const NODE_STATES: Partial<Record<KeptReason, [LaneState, string]>> = {
  NodeDoNotDisrupt: ["blocked", "annotated do-not-disrupt"],
  PodDoNotDisrupt: ["blocked", "kept by a pod with do-not-disrupt"],
  PdbBlocksEviction: ["blocked", "kept by a PodDisruptionBudget"],
  NodePoolBudgetExhausted: ["blocked", "kept by its pool's budgets"],
  SpotToSpotDisabled: ["blocked", "a cheaper spot node would do, but spot-to-spot is off"],
  TooFewSpotTypes: ["blocked", `a cheaper spot node would do, but there are under ${SPOT_TO_SPOT_TYPES} such types`],
  StaticNodePool: ["floor", "in a static pool"],
  NotConsolidatable: ["used", "in use, within consolidateAfter"],
  NoCheaperNode: ["used", "in use, and no cheaper node would do"],
};

function nodesNamed({ reason, details }: KarpenterDecision): readonly string[] {
  switch (reason) {
    case "Launched":
    case "InsufficientCapacity":
      return [details.node];
    case "Empty":
    case "Underutilized":
    case "Drifted":
      return details.nodes.map(({ node }) => node);
    case "ConsolidationRejected":
    case "DisruptionAbandoned":
      return details.nodes;
    default:
      return [];
  }
}

function mentions(decision: KarpenterDecision, { scope, id, name }: Subject): boolean {
  if (scope === "nodes") return nodesNamed(decision).includes(id);
  const { reason, details } = decision;
  return (
    (reason === "Launched" || reason === "InsufficientCapacity" || reason === "Evicted") &&
    includesOwner(details.pods, name)
  );
}

function explain(history: SubjectHistory): Explanation | null {
  const { scenario, subject, atMs } = history;
  const owner = subject.scope === "nodes" ? poolOfNode(scenario, subject.id)?.subject : subject.name;
  const pool = owner && scopeOf(owner) === "nodePools" && poolAt(scenario, subjectName(owner), atMs);
  if (!pool) return null;
  return subject.scope === "nodes" ? explainClaim(history, pool) : explainPool(history, pool);
}

function headline({ nodePools }: Summary): HeadlineFigure[] {
  if (Object.keys(nodePools).length === 0) return [];
  const removed = (["consolidated", "drifted", "expired", "interrupted"] as const).flatMap((figure) => {
    const nodes = sumOf(nodePools, figure);
    return nodes > 0 ? `${nodes} ${figure}` : [];
  });
  return [
    {
      label: "Evicted by Karpenter",
      value: sumOf(nodePools, "evictions"),
      unit: "count",
      remark: removed.length > 0 ? `nodes: ${removed.join(", ")}` : "no node was disrupted",
    },
  ];
}

function markEvent(event: ScenarioEvent): EventMark | null {
  if (event.kind === "setNodePool") return ["change", poolSubject(event.pool.name), `${event.pool.name}: pool changed`];
  if (event.kind === "setNodePoolReplicas")
    return ["change", poolSubject(event.pool), `${event.pool}: replicas set to ${event.replicas}`];
  if (event.kind === "spotInterruption") return ["fault", null, "spot interruption"];
  return event.kind === "launchFailure" ? ["fault", null, `launches fail: ${event.mode}`] : null;
}

export const KARPENTER_EXPLAINER: Explainer<KarpenterDecision> = {
  describe: describeKarpenterDecision,
  mentions,
  relatedKey: ({ reason, subject }, history) =>
    reason === "NoPoolFits" && history.subject.scope === "nodePools" ? subject : null,
  explain,
  explainPending: explainPendingInPools,
  nodeStates: NODE_STATES,
  changes: karpenterChanges,
  detectors: [
    detectUnprovisionedPods,
    detectKeptClaims,
    detectChurn,
    detectCasualties,
    detectMassExpiry,
    detectIdleBudgets,
  ],
  charts: poolSection,
  headline,
  markEvent,
};

export const KARPENTER_FINDINGS = {
  ...UNPROVISIONED_FINDINGS,
  ...KEPT_CLAIM_FINDINGS,
  ...CHURN_FINDINGS,
  ...CASUALTY_FINDINGS,
  ...IDLE_BUDGET_FINDINGS,
};
