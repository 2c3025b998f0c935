import type { MetricOutcome } from "./evaluator.js";
import { plainProposal } from "./plan.js";

const FIRST_REACH = 2;
const LONGEST_REACH = 64;

/** An HPA whose last pass confirmed its count, with nothing in its windows that argues for another. */
export interface Settled {
  atMs: number;
  replicas: number;
  decidingMetric: number;
  /** For how long after a confirming pass a lower proposal changes nothing that anyone sees. */
  quietDipMs: number;
  /** Until then its metrics can be read ahead, provided that no pod changes. */
  foreseeableUntilMs: number;
}

export interface MetricsAhead {
  /** A shortcut for the commonest outcome; false only means that `evaluateAt` must tell. */
  isOnTargetAt(timeMs: number): boolean;
  evaluateAt(timeMs: number): readonly MetricOutcome[];
}

/**
 * The coming passes that will do nothing but store a recommendation. Series can be read ahead, and working out one HPA's
 * passes together is several times faster than visiting each HPA in each pass, by when it has left the processor's cache.
 */
export class Forecast {
  private firstPassMs = 0;
  private readonly recommendations: number[] = [];
  /** Grows while forecasts come true, so that an HPA whose pods keep changing wastes little. */
  private reach = FIRST_REACH;

  constructor(private readonly periodMs: number) {}

  /** Returns the time of the first pass that must be made in full. */
  make(settled: Settled, metrics: MetricsAhead): number {
    const { periodMs, recommendations } = this;
    const { replicas, decidingMetric, quietDipMs, foreseeableUntilMs } = settled;
    let confirmedAtMs = settled.atMs;
    let passMs = (this.firstPassMs = settled.atMs + periodMs);
    for (; recommendations.length < this.reach && passMs < foreseeableUntilMs; passMs += periodMs) {
      if (metrics.isOnTargetAt(passMs)) {
        confirmedAtMs = passMs;
        recommendations.push(replicas);
        continue;
      }
      const outcomes = metrics.evaluateAt(passMs);
      const proposal = plainProposal(outcomes);
      if (!proposal) break;
      if (proposal.replicas === replicas && proposal === outcomes[decidingMetric]) confirmedAtMs = passMs;
      else if (proposal.replicas >= replicas || passMs - confirmedAtMs >= quietDipMs) break;
      recommendations.push(proposal.replicas);
    }
    if (recommendations.length === this.reach) this.reach = Math.min(LONGEST_REACH, 2 * this.reach);
    return passMs;
  }

  /** Hands over the recommendations of the passes before `nowMs`, and drops the rest. */
  close(nowMs: number, store: (replicas: number, atMs: number) => void): void {
    let passMs = this.firstPassMs;
    for (const replicas of this.recommendations) {
      if (passMs < nowMs) store(replicas, passMs);
      else this.reach = FIRST_REACH;
      passMs += this.periodMs;
    }
    this.recommendations.length = 0;
  }
}
