// Upstream: keda/pkg/fallback/fallback.go (the ScaledObject's status.health)

import { Gauge } from "../../../engine/gauge.js";
import type { SignalSource } from "../../../engine/signal-recorder.js";
import type { World } from "../../../world/world.js";
import type { FallbackSpec, ScaledObjectSpec } from "../model/spec.js";

/** Each trigger's failures in a row, and the Fallback condition that follows from them. */
export class FailureCounts {
  /** Null while no trigger is past the threshold. */
  private sinceMs: number | null = null;
  readonly time: Gauge;
  private readonly failures = new Map<string, number>();
  private readonly signals: SignalSource;

  constructor(
    private readonly world: World,
    private readonly subject: string,
  ) {
    this.time = new Gauge(world.clock, world.scenario.measureFromMs);
    this.signals = world.signals.offer(subject, { fallback: () => this.sinceMs !== null });
  }

  /** Returns whether the trigger is now past the threshold. */
  count(key: string, failed: boolean, fallback: FallbackSpec): boolean {
    if (!failed && this.failures.size === 0) return false;
    const failures = failed ? (this.failures.get(key) ?? 0) + 1 : 0;
    if (failed) this.failures.set(key, failures);
    else this.failures.delete(key);
    this.review(fallback);
    return failures > fallback.failureThreshold;
  }

  /** The counts outlive a change to the spec, but for those of triggers that it drops. */
  keepFor({ triggers, fallback }: ScaledObjectSpec): void {
    for (const key of this.failures.keys()) {
      if (!fallback || !triggers.some((trigger) => trigger.key === key)) this.failures.delete(key);
    }
    this.review(fallback);
  }

  private review(fallback: FallbackSpec | null): void {
    const {
      subject,
      sinceMs,
      world: { clock, recorder },
    } = this;
    const [trigger] = [...this.failures].find(([, failures]) => fallback && failures > fallback.failureThreshold) ?? [];
    if (fallback && trigger !== undefined && sinceMs === null) {
      this.sinceMs = clock.nowMs;
      recorder.record({
        controller: "keda",
        subject,
        action: "fallback",
        reason: "FallbackStarted",
        details: { trigger, ...fallback },
      });
    } else if (trigger === undefined && sinceMs !== null) {
      this.sinceMs = null;
      recorder.record({
        controller: "keda",
        subject,
        action: "recover",
        reason: "FallbackEnded",
        details: { lastedMs: clock.nowMs - sinceMs },
      });
    } else return;
    this.time.set(Number(this.sinceMs !== null));
    this.signals.touch();
  }
}
