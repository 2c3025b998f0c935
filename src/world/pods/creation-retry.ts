// Upstream: client-go/util/workqueue (the exponential rate limiter, and the delaying queue)
import { Phase, type Clock, type Timer } from "../../engine/clock.js";

export interface RetryWaits {
  firstMs: number;
  longestMs: number;
}

/** Those of a ReplicaSet, a StatefulSet, a DaemonSet and most custom controllers. */
export const DEFAULT_RETRY_WAITS: RetryWaits = { firstMs: 5, longestMs: 1_000_000 };
export const JOB_RETRY_WAITS: RetryWaits = { firstMs: 1000, longestMs: 60_000 };

/** When a controller tries again after admission has refused its pods. Freed quota wakes nobody. */
export class CreationRetry {
  /** The pods that its last try could not make. */
  refused = 0;
  private failures = 0;
  private dueAtMs = Infinity;
  private timer: Timer | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly waits: RetryWaits,
    private readonly tryAgain: () => void,
  ) {}

  /** Call after every try. A failed one doubles the next wait, but does not put off a timer that is already set. */
  tried(refused: number): void {
    this.refused = refused;
    if (refused === 0) {
      this.failures = 0;
      return;
    }
    const atMs = this.clock.nowMs + Math.min(this.waits.longestMs, this.waits.firstMs * 2 ** this.failures++);
    if (atMs >= this.dueAtMs) return;
    this.timer?.cancel();
    this.dueAtMs = atMs;
    this.timer = this.clock.at(atMs, Phase.Completion, () => {
      this.dueAtMs = Infinity;
      this.tryAgain();
    });
  }
}
