import type { ControllerDecision, ControllerName } from "../model/controllers.js";
import type { Decision } from "../model/decision.js";
import type { WorldDecision } from "../model/world-decisions.js";
import type { Explainer } from "../wording/explainer.js";
import { WORLD_EXPLAINER } from "../wording/world.js";
import { CLUSTER_AUTOSCALER_EXPLAINER, CLUSTER_AUTOSCALER_FINDINGS } from "./cluster-autoscaler/explain/index.js";
import { HPA_EXPLAINER, HPA_FINDINGS } from "./hpa/explain/index.js";
import { KARPENTER_EXPLAINER, KARPENTER_FINDINGS } from "./karpenter/explain/index.js";
import { KEDA_EXPLAINER, KEDA_FINDINGS } from "./keda/explain/index.js";
import { RUNNER_FINDINGS } from "./runners/explain/findings.js";
import { RUNNERS_EXPLAINER } from "./runners/explain/index.js";

const EXPLAINERS = {
  cluster: CLUSTER_AUTOSCALER_EXPLAINER,
  hpa: HPA_EXPLAINER,
  keda: KEDA_EXPLAINER,
  runners: RUNNERS_EXPLAINER,
  karpenter: KARPENTER_EXPLAINER,
} satisfies {
  [Name in ControllerName]: Explainer<ControllerDecision<Name>>;
};

export const ALL_EXPLAINERS: readonly Explainer[] = Object.values(EXPLAINERS);

export const CONTROLLER_FINDINGS = {
  ...CLUSTER_AUTOSCALER_FINDINGS,
  ...HPA_FINDINGS,
  ...KARPENTER_FINDINGS,
  ...KEDA_FINDINGS,
  ...RUNNER_FINDINGS,
};

function isOfWorld(decision: Decision): decision is WorldDecision {
  return !Object.hasOwn(EXPLAINERS, decision.controller);
}

export function explainerOf(decision: Decision): Pick<Explainer, "describe" | "mentions" | "relatedKey"> {
  return isOfWorld(decision) ? WORLD_EXPLAINER : EXPLAINERS[decision.controller];
}

/** The decision's message: its cause, with the numbers. */
export function describeDecision(decision: Decision): string {
  return explainerOf(decision).describe(decision);
}
