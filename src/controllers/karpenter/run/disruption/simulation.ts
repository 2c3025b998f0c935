// Upstream: karpenter/pkg/controllers/disruption/helpers.go

import type { Pod } from "../../../../state/pod.js";
import type { DisruptionMethod, Gate } from "../../model/decisions.js";
import type { DisruptionReason } from "../../model/spec.js";
import type { ClaimPlan } from "../cloud/fleet.js";
import type { KarpenterContext } from "../context.js";
import { podsToPlace } from "../provisioning/pods-to-place.js";
import { largestFirst, type PassOptions, type Results, solve } from "../scheduling/scheduler.js";
import type { NodeClaim, StateNode } from "../state/state-node.js";

export interface Command {
  method: DisruptionMethod;
  reason: DisruptionReason;
  nodes: readonly NodeClaim[];
  replacements: readonly ClaimPlan[];
  /** The existing nodes on which the plan puts pods. */
  receivers: readonly StateNode[];
}

/** Merges two lists that are each in the queue's order. */
function merged(first: readonly Pod[], second: readonly Pod[]): Pod[] {
  const all: Pod[] = [];
  let next = 0;
  for (const pod of first) {
    while (next < second.length && largestFirst(second[next]!, pod) < 0) all.push(second[next++]!);
    all.push(pod);
  }
  while (next < second.length) all.push(second[next++]!);
  return all;
}

/** Asks what a pass would do without some nodes. It holds only until the cluster changes or time passes. */
export class Simulator {
  private others: Pod[] | undefined;

  constructor(
    readonly context: KarpenterContext,
    /** A node's pods that need a new place, in the queue's order. */
    private readonly podsOf: (node: NodeClaim) => readonly Pod[],
  ) {}

  /** It fails if a pod that has a node would be left without one that is ready. */
  without(nodes: readonly NodeClaim[], options: Omit<PassOptions, "without">): Results | Gate {
    const own = nodes.map(this.podsOf);
    const pods = merged(
      (this.others ??= podsToPlace(this.context)),
      own.length === 1 ? own[0]! : own.flat().sort(largestFirst),
    );
    const results = solve(this.context, pods, {
      without: nodes,
      explains: options.explains,
      givesUpEarly: options.givesUpEarly,
    });
    return failureOf(results, nodes) ?? results;
  }
}

function failureOf(results: Results, nodes: readonly NodeClaim[]): Gate | null {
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
  return null;
}
