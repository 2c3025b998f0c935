// Upstream: karpenter/pkg/controllers/disruption/helpers.go

import type { Pod } from "../../../../state/pod.js";
import type { DisruptionMethod, Gate } from "../../model/decisions.js";
import type { DisruptionReason } from "../../model/spec.js";
import type { ClaimPlan } from "../cloud/fleet.js";
import type { KarpenterContext } from "../context.js";
import { podsToPlace } from "../provisioning/pods-to-place.js";
import { type Results, solve } from "../scheduling/scheduler.js";
import { willMove } from "../state/pod-traits.js";
import type { NodeClaim, StateNode } from "../state/state-node.js";

export interface Command {
  method: DisruptionMethod;
  reason: DisruptionReason;
  nodes: readonly NodeClaim[];
  replacements: readonly ClaimPlan[];
  /** The existing nodes on which the plan puts pods. */
  receivers: readonly StateNode[];
}

/** What a pass would do without these nodes. It fails if a pod that has a node would be left without a ready one. */
export function simulateWithout(
  context: KarpenterContext,
  nodes: readonly NodeClaim[],
  explains = false,
): Results | Gate {
  const pods = podsToPlace(context);
  for (const node of nodes) for (const pod of node.pods) if (willMove(pod, context.world)) pods.push(pod);
  const results = solve(context, pods, { without: nodes, explains });
  const failure = (lost: Pod[], uninitialized: string | null): Gate => {
    const { owner, shape } = lost[0]!;
    const pools = uninitialized === null ? (results.refusals.get(shape) ?? []) : [];
    return {
      reason: "PodsWouldNotSchedule",
      owner: owner.subject,
      pods: lost.filter((pod) => pod.owner === owner).length,
      uninitialized,
      pools,
    };
  };
  const homeless = results.unplaced.filter(({ node }) => node !== null);
  if (homeless.length > 0) return failure(homeless, null);
  for (const [{ initialized, name }, placed] of results.placements) {
    const early = initialized ? [] : placed.filter((pod) => nodes.some(({ node }) => node === pod.node));
    if (early.length > 0) return failure(early, name);
  }
  return results;
}
