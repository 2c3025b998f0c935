import type { LimitReason, MetricFailureReason, WindowReason } from "../model/decisions.js";
import type { Condition } from "./health.js";

/** The reasons of an HPA's three conditions; null until first set. A pass that does not reach one leaves it as it was. */
export interface ConditionReasons {
  ableToScale:
    | "SucceededGetScale"
    | "ReadyForNewScale"
    | "SucceededRescale"
    | WindowReason
    | "FailedGetScale"
    | "FailedUpdateScale"
    | null;
  scalingActive:
    "ValidMetricFound" | "ScalingDisabled" | "InvalidSelector" | "AmbiguousSelector" | MetricFailureReason | null;
  scalingLimited: "DesiredWithinRange" | LimitReason | null;
}

function condition(type: string, reason: string | null, holds: boolean): Condition[] {
  return reason === null ? [] : [{ type, status: holds ? "True" : "False", reason, message: "" }];
}

/** As `status.conditions` lists them. Each reason implies its status. */
export function listConditions({ ableToScale, scalingActive, scalingLimited }: ConditionReasons): Condition[] {
  return [
    ...condition("AbleToScale", ableToScale, ableToScale !== "FailedGetScale" && ableToScale !== "FailedUpdateScale"),
    ...condition("ScalingActive", scalingActive, scalingActive === "ValidMetricFound"),
    ...condition("ScalingLimited", scalingLimited, scalingLimited !== "DesiredWithinRange"),
  ];
}
