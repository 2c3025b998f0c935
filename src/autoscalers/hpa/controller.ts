import type { Clock } from "../../engine/clock.js";
import type { DecisionLog } from "../../model/decision.js";
import type { ScaleFailure } from "../../model/hpa/decisions.js";
import type { HpaControllerSpec, HpaSpec } from "../../model/hpa/spec.js";
import type { MetricProbe, MetricsApi } from "../../world/demand/metrics-api.js";
import type { ConditionReasons } from "./conditions.js";
import {
  highestProposal,
  isFailure,
  propose,
  targetOf,
  type MetricOutcome,
  type Scale,
  type Target,
} from "./evaluator.js";
import { Journal } from "./journal.js";
import { confirmingMetric, desiredCount } from "./plan.js";
import { RateLimits } from "./rate-limits.js";
import { Recommendations } from "./recommendations.js";
import type { ScaleApi } from "./scale-api.js";

export interface HpaSurroundings {
  clock: Clock;
  log: DecisionLog;
  settings: HpaControllerSpec;
  scaleApi: ScaleApi;
  /** Null when there is no selector to find pods by. */
  metricsApi: MetricsApi | null;
}

interface Settled {
  replicas: number;
  decidingMetric: number;
}

/** One HorizontalPodAutoscaler. */
export class HpaController {
  readonly conditions: ConditionReasons = { ableToScale: null, scalingActive: null, scalingLimited: null };
  private metrics: { probe: MetricProbe; target: Target | null }[] = [];
  private hasSeenScale = false;
  /** Set if on the last pass every metric worked, and nothing, past or present, asked for another count. */
  private settled: Settled | null = null;
  private readonly recommendations: Recommendations;
  private readonly rateLimits = new RateLimits();
  private readonly journal: Journal;

  constructor(
    public spec: HpaSpec,
    private readonly around: HpaSurroundings,
  ) {
    const { clock, log, settings } = around;
    this.recommendations = new Recommendations(settings.downscaleStabilizationMs);
    this.journal = new Journal(`workloads.${spec.target}`, clock, log, settings.tolerance);
    this.setSpec(spec);
  }

  setSpec(spec: HpaSpec): void {
    const { metricsApi } = this.around;
    this.recommendations.forget(this.spec.behavior);
    this.spec = spec;
    this.settled = null;
    this.metrics = metricsApi
      ? spec.metrics.map((metric) => ({ probe: metricsApi.probe(metric), target: targetOf(metric) }))
      : [];
    this.journal.specChanged();
  }

  /** Returns whether the conditions may have changed. */
  pass(): boolean {
    const { scaleApi, metricsApi, clock } = this.around;
    const scale = scaleApi.get();
    let outcomes: MetricOutcome[] | null = null;
    // Most passes end here: while the same metric asks for the same count, there is nothing to weigh.
    if (this.settled && typeof scale !== "string" && !metricsApi?.rivals()) {
      outcomes = this.evaluate(scale);
      if (
        scale.replicas === this.settled.replicas &&
        confirmingMetric(outcomes, scale.replicas) === this.settled.decidingMetric
      ) {
        this.recommendations.store(scale.replicas, clock.nowMs, this.spec.behavior);
        return false;
      }
    }
    this.settled = null;
    this.reconcile(scale, outcomes);
    return true;
  }

  private reconcile(scale: Scale | ScaleFailure, outcomes: MetricOutcome[] | null): void {
    const { conditions, journal, spec } = this;
    if (typeof scale === "string") {
      conditions.ableToScale = "FailedGetScale";
      journal.noScale(scale);
      return;
    }
    conditions.ableToScale = "SucceededGetScale";
    const current = scale.replicas;
    // A controller that has just started must not scale down before it has seen a whole window.
    if (!this.hasSeenScale) this.recommendations.store(current, this.around.clock.nowMs, spec.behavior);
    this.hasSeenScale = true;

    const bounded = Math.min(spec.maxReplicas, Math.max(spec.minReplicas, current));
    if (current === 0) {
      conditions.scalingActive = "ScalingDisabled";
      journal.disabled(spec);
    } else if (bounded !== current) {
      if (this.rescale(current, bounded, [])) journal.bounded(current, bounded, spec);
    } else if (this.ownsItsPods(current)) {
      this.followMetrics(current, outcomes ?? this.evaluate(scale));
    }
  }

  private ownsItsPods(current: number): boolean {
    const { metricsApi } = this.around;
    const rivals = metricsApi ? metricsApi.rivals() : [];
    if (rivals === null) return true;
    const reason = metricsApi ? "AmbiguousSelector" : "InvalidSelector";
    this.conditions.scalingActive = reason;
    this.journal.badSelector(reason, current, rivals);
    return false;
  }

  private followMetrics(current: number, outcomes: readonly MetricOutcome[]): void {
    const { conditions, spec } = this;
    const { nowMs } = this.around.clock;
    const proposal = highestProposal(outcomes);
    // The metric that failed might have asked for more, so the others may raise the count but not lower it.
    if (!proposal || (proposal.replicas < current && outcomes.some(isFailure))) {
      const reason = `FailedGet${spec.metrics[outcomes.findIndex(isFailure)]?.type ?? "Resource"}Metric` as const;
      conditions.scalingActive = reason;
      this.journal.noMetrics(reason, current, spec, outcomes);
      return;
    }

    const window = this.recommendations.stabilize(proposal.replicas, current, nowMs, spec.behavior);
    const limit = this.rateLimits.limit(window?.replicas ?? proposal.replicas, current, nowMs, spec);
    this.recommendations.store(proposal.replicas, nowMs, spec.behavior);
    conditions.ableToScale = window?.reason ?? "ReadyForNewScale";
    conditions.scalingActive = "ValidMetricFound";
    conditions.scalingLimited = limit?.reason ?? "DesiredWithinRange";

    const decidingMetric = outcomes.indexOf(proposal);
    const settles = !window && !this.journal.traced && confirmingMetric(outcomes, current) === decidingMetric;
    if (settles) this.settled = { replicas: current, decidingMetric };
    const plan = { proposal, decidingMetric, window, limit };
    const desired = desiredCount(plan);
    if (desired === current || this.rescale(current, desired, outcomes))
      this.journal.planned(current, plan, spec, outcomes);
  }

  private evaluate(scale: Scale): MetricOutcome[] {
    const { clock, settings } = this.around;
    return this.metrics.map(({ probe, target }) => propose(probe.read(clock.nowMs), target, scale, settings.tolerance));
  }

  /** Whether it worked. */
  private rescale(current: number, desired: number, outcomes: readonly MetricOutcome[]): boolean {
    const updated = this.around.scaleApi.update(desired);
    this.conditions.ableToScale = updated ? "SucceededRescale" : "FailedUpdateScale";
    if (updated) this.rateLimits.noteRescale(current, desired, this.around.clock.nowMs, this.spec.behavior);
    else this.journal.updateFailed(current, desired, outcomes);
    return updated;
  }
}
