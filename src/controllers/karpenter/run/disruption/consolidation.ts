// Upstream: karpenter/pkg/controllers/disruption/{consolidation,multinodeconsolidation}.go

import { highest } from "../../../../engine/collections.js";
import type { Gate, PricedType } from "../../model/decisions.js";
import { CAPACITY_TYPE_LABEL } from "../../model/labels.js";
import { allowsSpot, combined, type Requirements, ValueSet } from "../../model/requirements.js";
import { SPOT_TO_SPOT_TYPES } from "../../model/spec.js";
import type { ClaimPlan } from "../cloud/fleet.js";
import type { KarpenterContext } from "../context.js";
import type { TypeOption } from "../scheduling/claim-options.js";
import { firstMeeting, shortfalls } from "../scheduling/min-values.js";
import type { OpenClaim } from "../scheduling/open-claim.js";
import type { NodeClaim } from "../state/state-node.js";
import type { Command, Simulator } from "./simulation.js";

const SPOT_ONLY: Requirements = new Map([[CAPACITY_TYPE_LABEL, new ValueSet(new Set(["spot"]))]]);

export function priceOf(nodes: readonly NodeClaim[]): number {
  return nodes.reduce((sum, { origin }) => sum + (origin.offering?.pricePerHour ?? 0), 0);
}

/** The cloud may pick any zone, so a type is priced at its dearest. */
function launchPrice({ offerings }: TypeOption): number {
  let spot = -1;
  let onDemand = -1;
  for (const { capacityType, pricePerHour } of offerings) {
    if (capacityType === "spot") spot = Math.max(spot, pricePerHour);
    else onDemand = Math.max(onDemand, pricePerHour);
  }
  return spot >= 0 ? spot : onDemand;
}

function cheapestOf(types: readonly TypeOption[]): PricedType | null {
  const best = highest(types, (type) => -launchPrice(type));
  return best ? { instanceType: best.spec.name, pricePerHour: launchPrice(best) } : null;
}

/** Merging several nodes into one of their own type could be done by deleting the others, so that price must be beaten too. */
function priceOfOwnTypes(nodes: readonly NodeClaim[], types: readonly TypeOption[]): number {
  const listed = nodes.filter(({ instanceType }) => types.some(({ spec }) => spec.name === instanceType));
  return Math.min(...listed.map((node) => priceOf([node])));
}

function replacementFor(context: KarpenterContext, nodes: readonly NodeClaim[], claim: OpenClaim): ClaimPlan | Gate {
  const priceToBeat = priceOf(nodes);
  const { requirements } = claim.options;
  const isSpotToSpot = allowsSpot(requirements) && nodes.every(({ capacityType }) => capacityType === "spot");
  const hasSpot = ({ offerings }: TypeOption): boolean => offerings.some(({ capacityType }) => capacityType === "spot");
  const all = isSpotToSpot ? claim.finalTypes().filter(hasSpot) : claim.finalTypes();
  let types = all.filter((type) => launchPrice(type) < priceToBeat);
  if (nodes.length > 1) {
    const ownPrice = priceOfOwnTypes(nodes, types);
    types = types.filter((type) => launchPrice(type) < ownPrice);
  }
  if (types.length === 0) {
    const needs = context.state.resources.resources(claim.requests);
    return {
      reason: "NoCheaperNode",
      priceToBeat,
      leftOver: claim.pods.length,
      needs,
      cheapest: cheapestOf(all),
      preference: claim.preference,
    };
  }
  const spotGate = (reason: "SpotToSpotDisabled" | "TooFewSpotTypes"): Gate => ({
    reason,
    priceToBeat,
    cheaperTypes: types.length,
    cheapest: cheapestOf(types)!,
  });
  if (isSpotToSpot && !context.settings.spotToSpotConsolidation) return spotGate("SpotToSpotDisabled");
  const [shortfall] = shortfalls(claim.minValues, types);
  if (shortfall) return { reason: "ReplacementLosesMinValues", ...shortfall };
  if (isSpotToSpot && nodes.length === 1) {
    if (types.length < SPOT_TO_SPOT_TYPES) return spotGate("TooFewSpotTypes");
    // With a longer list, the type that is launched could be replaced in its turn.
    types = firstMeeting(claim.minValues, types, SPOT_TO_SPOT_TYPES);
  }
  // The prices were those of spot, so a fall-back to on-demand could cost more than the nodes do.
  return {
    claim,
    requirements: allowsSpot(requirements) ? combined(requirements, SPOT_ONLY) : requirements,
    types: types.map(({ spec }) => spec),
  };
}

/** Whether the nodes can be deleted, or replaced by one that is cheaper. */
export function judge(simulator: Simulator, nodes: readonly NodeClaim[], explains = false): Command | Gate {
  const results = simulator.without(nodes, { explains, givesUpEarly: !explains });
  if ("reason" in results) return results;
  const { claims, placements } = results;
  if (claims.length > 1)
    return {
      reason: "NeedsSeveralNodes",
      claims: claims.length,
      preference: claims.find((claim) => claim.preference)?.preference ?? null,
    };
  const replacement = claims[0] && replacementFor(simulator.context, nodes, claims[0]);
  if (replacement && "reason" in replacement) return replacement;
  const method = nodes.length > 1 ? "multi-node" : "single-node";
  return {
    method,
    reason: "Underutilized",
    nodes,
    replacements: replacement ? [replacement] : [],
    receivers: [...placements.keys()],
  };
}
