import type { Clock } from "../../engine/clock.js";
import type { DecisionLog } from "../../model/decision.js";
import type { HpaDecision, HpaReason, MetricFailureReason, ScaleFailure } from "../../model/hpa/decisions.js";
import type { HpaSpec } from "../../model/hpa/spec.js";
import type { MetricOutcome } from "./evaluator.js";
import { News, type Restraint } from "./news.js";
import { desiredCount, faultOf, lastWord, reportsOf, restraint, type Plan } from "./plan.js";

type Header = Pick<HpaDecision, "atMs" | "controller" | "subject" | "from" | "to" | "routine">;

function actionOf(from: number, to: number): "scale-up" | "scale-down" | "hold" {
  if (to === from) return "hold";
  return to > from ? "scale-up" : "scale-down";
}

/** Turns the end of each pass into a decision, unless it is routine and nobody asked for those. */
export class Journal {
  readonly news = new News();
  /** Whether every pass is wanted. */
  readonly traced: boolean;

  constructor(
    private readonly subject: string,
    private readonly clock: Clock,
    private readonly log: DecisionLog,
    private readonly tolerance: number,
  ) {
    this.traced = log.traces(subject);
  }

  noScale(cause: ScaleFailure): void {
    const header = this.unchanged(null, cause, null);
    if (header) this.log.record({ ...header, action: "fail", reason: "FailedGetScale", details: { cause } });
  }

  disabled({ minReplicas, maxReplicas }: HpaSpec): void {
    const reason = "ScalingDisabled";
    const header = this.unchanged(0, reason, null);
    if (header) this.log.record({ ...header, action: "hold", reason, details: { minReplicas, maxReplicas } });
  }

  badSelector(reason: "InvalidSelector" | "AmbiguousSelector", current: number, rivals: string[]): void {
    const header = this.unchanged(current, reason, null);
    if (header) this.log.record({ ...header, action: "fail", reason, details: { rivals } });
  }

  noMetrics(reason: MetricFailureReason, current: number, spec: HpaSpec, outcomes: readonly MetricOutcome[]): void {
    const header = this.unchanged(current, faultOf(outcomes), reason);
    if (!header) return;
    const { minReplicas, maxReplicas } = spec;
    const details = { minReplicas, maxReplicas, tolerance: this.tolerance, metrics: reportsOf(spec, outcomes) };
    this.log.record({ ...header, action: "fail", reason, details });
  }

  updateFailed(current: number, desired: number, outcomes: readonly MetricOutcome[]): void {
    const reason = "FailedUpdateScale";
    const header = this.unchanged(current, faultOf(outcomes), reason);
    if (header) this.log.record({ ...header, action: "fail", reason, details: { desired } });
  }

  bounded(from: number, to: number, { minReplicas, maxReplicas }: HpaSpec): void {
    const reason = to < from ? "AboveMaxReplicas" : "BelowMinReplicas";
    const header = this.rescaled(from, to, "", reason);
    this.log.record({ ...header, action: actionOf(from, to), reason, details: { minReplicas, maxReplicas } });
  }

  planned(from: number, plan: Plan, spec: HpaSpec, outcomes: readonly MetricOutcome[]): void {
    const to = desiredCount(plan);
    const reason = lastWord(plan);
    const fault = faultOf(outcomes);
    const header =
      to === from ? this.unchanged(from, fault, restraint(plan, from, spec)) : this.rescaled(from, to, fault, reason);
    if (!header) return;
    const details = {
      minReplicas: spec.minReplicas,
      maxReplicas: spec.maxReplicas,
      tolerance: this.tolerance,
      metrics: reportsOf(spec, outcomes),
      recommendation: plan.proposal.replicas,
      decidingMetric: plan.decidingMetric,
      window: plan.window,
      limit: plan.limit,
    };
    // Spreading takes several times as long, and this is the decision that large runs make by the thousand.
    this.log.record(Object.assign(header, { action: actionOf(from, to), reason, details }));
  }

  private unchanged(count: number | null, fault: string, heldBy: Restraint | null): Header | null {
    const routine = !this.news.includes(fault, heldBy);
    return routine && !this.traced ? null : this.header(count, count, routine);
  }

  private rescaled(from: number, to: number, fault: string, reason: HpaReason): Header {
    this.news.rescaled(fault, reason);
    return this.header(from, to, false);
  }

  private header(from: number | null, to: number | null, routine: boolean): Header {
    return { atMs: this.clock.nowMs, controller: "hpa", subject: this.subject, from, to, routine };
  }
}
