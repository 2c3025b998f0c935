// Upstream: kubernetes/pkg/controller/podautoscaler/horizontal.go
import type { Clock } from "../../../engine/clock.js";
import type { Recorder } from "../../../model/recorder.js";
import type { MetricProbe, MetricsApi } from "../../../world/demand/metrics-api.js";
import type { HpaControllerSpec, HpaSpec } from "../model/spec.js";
import type { ConditionReasons } from "./conditions.js";
import {
  highestProposal,
  isFailure,
  type MetricOutcome,
  propose,
  type Scale,
  type Target,
  targetOf,
} from "./evaluator.js";
import { desiredCount, type Plan } from "./plan.js";
import { RateLimits } from "./rate-limits.js";
import { Recommendations } from "./recommendations.js";
import { HpaReports } from "./reports.js";
import type { ScaleApi } from "./scale-api.js";

export interface HpaContext {
  clock: Clock;
  recorder: Recorder;
  settings: HpaControllerSpec;
  scaleApi: ScaleApi;
  /** Null when there is no selector to find pods by. */
  metricsApi: MetricsApi | null;
}

/** A pass that went from the metrics to a count. */
export interface MetricsPass {
  scale: Scale;
  current: number;
  outcomes: readonly MetricOutcome[];
  plan: Plan;
}

/** One HorizontalPodAutoscaler. */
export class HpaController {
  readonly conditions: ConditionReasons = { ableToScale: null, scalingActive: null, scalingLimited: null };
  metrics: { probe: MetricProbe; target: Target | null; isMemory: boolean }[] = [];
  /** The last pass found the target at zero. Until that is resized, further passes would do the same. */
  isDisabled = false;
  private hasSeenScale = false;
  readonly recommendations: Recommendations;
  readonly reports: HpaReports;
  private readonly rateLimits = new RateLimits();

  constructor(
    public spec: HpaSpec,
    readonly context: HpaContext,
  ) {
    const { recorder, settings } = context;
    this.recommendations = new Recommendations(settings.downscaleStabilizationMs);
    this.reports = new HpaReports(`workloads.${spec.target}`, recorder, settings.tolerance);
    this.setSpec(spec);
  }

  setSpec(spec: HpaSpec): void {
    const { metricsApi } = this.context;

    this.recommendations.forget(this.spec.behavior);
    this.spec = spec;
    this.metrics = metricsApi
      ? spec.metrics.map((metric) => ({
          probe: metricsApi.probe(metric),
          target: targetOf(metric),
          isMemory: metric.name === "memory",
        }))
      : [];
    this.reports.forgetRestraints();
  }

  reconcile(): MetricsPass | null {
    const { conditions, reports, spec } = this;
    const scale = this.context.scaleApi.get();
    this.isDisabled = false;
    if (typeof scale === "string") {
      conditions.ableToScale = "FailedGetScale";
      reports.noScale(scale);
      return null;
    }
    conditions.ableToScale = "SucceededGetScale";
    const current = scale.replicas;
    // A controller that has just started must not scale down before it has seen a whole window.
    if (!this.hasSeenScale) this.recommendations.store(current, this.context.clock.nowMs, spec.behavior);
    this.hasSeenScale = true;

    const bounded = Math.min(spec.maxReplicas, Math.max(spec.minReplicas, current));
    if (current === 0 && spec.minReplicas > 0) {
      conditions.scalingActive = "ScalingDisabled";
      this.isDisabled = true;
      reports.disabled(spec);
    } else if (bounded !== current) {
      if (this.rescale(current, bounded, [])) reports.bounded(current, bounded, spec);
    } else if (this.ownsItsPods(current)) {
      return this.followMetrics(scale);
    }
    return null;
  }

  private ownsItsPods(current: number): boolean {
    const { metricsApi } = this.context;
    const rivals = metricsApi ? metricsApi.rivals() : [];
    if (rivals === null) return true;
    const reason = metricsApi ? "AmbiguousSelector" : "InvalidSelector";
    this.conditions.scalingActive = reason;
    this.reports.badSelector(reason, current, rivals);
    return false;
  }

  private followMetrics(scale: Scale): MetricsPass | null {
    const { conditions, spec } = this;
    const { nowMs } = this.context.clock;
    const current = scale.replicas;
    const outcomes = this.evaluate(scale, nowMs);
    const proposal = highestProposal(outcomes);
    // The metric that failed might have asked for more, so the others may raise the count but not lower it.
    if (!proposal || (proposal.replicas < current && outcomes.some(isFailure))) {
      const reason = `FailedGet${spec.metrics[outcomes.findIndex(isFailure)]?.type ?? "Resource"}Metric` as const;
      conditions.scalingActive = reason;
      this.reports.noMetrics(reason, current, spec, outcomes);
      return null;
    }

    const window = this.recommendations.stabilize(proposal.replicas, current, nowMs, spec.behavior);
    const limit = this.rateLimits.limit(window?.replicas ?? proposal.replicas, current, nowMs, spec);
    this.recommendations.store(proposal.replicas, nowMs, spec.behavior);
    conditions.ableToScale = window?.reason ?? "ReadyForNewScale";
    conditions.scalingActive = "ValidMetricFound";
    conditions.scalingLimited = limit?.reason ?? "DesiredWithinRange";

    const decidingMetric = outcomes.indexOf(proposal);
    const isByMemory = this.metrics[decidingMetric]?.isMemory ?? false;
    const plan = { proposal, decidingMetric, isByMemory, window, limit };
    const desired = desiredCount(plan);
    if (desired === current || this.rescale(current, desired, outcomes))
      this.reports.planned(current, plan, spec, outcomes);
    return { scale, current, outcomes, plan };
  }

  evaluate(scale: Scale, timeMs: number): MetricOutcome[] {
    const { tolerance } = this.context.settings;
    return this.metrics.map(({ probe, target }) => propose(probe.read(timeMs), target, scale, tolerance));
  }

  /** Whether it worked. */
  private rescale(current: number, desired: number, outcomes: readonly MetricOutcome[]): boolean {
    const updated = this.context.scaleApi.update(desired);
    this.conditions.ableToScale = updated ? "SucceededRescale" : "FailedUpdateScale";
    if (updated) this.rateLimits.noteRescale(current, desired, this.context.clock.nowMs, this.spec.behavior);
    else this.reports.updateFailed(current, desired, outcomes);
    return updated;
  }
}
