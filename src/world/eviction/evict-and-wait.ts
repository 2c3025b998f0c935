import type { Clock } from "../../engine/clock.js";
import { type Pod, podId } from "../../state/pod.js";

/** How one autoscaler paces a drain, and what it hears of it. */
export interface EvictionRules {
  /** Returns false when a budget refuses. */
  evict(pod: Pod): boolean;
  later(delayMs: number, step: () => void): void;
  /** The wait after a round of evictions that left some refused. The first round is 0. */
  retryAfterMs(round: number): number;
  /** No round starts this long after the first. */
  evictionTimeoutMs: number;
  /** More pods to evict. The drain goes on if they are still refused at the time-out, and does not wait for their end. */
  bestEffort?: readonly Pod[];
  pollMs: number;
  /** Counted from the last eviction. The pods must be seen to be gone at a poll before this. */
  shutdownTimeoutMs: number;
  onRound(round: number, evicted: Pod[], refused: Pod[]): void;
}

export interface EvictionFailure {
  cause: "eviction-timed-out" | "pods-still-running";
  pod: string;
}

/** Evicts the pods, tries again those that a budget refuses, and then waits until all are gone. */
export function evictAndWait(
  clock: Clock,
  pods: readonly Pod[],
  rules: EvictionRules,
  done: (failure: EvictionFailure | null) => void,
): void {
  const giveUpAtMs = clock.nowMs + rules.evictionTimeoutMs;
  const awaitShutdown = (untilMs: number): void => {
    const lingering = pods.find((pod) => pod.phase !== "gone");
    if (!lingering) return done(null);
    rules.later(rules.pollMs, () =>
      clock.nowMs < untilMs ? awaitShutdown(untilMs) : done({ cause: "pods-still-running", pod: podId(lingering) }),
    );
  };
  const evict = (round: number, left: readonly Pod[]): void => {
    const running = left.filter((pod) => pod.phase === "running");
    if (round > 0 && clock.nowMs >= giveUpAtMs) {
      const stuck = running.find((pod) => pods.includes(pod));
      if (stuck) return done({ cause: "eviction-timed-out", pod: podId(stuck) });
      return awaitShutdown(clock.nowMs + rules.shutdownTimeoutMs);
    }
    const refused = running.filter((pod) => !rules.evict(pod));
    rules.onRound(
      round,
      running.filter((pod) => pod.phase !== "running"),
      refused,
    );
    if (refused.length === 0) awaitShutdown(clock.nowMs + rules.shutdownTimeoutMs);
    else rules.later(rules.retryAfterMs(round), () => evict(round + 1, refused));
  };
  evict(0, [...(rules.bestEffort ?? []), ...pods]);
}
