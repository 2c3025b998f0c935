import type { Clock } from "../../engine/clock.js";
import type { DecisionLog } from "../../model/decision.js";
import type { HpaControllerSpec, HpaSpec } from "../../model/hpa/spec.js";
import type { MetricProbe, MetricsApi } from "../../world/demand/metrics-api.js";
import type { ConditionReasons } from "./conditions.js";
import {
  highestProposal,
  isFailure,
  isPlainlyOnTarget,
  propose,
  targetOf,
  type MetricOutcome,
  type Scale,
  type Target,
} from "./evaluator.js";
import { Forecast } from "./forecast.js";
import { Journal } from "./journal.js";
import { desiredCount, plainProposal } from "./plan.js";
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
  /** Whether anyone reads the AbleToScale condition, which moves on passes that otherwise show nothing. */
  showsAbleToScale: boolean;
}

/** One HorizontalPodAutoscaler. */
export class HpaController {
  readonly conditions: ConditionReasons = { ableToScale: null, scalingActive: null, scalingLimited: null };
  private metrics: { probe: MetricProbe; target: Target | null }[] = [];
  private hasSeenScale = false;
  /** The passes before this are in the forecast. */
  private fullPassAtMs = 0;
  private readonly forecast: Forecast;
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
    this.forecast = new Forecast(settings.syncPeriodMs);
    around.metricsApi?.onPodChange(() => this.disturb());
    this.setSpec(spec);
  }

  setSpec(spec: HpaSpec): void {
    const { metricsApi } = this.around;
    this.disturb();
    this.catchUp();
    this.recommendations.forget(this.spec.behavior);
    this.spec = spec;
    this.metrics = metricsApi
      ? spec.metrics.map((metric) => ({ probe: metricsApi.probe(metric), target: targetOf(metric) }))
      : [];
    this.journal.news.startOver();
  }

  /** Call when its target's count or the scale API has changed. */
  disturb(): void {
    this.fullPassAtMs = 0;
  }

  /** Returns whether the conditions may have changed. */
  pass(nowMs: number): boolean {
    if (nowMs < this.fullPassAtMs) return false;
    this.catchUp();
    this.reconcile();
    return true;
  }

  private catchUp(): void {
    const { recommendations, spec } = this;
    this.forecast.close(this.around.clock.nowMs, (replicas, atMs) =>
      recommendations.store(replicas, atMs, spec.behavior),
    );
  }

  private reconcile(): void {
    const { conditions, journal, spec } = this;
    const scale = this.around.scaleApi.get();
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
      this.followMetrics(scale);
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

  private followMetrics(scale: Scale): void {
    const { conditions, spec } = this;
    const { nowMs } = this.around.clock;
    const current = scale.replicas;
    const outcomes = this.evaluate(scale, nowMs);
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
    const plan = { proposal, decidingMetric, window, limit };
    const desired = desiredCount(plan);
    if (desired === current || this.rescale(current, desired, outcomes))
      this.journal.planned(current, plan, spec, outcomes);
    const settled = !window && plainProposal(outcomes)?.replicas === current;
    if (settled && !this.journal.traced) this.lookAhead(scale, decidingMetric);
  }

  private evaluate(scale: Scale, timeMs: number): MetricOutcome[] {
    const { tolerance } = this.around.settings;
    return this.metrics.map(({ probe, target }) => propose(probe.read(timeMs), target, scale, tolerance));
  }

  private lookAhead(scale: Scale, decidingMetric: number): void {
    const { clock, settings, showsAbleToScale } = this.around;
    const { behavior, minReplicas } = this.spec;
    const windowMs = behavior?.scaleDown.stabilizationWindowMs ?? settings.downscaleStabilizationMs;
    const isOldNews = scale.replicas === minReplicas || this.journal.news.hasTold("ScaleDownStabilized");
    const settled = {
      atMs: clock.nowMs,
      replicas: scale.replicas,
      decidingMetric,
      quietDipMs: isOldNews && !showsAbleToScale ? windowMs : 0,
      foreseeableUntilMs: Math.min(...this.metrics.map(({ probe }) => probe.foreseeableUntilMs)),
    };
    const only = this.metrics.length === 1 ? this.metrics[0] : undefined;
    this.fullPassAtMs = this.forecast.make(settled, {
      isOnTargetAt: (timeMs) =>
        only !== undefined && isPlainlyOnTarget(only.probe.read(timeMs), only.target, settings.tolerance),
      evaluateAt: (timeMs) => this.evaluate(scale, timeMs),
    });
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
