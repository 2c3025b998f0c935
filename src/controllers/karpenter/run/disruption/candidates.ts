// Upstream: karpenter/pkg/controllers/disruption/types.go, pkg/controllers/state/statenode.go, pkg/utils/pdb/

import { ANNOTATIONS } from "../../../../model/well-known.js";
import { type Pod, podId } from "../../../../state/pod.js";
import type { DisruptionBudget } from "../../../../world/eviction/disruption-budget.js";
import type { Gate } from "../../model/decisions.js";
import type { KarpenterContext } from "../context.js";
import { largestFirst } from "../scheduling/scheduler.js";
import {
  evictionCost,
  guardingBudgets,
  isHeldForGood,
  isMovable,
  protectedUntilMs,
  willMove,
} from "../state/pod-traits.js";
import type { NodeClaim } from "../state/state-node.js";
import { Simulator } from "./simulation.js";

/** What the loop asks of a node's pods, kept until they change. */
interface Load {
  revision: number;
  movable: Pod[];
  /** Whether all of those are sure to be placed anew, if the node goes. */
  areAllFree: boolean;
  /** Those with `do-not-disrupt`, and those under a budget. */
  annotated: Pod[];
  guarded: { pod: Pod; budgets: readonly DisruptionBudget[] }[];
  /** The indexes of those budgets; null if a pod has two, which always blocks. */
  budgetIndexes: number[] | null;
  evictionCost: number;
}

/** The nodes that each method may choose from, and the first gate that stops each of the others. */
export interface Survey {
  empty: NodeClaim[];
  drifted: NodeClaim[];
  /** The empty ones are among them. */
  consolidatable: NodeClaim[];
  gates: Map<NodeClaim, Gate>;
  simulator: Simulator;
}

/** The gates that a node must pass before anything is simulated. */
export class Candidates {
  private readonly loads: (Load | undefined)[] = [];

  constructor(private readonly context: KarpenterContext) {
    context.state.onClaimChange(({ serial }) => (this.loads[serial] = undefined));
  }

  survey(): Survey {
    const survey: Survey = {
      empty: [],
      drifted: [],
      consolidatable: [],
      gates: new Map(),
      simulator: new Simulator(this.context, (claim) => this.leavingPods(claim)),
    };
    const isShut = this.context.world.evictions.budgets.map((budget) => budget.disruptionsAllowed() === 0);
    for (const claim of this.context.state.claims()) {
      if (claim.deleting || !claim.node) continue;
      const load = this.loadOf(claim);
      const ofNode = this.nodeGates(claim)[0];
      const mayBeShut = load.budgetIndexes?.some((index) => isShut[index]) ?? true;
      const ofPods = ofNode ?? this.protectionGate(load) ?? (mayBeShut ? this.pdbGate(load) : undefined);
      // With a deadline for its drain, drift does not wait for the pods.
      if (claim.driftedAtMs !== null && !(claim.origin.template.terminationGraceMs === null ? ofPods : ofNode))
        survey.drifted.push(claim);
      const ofPolicy = ofPods ?? this.policyGates(claim, load)[0];
      if (!ofPolicy && load.movable.length === 0) survey.empty.push(claim);
      if (ofPolicy) survey.gates.set(claim, ofPolicy);
      else if (claim.origin.offering && claim.pool.spec.disruption.consolidationPolicy !== "WhenEmpty")
        survey.consolidatable.push(claim);
    }
    return survey;
  }

  /** All of them, where a pass stops at the first. */
  gatesOf(claim: NodeClaim): Gate[] {
    const load = this.loadOf(claim);
    const ofPods = [this.protectionGate(load), this.pdbGate(load)].filter((gate) => gate !== undefined);
    return [...this.nodeGates(claim), ...ofPods, ...this.policyGates(claim, load)];
  }

  movablePods(claim: NodeClaim): readonly Pod[] {
    return this.loadOf(claim).movable;
  }

  /** Those of its movable pods that a pass would place anew, in the queue's order. */
  leavingPods(claim: NodeClaim): readonly Pod[] {
    const { movable, areAllFree } = this.loadOf(claim);
    return areAllFree ? movable : movable.filter((pod) => willMove(pod, this.context.world));
  }

  /** It falls as the node nears its expiry. */
  costOf(claim: NodeClaim): number {
    const { createdAtMs, template } = claim.origin;
    const spent = (this.context.world.clock.nowMs - createdAtMs) / (template.expireAfterMs ?? Infinity);
    return this.loadOf(claim).evictionCost * (spent < 1 ? 1 - spent : 0);
  }

  cheapestFirst(claims: readonly NodeClaim[]): NodeClaim[] {
    const costed = claims.map((claim) => ({ claim, cost: this.costOf(claim) }));
    return costed.sort((a, b) => a.cost - b.cost).map(({ claim }) => claim);
  }

  private loadOf(claim: NodeClaim): Load {
    const known = this.loads[claim.serial];
    if (known?.revision === claim.revision) return known;
    const { pods, revision } = claim;
    const { evictions } = this.context.world;
    const movable = pods.filter(isMovable).sort(largestFirst);
    const annotated = pods.filter((pod) => protectedUntilMs(pod) > -Infinity);
    const guarded = pods
      .map((pod) => ({ pod, budgets: guardingBudgets(pod, evictions) }))
      .filter(({ budgets }) => budgets.length > 0);
    const load = {
      revision,
      movable,
      areAllFree: annotated.length === 0 && !movable.some((pod) => isHeldForGood(pod, evictions)),
      annotated,
      guarded,
      budgetIndexes: guarded.some(({ budgets }) => budgets.length > 1)
        ? null
        : [...new Set(guarded.map(({ budgets }) => budgets[0]!.index))],
      evictionCost: pods.reduce((sum, pod) => sum + evictionCost(pod), 0),
    };
    return (this.loads[claim.serial] = load);
  }

  private nodeGates({ initialized, nominatedUntilMs, node }: NodeClaim): Gate[] {
    const gates: Gate[] = [];
    if (!initialized) gates.push({ reason: "NotInitialized" });
    if (this.context.world.clock.nowMs < nominatedUntilMs)
      gates.push({ reason: "NominatedForPod", untilMs: nominatedUntilMs });
    if (node?.annotations[ANNOTATIONS.doNotDisrupt] === "true") gates.push({ reason: "NodeDoNotDisrupt" });
    return gates;
  }

  private protectionGate({ annotated }: Load): Gate | undefined {
    const pod = annotated.find((each) => this.context.world.clock.nowMs < protectedUntilMs(each));
    if (!pod) return undefined;
    const untilMs = protectedUntilMs(pod);
    return {
      reason: "PodDoNotDisrupt",
      pod: podId(pod),
      owner: pod.owner.subject,
      untilMs: untilMs === Infinity ? null : untilMs,
    };
  }

  private pdbGate({ guarded }: Load): Gate | undefined {
    for (const { pod, budgets } of guarded) {
      const budget = budgets[0]!;
      const passes = budget.disruptionsAllowed() > 0 || (!pod.ready && budget.spec.alwaysEvictsUnhealthy);
      if (passes && budgets.length === 1) continue;
      const numbers = {
        budgets: budgets.map(({ spec }) => spec.id),
        healthy: budget.healthy,
        desiredHealthy: budget.desiredHealthy(),
      };
      return { reason: "PdbBlocksEviction", pod: podId(pod), owner: pod.owner.subject, ...numbers };
    }
    return undefined;
  }

  private policyGates({ pool: { spec }, lastPodEvent, initializedAtMs, origin }: NodeClaim, { movable }: Load): Gate[] {
    const { consolidateAfterMs, consolidationPolicy } = spec.disruption;
    if (spec.replicas !== null) return [{ reason: "StaticNodePool" }];
    if (consolidateAfterMs === null) return [{ reason: "ConsolidationDisabled" }];
    const gates: Gate[] = [];
    if (consolidationPolicy === "WhenEmpty" && movable.length > 0) gates.push({ reason: "NotEmpty" });
    const sinceMs = lastPodEvent?.atMs ?? initializedAtMs;
    if (sinceMs !== null && this.context.world.clock.nowMs - sinceMs < consolidateAfterMs) {
      gates.push({
        reason: "NotConsolidatable",
        sinceMs,
        consolidateAfterMs,
        lastPodOwner: lastPodEvent?.owner ?? null,
      });
    }
    if (!origin.offering && movable.length > 0) gates.push({ reason: "UnknownOffering" });
    return gates;
  }
}
