import type {
  HpaReason,
  LimitReason,
  MetricReport,
  MetricRule,
  Proposal,
  RateLimit,
  WindowHold,
  WindowReason,
} from "../model/decisions.js";
import type { HpaSpec } from "../model/spec.js";
import { highestProposal, isFailure, type MetricOutcome } from "./evaluator.js";

/** The way from the highest proposal to the desired count. */
export interface Plan {
  proposal: Proposal;
  /** The index of the metric that made it. */
  decidingMetric: number;
  isByMemory: boolean;
  window: WindowHold | null;
  limit: RateLimit | null;
}

export function desiredCount({ proposal, window, limit }: Plan): number {
  return limit?.replicas ?? window?.replicas ?? proposal.replicas;
}

export function lastWord({ proposal, window, limit }: Plan): MetricRule | WindowReason | LimitReason {
  return limit?.reason ?? window?.reason ?? proposal.rule;
}

/** What keeps the count from where the load would put it, if a user would want to know. */
export function restraint(plan: Plan, current: number, spec: HpaSpec): Restraint | null {
  const { proposal, isByMemory, window, limit } = plan;
  if (limit) return limit.reason;
  if (window) {
    const bounded = Math.min(spec.maxReplicas, Math.max(spec.minReplicas, proposal.replicas));
    return bounded === current ? null : window.reason;
  }
  // Unready pods follow every scale-up, so only missing samples are remarkable.
  if (proposal.rule === "PodsSetAside") return proposal.missingPods > 0 ? proposal.rule : null;
  // Memory seldom falls with load, so a count that it sets tends to stay.
  return isByMemory && current > spec.minReplicas ? "Memory" : null;
}

/** The highest proposal, unless a metric failed or pods that were set aside had the last word. */
export function plainProposal(outcomes: readonly MetricOutcome[]): Proposal | null {
  const proposal = highestProposal(outcomes);
  return proposal?.rule === "PodsSetAside" || outcomes.some(isFailure) ? null : proposal;
}

/** Names the metrics that failed, and how. Empty if none did. */
export function faultOf(outcomes: readonly MetricOutcome[]): string {
  if (!outcomes.some(isFailure)) return "";
  return outcomes.map((outcome) => (isFailure(outcome) ? outcome.problem : "")).join();
}

export function reportsOf({ metrics }: HpaSpec, outcomes: readonly MetricOutcome[]): MetricReport[] {
  return outcomes.map((outcome, index) => {
    const { type = "Resource", name = "", container = null } = metrics[index] ?? {};
    if (isFailure(outcome)) return { type, name, container, ...outcome };
    // Field by field, as spreading takes several times as long.
    const { replicas, rule, targetKind, value, target, ratio, pods, missingPods, unreadyPods, adjusted } = outcome;
    return {
      type,
      name,
      container,
      replicas,
      rule,
      targetKind,
      value,
      target,
      ratio,
      pods,
      missingPods,
      unreadyPods,
      adjusted,
    };
  });
}

export type Restraint = HpaReason | "Memory";
