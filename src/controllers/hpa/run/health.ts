// Upstream: gitops-engine/pkg/health/health_hpa.go
import type { RuleSet } from "../../../model/scenario.js";
import type { Health } from "../model/spec.js";

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
}

/** How one line of Argo CD releases judges an HPA. */
export interface HealthRules {
  /** The versions of the `autoscaling` group that it can read. */
  versions: readonly string[];
  judge(conditions: readonly Condition[]): Health;
}

type ConditionTest = (condition: Condition) => boolean;

function hasReason(reasonsByType: Record<string, readonly string[]>): ConditionTest {
  const reasons = new Map(Object.entries(reasonsByType));
  return ({ type, reason }) => reasons.get(type)?.includes(reason) ?? false;
}

const failsAlways = hasReason({
  AbleToScale: ["FailedGetScale", "FailedUpdateScale"],
  ScalingActive: ["FailedGetResourceMetric", "InvalidSelector"],
});

/** Argo CD leaves FailedGetContainerResourceMetric out. */
const failsOnMetric = hasReason({
  ScalingActive: [
    "FailedGetObjectMetric",
    "FailedGetPodsMetric",
    "FailedGetExternalMetric",
    "FailedComputeMetricsReplicas",
  ],
});

const wellByReason = hasReason({
  AbleToScale: ["SucceededRescale"],
  ScalingActive: ["ScalingDisabled"],
  ScalingLimited: ["DesiredWithinRange", "TooFewReplicas", "TooManyReplicas", "ScaleDownLimit"],
});

const wellByStatus: ConditionTest = ({ type, status }) =>
  status === "True" && (type === "AbleToScale" || type === "ScalingLimited");

function verdict(deciding: Condition | undefined, fails: ConditionTest): Health {
  if (!deciding) return { status: "Progressing", message: "Waiting to Autoscale" };
  return { status: fails(deciding) ? "Degraded" : "Healthy", message: deciding.message };
}

const failsNow: ConditionTest = (condition) => failsAlways(condition) || failsOnMetric(condition);

export const HEALTH_RULES: Readonly<Record<RuleSet, HealthRules>> = {
  /** A failure anywhere in the list wins. */
  "v1.34": {
    versions: ["v1", "v2beta1", "v2beta2", "v2"],
    judge: (conditions) => verdict(conditions.find(failsNow) ?? conditions.find(wellByStatus), failsNow),
  },
  /** The first condition that says anything wins. */
  classic: {
    versions: ["v1", "v2beta1", "v2beta2"],
    judge: (conditions) =>
      verdict(
        conditions.find((condition) => failsAlways(condition) || wellByReason(condition)),
        failsAlways,
      ),
  },
};
