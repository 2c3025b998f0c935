import { highest } from "../../../engine/collections.js";
import { ZONE_LABEL } from "../../../model/labels.js";
import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import type { Gate, PoolRefusal } from "../model/decisions.js";
import { SPOT_TO_SPOT_TYPES } from "../model/spec.js";

export const IGNORE_PREFERENCES =
  "Drop the preference, or set karpenter.preferencePolicy=Ignore, which leaves all preferences to the scheduler.";

export function obstacleFix({ pool, ...obstacle }: PoolRefusal): string {
  switch (obstacle.cause) {
    case "no-types":
      return `Loosen the requirements of ${pool}.`;
    case "taint":
      return `Let the pods tolerate ${obstacle.key}, or add a pool without it.`;
    case "undefined-label":
      return `Give ${pool} the label ${obstacle.key} under template.metadata.labels, or drop it from the pods' selector.`;
    case "requirement":
    case "volume":
      if (obstacle.key === ZONE_LABEL)
        return `Allow the zone in the requirements of ${pool}, and list it under nodePools.${pool}.zones if it has a subnet there.`;
      return `Allow ${obstacle.key} ${obstacle.wanted} in ${pool}${obstacle.cause === "volume" ? "" : ", or change the pods' selector"}.`;
    case "host-port":
      return "Give the pods another host port.";
    case "topology":
      return `Allow more values of ${obstacle.key} in ${pool}, or loosen the pods' rule.`;
    case "limit":
      return `Raise nodePools.${pool}.limits.${obstacle.resource}, or lower the pods' requests.`;
    case "min-values":
      return `Lower minValues in ${pool}, or set karpenter.minValuesPolicy=BestEffort.`;
    case "resources":
      return `Allow types with more ${obstacle.resource} in ${pool}, or lower the pods' requests.`;
    case "offering":
      return `Allow more types, zones or capacity types in ${pool}.`;
  }
}

/** Of a pod's refusals, the one that is nearest to being met. */
export function nearestRefusal(refusals: readonly PoolRefusal[]): PoolRefusal | undefined {
  const nearness = [
    "taint",
    "undefined-label",
    "requirement",
    "no-types",
    "volume",
    "host-port",
    "resources",
    "topology",
    "min-values",
    "offering",
    "limit",
  ];
  return highest(refusals, ({ cause }) => nearness.indexOf(cause));
}

/** Null for a gate that opens by itself. */
export function gateFix(gate: Gate, pool: string): string | null {
  const disruption = `nodePools.${pool}.disruption`;
  switch (gate.reason) {
    case "NodeDoNotDisrupt":
      return `Take ${ANNOTATIONS.doNotDisrupt} off the node, or off its pool's template.`;
    case "PodDoNotDisrupt":
      return `Take ${ANNOTATIONS.doNotDisrupt} off the pods of ${subjectName(gate.owner)}, or give them a pool of their own.`;
    case "PdbBlocksEviction":
      return gate.budgets.length > 1
        ? `Leave ${subjectName(gate.owner)} only one budget.`
        : `Let ${gate.budgets[0]} spare a pod: set maxUnavailable to 1, or run one more replica.`;
    case "ConsolidationDisabled":
      return `Give ${disruption}.consolidateAfter a time.`;
    case "NotEmpty":
      return `Set ${disruption}.consolidationPolicy=WhenEmptyOrUnderutilized.`;
    case "NodePoolBudgetExhausted":
      return `Raise ${disruption}.budgets.${gate.budget}.nodes, or narrow its schedule or reasons.`;
    case "PodsWouldNotSchedule": {
      const refusal = nearestRefusal(gate.pools);
      return refusal ? obstacleFix(refusal) : null;
    }
    case "NeedsSeveralNodes":
    case "NoCheaperNode":
      return gate.preference && IGNORE_PREFERENCES;
    case "ReplacementLosesMinValues":
      return `Lower the minValues of ${gate.key} in ${pool}.`;
    case "SpotToSpotDisabled": {
      const more =
        gate.cheaperTypes < SPOT_TO_SPOT_TYPES
          ? `, and allow more types: it then needs ${SPOT_TO_SPOT_TYPES} cheaper ones, and there are ${gate.cheaperTypes}`
          : "";
      return `Set karpenter.featureGates.SpotToSpotConsolidation=true${more}.`;
    }
    case "TooFewSpotTypes":
      return `Allow more families and sizes in ${pool}.`;
    default:
      return null;
  }
}
