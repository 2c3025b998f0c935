import { countAction } from "../../../model/decision-shape.js";
import type { Topic, Recorder, Draft } from "../../../model/recorder.js";
import { HPA_REASONS, type HpaReason, type MetricFailureReason, type ScaleFailure } from "../model/decisions.js";
import type { HpaSpec } from "../model/spec.js";
import type { MetricOutcome } from "./evaluator.js";
import { type Restraint, faultOf, reportsOf, type Plan, desiredCount, lastWord, restraint } from "./plan.js";

type Outcomes = readonly MetricOutcome[];

const RESTRAINT_BITS = new Map([...Object.keys(HPA_REASONS), "Memory"].map((name, index) => [name, 1 << index]));

function bitOf(restraint: Restraint): number {
  return RESTRAINT_BITS.get(restraint) ?? 0;
}

/**
 * Turns the end of each pass into a decision. Noisy load sways an HPA between reasons on every other pass, so one that
 * changes nothing is recorded once for each reason and count, and again after a fault has come or gone.
 */
export class HpaReports {
  /** Its state names whatever is broken, and is empty if nothing is. */
  private readonly topic: Topic;
  /** A bit for each. To clear a long-lived Set on every rescale would fill the old heap. */
  private reportedRestraints = 0;
  private readonly about: { controller: "hpa"; subject: string };

  constructor(
    subject: string,
    recorder: Recorder,
    private readonly tolerance: number,
  ) {
    this.topic = recorder.topic(subject, "");
    this.about = { controller: "hpa", subject };
  }

  hasReported(restraint: Restraint): boolean {
    return (this.reportedRestraints & bitOf(restraint)) !== 0;
  }

  forgetRestraints(): void {
    this.reportedRestraints = 0;
  }

  noScale(cause: ScaleFailure): void {
    this.unchanged(cause, null, () => ({
      ...this.about,
      action: "fail",
      reason: "FailedGetScale",
      details: { cause },
    }));
  }

  disabled({ minReplicas, maxReplicas }: HpaSpec): void {
    const reason = "ScalingDisabled";
    this.unchanged(reason, null, () => ({
      ...this.at(0),
      action: "hold",
      reason,
      details: { minReplicas, maxReplicas },
    }));
  }

  badSelector(reason: "InvalidSelector" | "AmbiguousSelector", current: number, rivals: string[]): void {
    this.unchanged(reason, null, () => ({ ...this.at(current), action: "fail", reason, details: { rivals } }));
  }

  noMetrics(reason: MetricFailureReason, current: number, spec: HpaSpec, outcomes: Outcomes): void {
    const { minReplicas, maxReplicas } = spec;
    this.unchanged(faultOf(outcomes), reason, () => {
      const details = { minReplicas, maxReplicas, tolerance: this.tolerance, metrics: reportsOf(spec, outcomes) };
      return { ...this.at(current), action: "fail", reason, details };
    });
  }

  updateFailed(current: number, desired: number, outcomes: Outcomes): void {
    const reason = "FailedUpdateScale";
    this.unchanged(faultOf(outcomes), reason, () => ({
      ...this.at(current),
      action: "fail",
      reason,
      details: { desired },
    }));
  }

  bounded(from: number, to: number, { minReplicas, maxReplicas }: HpaSpec): void {
    const reason = to < from ? "AboveMaxReplicas" : "BelowMinReplicas";
    const details = { minReplicas, maxReplicas };
    this.rescaled("", reason, () => ({ ...this.about, action: countAction(from, to), from, to, reason, details }));
  }

  planned(from: number, plan: Plan, spec: HpaSpec, outcomes: Outcomes): void {
    const to = desiredCount(plan);
    const reason = lastWord(plan);
    const draft = (): Draft => ({
      controller: "hpa",
      subject: this.about.subject,
      action: countAction(from, to),
      from,
      to,
      reason,
      details: {
        minReplicas: spec.minReplicas,
        maxReplicas: spec.maxReplicas,
        tolerance: this.tolerance,
        metrics: reportsOf(spec, outcomes),
        recommendation: plan.proposal.replicas,
        decidingMetric: plan.decidingMetric,
        window: plan.window,
        limit: plan.limit,
      },
    });
    if (to === from) this.unchanged(faultOf(outcomes), restraint(plan, from, spec), draft);
    else this.rescaled(faultOf(outcomes), reason, draft);
  }

  private at(count: number): { controller: "hpa"; subject: string; from: number; to: number } {
    return { ...this.about, from: count, to: count };
  }

  /** `heldBy` is null if nothing holds the HPA back. */
  private unchanged(fault: string, heldBy: Restraint | null, draft: () => Draft): void {
    const faultChanged = this.topic.enter(fault);
    if (faultChanged) this.forgetRestraints();
    const isNewlyHeld = heldBy !== null && !this.hasReported(heldBy);
    if (isNewlyHeld) this.reportedRestraints |= bitOf(heldBy);
    this.topic.record(faultChanged || isNewlyHeld, draft);
  }

  private rescaled(fault: string, reason: HpaReason, draft: () => Draft): void {
    this.topic.enter(fault);
    // An HPA that reaches maxReplicas gets a second decision if it is still capped on the next pass.
    this.reportedRestraints = reason === "TooManyReplicas" ? 0 : bitOf(reason);
    this.topic.record(true, draft);
  }
}
