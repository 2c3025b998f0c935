import type { WindowHold, WindowReason } from "../model/decisions.js";
import type { HpaSpec } from "../model/spec.js";

// Upstream: kubernetes/pkg/controller/podautoscaler/horizontal.go (stabilizeRecommendation)

interface Recommendation {
  replicas: number;
  atMs: number;
}

/** A monotonic queue: it keeps only the recommendations that no later one matches or outdoes. */
class Extremes {
  /** Oldest, and so most extreme, first. */
  private readonly kept: Recommendation[] = [];

  /** 1 for the highest, -1 for the lowest. */
  constructor(private readonly sign: 1 | -1) {}

  add(made: Recommendation): void {
    const { kept, sign } = this;
    while (kept.length > 0 && sign * (kept[kept.length - 1]?.replicas ?? 0) <= sign * made.replicas) kept.pop();
    kept.push(made);
  }

  forget(untilMs: number): void {
    const { kept } = this;
    while (kept.length > 1 && (kept[0]?.atMs ?? 0) <= untilMs) kept.shift();
  }

  /** The most extreme one inside the window, if it outdoes `replicas`. */
  beyond(replicas: number, nowMs: number, windowMs: number): Recommendation | null {
    for (const made of this.kept) {
      if (nowMs - made.atMs < windowMs) return this.sign * made.replicas > this.sign * replicas ? made : null;
    }
    return null;
  }
}

function hold(reason: WindowReason, replicas: number, windowMs: number, made: Recommendation): WindowHold {
  return { reason, replicas, windowMs, recommendation: made.replicas, recommendedAtMs: made.atMs };
}

/** What the metrics asked for lately, which is what the stabilisation windows look back on. */
export class Recommendations {
  private readonly highs = new Extremes(1);
  private readonly lows = new Extremes(-1);
  /** The newest of both queues. Most passes repeat it, which then only moves its time. */
  private latest: Recommendation | null = null;

  constructor(private readonly defaultWindowMs: number) {}

  store(replicas: number, nowMs: number, behavior: HpaSpec["behavior"]): void {
    if (this.latest?.replicas === replicas) {
      this.latest.atMs = nowMs;
      return;
    }
    this.latest = { replicas, atMs: nowMs };
    this.highs.add(this.latest);
    this.lows.add(this.latest);
    this.forget(behavior);
  }

  /** Drops what had left both windows by the latest pass. Call it before they change, so that none of it comes back. */
  forget(behavior: HpaSpec["behavior"]): void {
    const untilMs = (this.latest?.atMs ?? 0) - this.longestWindowMs(behavior);
    this.highs.forget(untilMs);
    this.lows.forget(untilMs);
  }

  longestWindowMs(behavior: HpaSpec["behavior"]): number {
    if (!behavior) return this.defaultWindowMs;
    return Math.max(behavior.scaleUp.stabilizationWindowMs, behavior.scaleDown.stabilizationWindowMs);
  }

  /** Null when `wanted` stands. */
  stabilize(wanted: number, current: number, nowMs: number, behavior: HpaSpec["behavior"]): WindowHold | null {
    if (!behavior) {
      // Unlike the windows of `behavior`, this one lets an old spike raise the count.
      const high = this.highs.beyond(wanted, nowMs, this.defaultWindowMs);
      return high && hold("ScaleDownStabilized", high.replicas, this.defaultWindowMs, high);
    }
    if (wanted === current) return null;
    if (wanted > current) {
      const windowMs = behavior.scaleUp.stabilizationWindowMs;
      const low = this.lows.beyond(wanted, nowMs, windowMs);
      return low && hold("ScaleUpStabilized", Math.max(current, low.replicas), windowMs, low);
    }
    const windowMs = behavior.scaleDown.stabilizationWindowMs;
    const high = this.highs.beyond(wanted, nowMs, windowMs);
    return high && hold("ScaleDownStabilized", Math.min(current, high.replicas), windowMs, high);
  }
}
