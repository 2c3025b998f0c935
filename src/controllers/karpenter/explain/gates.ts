import type { DecisionFor } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, rounded } from "../../../model/numbers.js";
import type { Resources } from "../../../model/resources.js";
import { subjectName } from "../../../model/subject.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import { describePods, until } from "../../../wording/world.js";
import type { BudgetNumbers, CostlyPreference, Gate, KeptReason, PreferenceKind } from "../model/decisions.js";
import { describeAmount, describePoolRefusals } from "../model/obstacle-text.js";
import { SPOT_TO_SPOT_TYPES } from "../model/spec.js";

const PREFERENCES: Record<PreferenceKind, string> = {
  "node-affinity": "preferred node affinity for",
  "pod-affinity": "preferred pod affinity over",
  "pod-anti-affinity": "preferred anti-affinity over",
  spread: "ScheduleAnyway spread over",
  "prefer-no-schedule": "lack of a toleration for a PreferNoSchedule taint",
};

export function perHour(price: number): string {
  return `${rounded(price, 4)}/h`;
}

export function describePreference({ subject, kind, key }: CostlyPreference): string {
  return `${subjectName(subject)}'s ${PREFERENCES[kind]} ${key}`.trimEnd();
}

/** The pod count is left out. */
export function describeRequests(requests: Resources): string {
  const amounts = Object.entries(requests).filter(([resource]) => resource !== "pods");
  return amounts.map(([resource, amount]) => describeAmount(resource, amount)).join(" and ") || "nothing";
}

function describeBudget({ disruptionReason, budget, limit, poolNodes, disrupting }: BudgetNumbers): string {
  if (limit === null) return `no budget limits ${disruptionReason}`;
  const used = disrupting > 0 ? `, and ${disrupting} ${disrupting === 1 ? "is" : "are"} going or not ready` : "";
  return `the pool's budgets.${budget} allows ${limit} of its ${counted(poolNodes, "node")} to go as ${disruptionReason}${used}`;
}

function becauseOf(preference: CostlyPreference | null): string {
  return preference ? `, only because of ${describePreference(preference)}` : "";
}

function describePdbGate({
  pod,
  budgets,
  healthy,
  desiredHealthy,
}: Extract<Gate, { reason: "PdbBlocksEviction" }>): string {
  if (budgets.length > 1)
    return `pod ${pod} has ${budgets.length} PodDisruptionBudgets (${listed(budgets)}), so it cannot be evicted`;
  const numbers = desiredHealthy === null ? "it cannot count its pods" : `${healthy} healthy, ${desiredHealthy} needed`;
  return `PodDisruptionBudget ${budgets[0]} allows no eviction of pod ${pod} (${numbers})`;
}

/** Why the node stays, with the numbers. */
export function describeGate(gate: Gate): string {
  switch (gate.reason) {
    case "NotInitialized":
      return "it is not initialized";
    case "NominatedForPod":
      return `a pod is expected on it, until ${formatDuration(gate.untilMs)}`;
    case "NodeDoNotDisrupt":
      return `it is annotated ${ANNOTATIONS.doNotDisrupt}`;
    case "PodDoNotDisrupt":
      return `pod ${gate.pod} is annotated ${ANNOTATIONS.doNotDisrupt}${gate.untilMs === null ? "" : `, which holds ${until(gate.untilMs)}`}`;
    case "PdbBlocksEviction":
      return describePdbGate(gate);
    case "StaticNodePool":
      return "its pool has replicas, and is never consolidated";
    case "ConsolidationDisabled":
      return "its pool's consolidateAfter is Never";
    case "NotEmpty":
      return "it has pods, and its pool consolidates only WhenEmpty";
    case "NotConsolidatable": {
      const { sinceMs, consolidateAfterMs, lastPodOwner } = gate;
      const event = lastPodOwner === null ? "it was initialized" : `a pod of ${subjectName(lastPodOwner)} came or went`;
      return `${event} at ${formatDuration(sinceMs)}, so consolidateAfter (${formatDuration(consolidateAfterMs)}) runs until ${formatDuration(sinceMs + consolidateAfterMs)}`;
    }
    case "UnknownOffering":
      return "its type, zone or capacity type is not in the catalogue, so there is no price to beat";
    case "NodePoolBudgetExhausted":
      return describeBudget(gate);
    case "PodsWouldNotSchedule": {
      const pods = describePods([{ subject: gate.owner, pods: gate.pods }]);
      if (gate.uninitialized !== null)
        return `${pods} would land on ${gate.uninitialized}, which is not initialized yet`;
      return `${pods} would fit on no other node, nor on a new one: ${describePoolRefusals(gate.pools)}`;
    }
    case "NeedsSeveralNodes":
      return `its pods would need ${gate.claims} new nodes${becauseOf(gate.preference)}, and a node is never split`;
    case "NoCheaperNode": {
      const { leftOver, needs, cheapest, priceToBeat, preference } = gate;
      const best = cheapest
        ? `the cheapest type that has that, ${cheapest.instanceType} at ${perHour(cheapest.pricePerHour)}, is not below its ${perHour(priceToBeat)}`
        : "no spot type has that";
      return `${counted(leftOver, "pod")} would fit on no other node${becauseOf(preference)}; a replacement needs ${describeRequests(needs)}, and ${best}`;
    }
    case "ReplacementLosesMinValues":
      return `the cheaper types have ${gate.found} values of ${gate.key}, and minValues needs ${gate.needed}`;
    case "SpotToSpotDisabled":
    case "TooFewSpotTypes": {
      const { cheapest, priceToBeat, cheaperTypes } = gate;
      const needs =
        gate.reason === "TooFewSpotTypes"
          ? `${SPOT_TO_SPOT_TYPES} cheaper types, and there are ${cheaperTypes}`
          : "the feature gate SpotToSpotConsolidation";
      return `spot ${cheapest.instanceType} at ${perHour(cheapest.pricePerHour)} would do in place of its ${perHour(priceToBeat)}, but replacing spot with spot needs ${needs}`;
    }
    case "AwaitingConsolidation":
      return "nothing blocks it, and it waits for its turn or for a change in the cluster";
  }
}

/** A `keep` holds the numbers of its gate. */
export function gateOf({ reason, details }: DecisionFor<KeptReason>): Gate {
  return { ...details, reason } as Gate;
}
