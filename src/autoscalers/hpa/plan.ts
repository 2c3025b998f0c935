import type {
  HpaReason,
  LimitReason,
  MetricReport,
  MetricRule,
  Proposal,
  RateLimit,
  WindowHold,
  WindowReason,
} from "../../model/hpa/decisions.js";
import type { HpaSpec } from "../../model/hpa/spec.js";
import { isFailure, type MetricOutcome } from "./evaluator.js";

/** The way from the highest proposal to the desired count. */
export interface Plan {
  proposal: Proposal;
  window: WindowHold | null;
  limit: RateLimit | null;
}

export function desiredCount({ proposal, window, limit }: Plan): number {
  return limit?.replicas ?? window?.replicas ?? proposal.replicas;
}

export function lastWord({ proposal, window, limit }: Plan): MetricRule | WindowReason | LimitReason {
  return limit?.reason ?? window?.reason ?? proposal.rule;
}

/** What keeps the count from where the metrics want it, if a user would want to know. */
export function restraint({ proposal, window, limit }: Plan, current: number, spec: HpaSpec): HpaReason | null {
  if (limit) return limit.reason;
  if (window) {
    const bounded = Math.min(spec.maxReplicas, Math.max(spec.minReplicas, proposal.replicas));
    return bounded === current ? null : window.reason;
  }
  // Unready pods follow every scale-up, so only missing samples are remarkable.
  return proposal.rule === "PodsSetAside" && proposal.missingPods > 0 ? proposal.rule : null;
}

/** Names the metrics that failed, and how. Empty if none did. */
export function faultOf(outcomes: readonly MetricOutcome[]): string {
  if (!outcomes.some(isFailure)) return "";
  return outcomes.map((outcome) => (isFailure(outcome) ? outcome.problem : "")).join();
}

export function reportsOf({ metrics }: HpaSpec, outcomes: readonly MetricOutcome[]): MetricReport[] {
  return metrics.flatMap(({ type, name, container }, index) => {
    const outcome = outcomes[index];
    return outcome ? { type, name, container, ...outcome } : [];
  });
}
