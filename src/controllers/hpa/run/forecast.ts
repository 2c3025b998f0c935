import type { MetricProbe } from "../../../world/demand/metrics-api.js";
import type { HpaController, MetricsPass } from "./controller.js";
import { plainCount, type Scale, type Target } from "./evaluator.js";
import { desiredCount, plainProposal } from "./plan.js";

const FIRST_REACH = 8;
const LONGEST_REACH = 64;

/** The windows heed only a recommendation that is above or below all later ones. The rest become NaN. */
function dropOutdone(recommendations: Float64Array, first: number, end: number): void {
  let lowest = Infinity;
  let highest = -Infinity;
  for (let index = end - 1; index >= first; index--) {
    const replicas = recommendations[index]!;
    if (lowest <= replicas && replicas <= highest) recommendations[index] = NaN;
    lowest = Math.min(lowest, replicas);
    highest = Math.max(highest, replicas);
  }
}

/**
 * Goes around a plain controller, and skips the passes that would do nothing but store a recommendation. Series can be
 * read ahead, and working out one HPA's passes together is several times faster than visiting each HPA in each pass.
 */
export class Forecast {
  private firstPassMs = 0;
  /** Of the skipped passes; the first `count` hold. */
  private readonly recommendations = new Float64Array(LONGEST_REACH);
  private count = 0;
  /** The least and the most load that this forecast has found within the tolerance. Any between them is too. */
  private leastOnTarget = Infinity;
  private mostOnTarget = -Infinity;
  /** Grows while forecasts come true, so that an HPA whose pods keep changing wastes little. */
  private reach = FIRST_REACH;

  constructor(
    private readonly controller: HpaController,
    /** Whether anyone reads the AbleToScale condition, which moves on passes that otherwise show nothing. */
    private readonly showsAbleToScale: boolean,
  ) {}

  /** Returns the time of the next pass that must be made, unless the target's count, its metrics or its API change first. */
  pass(nowMs: number): number {
    const { controller } = this;
    this.catchUp();
    const pass = controller.reconcile();
    if (pass && this.mayRepeat(pass)) return this.lookAhead(pass, nowMs);
    return controller.isDisabled ? Infinity : 0;
  }

  /** Stores the recommendations of the passes that were skipped, and drops the rest. Call before the spec changes. */
  catchUp(): void {
    const { recommendations, count, controller } = this;
    if (count === 0) return;
    const { clock, settings } = controller.context;
    const skipped = Math.min(count, Math.ceil((clock.nowMs - this.firstPassMs) / settings.syncPeriodMs));
    const inWindow =
      Math.ceil(controller.recommendations.longestWindowMs(controller.spec.behavior) / settings.syncPeriodMs) + 1;
    const first = Math.max(0, skipped - inWindow);
    dropOutdone(recommendations, first, skipped);
    for (let index = first; index < skipped; index++) {
      const replicas = recommendations[index]!;
      if (Number.isNaN(replicas)) continue;
      controller.recommendations.store(
        replicas,
        this.firstPassMs + index * settings.syncPeriodMs,
        controller.spec.behavior,
      );
    }
    if (skipped < count) this.reach = Math.max(FIRST_REACH, this.reach >> 1);
    this.count = 0;
  }

  /** Whether the pass kept the count for a reason that time alone does not end, or ends when a window does. */
  private mayRepeat({ current, outcomes, plan }: MetricsPass): boolean {
    const { window, limit, isByMemory } = plan;
    if (desiredCount(plan) !== current || !plainProposal(outcomes)) return false;
    if (!window) return !limit || limit.reason === "TooFewReplicas" || limit.reason === "TooManyReplicas";
    // When memory comes to confirm the count, that is news.
    const isQuiet = this.quietDipMs(current) > 0 && !isByMemory;
    return !limit && window.reason === "ScaleDownStabilized" && isQuiet;
  }

  private lookAhead({ scale, current, plan }: MetricsPass, nowMs: number): number {
    const { controller, recommendations, reach } = this;
    const { syncPeriodMs } = controller.context.settings;
    let untilMs = Infinity;
    for (const { probe } of controller.metrics) untilMs = Math.min(untilMs, probe.foreseeableUntilMs);
    const steady = plan.window ? current : plan.proposal.replicas;
    const quietDipMs = plan.limit ? 0 : this.quietDipMs(current);
    let confirmedAtMs = plan.window?.recommendedAtMs ?? nowMs;
    this.leastOnTarget = Infinity;
    this.mostOnTarget = -Infinity;
    let count = 0;
    let passMs = (this.firstPassMs = nowMs + syncPeriodMs);
    for (; count < reach && passMs < untilMs; passMs += syncPeriodMs) {
      const replicas = this.proposalAt(passMs, scale, plan.decidingMetric, steady);
      if (replicas === steady) confirmedAtMs = passMs;
      else if (!(replicas < steady && passMs - confirmedAtMs < quietDipMs)) break;
      recommendations[count++] = replicas;
    }
    this.count = count;
    if (count === reach) this.reach = Math.min(LONGEST_REACH, 2 * reach);
    return passMs;
  }

  /** NaN if that pass would have more to say, or would reach the steady count by another metric. */
  private proposalAt(passMs: number, scale: Scale, decidingMetric: number, steady: number): number {
    const { controller } = this;
    const only = controller.metrics.length === 1 ? controller.metrics[0] : undefined;
    const quick = only && this.quickProposalAt(passMs, only.probe, only.target, scale);
    if (quick !== undefined) return quick;
    const outcomes = controller.evaluate(scale, passMs);
    const proposal = plainProposal(outcomes);
    return !proposal || (proposal.replicas === steady && proposal !== outcomes[decidingMetric])
      ? NaN
      : proposal.replicas;
  }

  private quickProposalAt(passMs: number, probe: MetricProbe, target: Target | null, scale: Scale): number | undefined {
    const load = probe.loadAt ? probe.loadAt(passMs) : NaN;
    if (this.leastOnTarget <= load && load <= this.mostOnTarget) return scale.replicas;
    const count = plainCount(probe.read(passMs), target, scale, this.controller.context.settings.tolerance);
    if (count !== "WithinTolerance") return count;
    if (load < this.leastOnTarget) this.leastOnTarget = load;
    if (load > this.mostOnTarget) this.mostOnTarget = load;
    return scale.replicas;
  }

  /** For how long after a confirming pass a lower proposal changes nothing that anyone sees. */
  private quietDipMs(current: number): number {
    const { spec, reports, context } = this.controller;
    const isReported = current === spec.minReplicas || reports.hasReported("ScaleDownStabilized");
    if (!isReported || this.showsAbleToScale) return 0;
    return spec.behavior?.scaleDown.stabilizationWindowMs ?? context.settings.downscaleStabilizationMs;
  }
}
