// Upstream: karpenter/pkg/controllers/provisioning/{batcher,controller}.go

import { type Clock, Phase, type Timer } from "../../../../engine/clock.js";
import type { KarpenterSettings } from "../../model/spec.js";

const TRIGGER_PERIOD_MS = 10_000;

/** Gathers triggers into windows, and runs a pass when one closes. */
export class Batcher {
  private window: { endMs: number; seen: Set<object>; closeMs: number; timer: Timer | null } | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly settings: KarpenterSettings,
    private readonly pass: () => void,
  ) {}

  /** Each of those that `waits` triggers now, and every 10 seconds until it is `over`. */
  follow<Cause extends object>(
    causes: readonly Cause[],
    isOver: (cause: Cause) => boolean,
    waits?: (cause: Cause) => boolean,
  ): void {
    const left = causes.filter((cause) => !isOver(cause));
    for (const cause of left) if (waits?.(cause) ?? true) this.trigger(cause);
    if (left.length > 0) this.clock.after(TRIGGER_PERIOD_MS, Phase.Drain, () => this.follow(left, isOver, waits));
  }

  private trigger(cause: object): void {
    const { clock, settings } = this;
    const window = (this.window ??= {
      endMs: clock.nowMs + settings.batchMaxMs,
      seen: new Set(),
      closeMs: -1,
      timer: null,
    });
    if (window.seen.has(cause)) return;
    window.seen.add(cause);
    const closeMs = Math.min(clock.nowMs + settings.batchIdleMs, window.endMs);
    if (closeMs === window.closeMs) return;
    window.closeMs = closeMs;
    window.timer?.cancel();
    window.timer = clock.at(closeMs, Phase.Provisioning, () => {
      this.window = null;
      this.pass();
    });
  }
}
