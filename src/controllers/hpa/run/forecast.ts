import type { HpaController, MetricsPass } from "./controller.js";
import { isPlainlyOnTarget } from "./evaluator.js";
import { plainProposal } from "./plan.js";

const FIRST_REACH = 2;
const LONGEST_REACH = 64;

/**
 * Goes around a plain controller, and skips the passes that would do nothing but store a recommendation. Series can be
 * read ahead, and working out one HPA's passes together is several times faster than visiting each HPA in each pass.
 */
export class Forecast {
  private firstPassMs = 0;
  private fullPassAtMs = 0;
  private readonly recommendations: number[] = [];
  /** Grows while forecasts come true, so that an HPA whose pods keep changing wastes little. */
  private reach = FIRST_REACH;

  constructor(
    private readonly controller: HpaController,
    /** Whether anyone reads the AbleToScale condition, which moves on passes that otherwise show nothing. */
    private readonly showsAbleToScale: boolean,
  ) {
    controller.context.metricsApi?.onPodChange(() => this.invalidate());
  }

  skips(nowMs: number): boolean {
    return nowMs < this.fullPassAtMs;
  }

  pass(nowMs: number): void {
    const { controller } = this;
    this.catchUp();
    const pass = controller.reconcile();
    if (pass && !pass.plan.window && plainProposal(pass.outcomes)?.replicas === pass.current)
      this.lookAhead(pass, nowMs);
    else if (controller.isDisabled) this.fullPassAtMs = Infinity;
  }

  /** Call when the target's count, its pods or the scale API have changed. */
  invalidate(): void {
    this.fullPassAtMs = 0;
  }

  /** Stores the recommendations of the passes that were skipped, and drops the rest. Call before the spec changes. */
  catchUp(): void {
    const { recommendations, spec, context } = this.controller;
    let passMs = this.firstPassMs;
    for (const replicas of this.recommendations) {
      if (passMs < context.clock.nowMs) recommendations.store(replicas, passMs, spec.behavior);
      else this.reach = FIRST_REACH;
      passMs += context.settings.syncPeriodMs;
    }
    this.recommendations.length = 0;
    this.invalidate();
  }

  /** From a pass that confirmed the count, with nothing in the windows that argues for another. */
  private lookAhead({ scale, current, plan }: MetricsPass, nowMs: number): void {
    const { controller, recommendations } = this;
    const { syncPeriodMs, tolerance } = controller.context.settings;
    const untilMs = controller.metrics.reduce(
      (least, { probe }) => Math.min(least, probe.foreseeableUntilMs),
      Infinity,
    );
    if (untilMs <= nowMs) return;
    const only = controller.metrics.length === 1 ? controller.metrics[0] : undefined;
    const quietDipMs = this.quietDipMs(current);
    let confirmedAtMs = nowMs;
    let passMs = (this.firstPassMs = nowMs + syncPeriodMs);
    for (; recommendations.length < this.reach && passMs < untilMs; passMs += syncPeriodMs) {
      if (only && isPlainlyOnTarget(only.probe.read(passMs), only.target, tolerance)) {
        confirmedAtMs = passMs;
        recommendations.push(current);
        continue;
      }
      const outcomes = controller.evaluate(scale, passMs);
      const proposal = plainProposal(outcomes);
      if (!proposal) break;
      if (proposal.replicas === current && proposal === outcomes[plan.decidingMetric]) confirmedAtMs = passMs;
      else if (proposal.replicas >= current || passMs - confirmedAtMs >= quietDipMs) break;
      recommendations.push(proposal.replicas);
    }
    if (recommendations.length === this.reach) this.reach = Math.min(LONGEST_REACH, 2 * this.reach);
    this.fullPassAtMs = passMs;
  }

  /** For how long after a confirming pass a lower proposal changes nothing that anyone sees. */
  private quietDipMs(current: number): number {
    const { spec, reports, context } = this.controller;
    const isReported = current === spec.minReplicas || reports.reportedRestraints.has("ScaleDownStabilized");
    if (!isReported || this.showsAbleToScale) return 0;
    return spec.behavior?.scaleDown.stabilizationWindowMs ?? context.settings.downscaleStabilizationMs;
  }
}
