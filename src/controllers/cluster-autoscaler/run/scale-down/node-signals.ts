import type { SignalRecorder, SignalSource } from "../../../../engine/signal-recorder.js";
import { UNREMOVABLE_REASONS, type UnremovableVerdict } from "../../model/decisions.js";
import { ABSENT_NODE } from "../../../../model/signals.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { Removal } from "./removal-simulation.js";

export interface NodeSignals {
  verdict: SignalSource;
  /** Apart, because it changes far more often. */
  usage: SignalSource;
}

export function offerNodeSignals(tracked: TrackedNode, signals: SignalRecorder): NodeSignals {
  const { node, subject } = tracked;
  const keep = (): UnremovableVerdict | null => (node.gone ? null : tracked.keep);
  const blocker = (): Extract<UnremovableVerdict, { reason: "BlockedByPod" }> | null => {
    const current = keep();
    return current?.reason === "BlockedByPod" ? current : null;
  };
  const verdict = {
    unneeded: () => !node.gone && tracked.unneededSinceMs !== null,
    unremovable: () => {
      const reason = keep()?.reason;
      return reason && Object.hasOwn(UNREMOVABLE_REASONS, reason) && !tracked.pausedByCooldown ? reason : null;
    },
    blockingReason: () => blocker()?.blockingReason ?? null,
    blockingPod: () => blocker()?.pod ?? null,
  };
  const usage = {
    utilization: () => (!node.gone && Number.isFinite(tracked.utilization) ? tracked.utilization : null),
  };
  return { verdict: signals.offer(subject, verdict, ABSENT_NODE), usage: signals.offer(subject, usage, ABSENT_NODE) };
}

/** Each group's `unneeded` signal. */
export class UnneededCounts {
  private unneeded: readonly Removal[] = [];
  private readonly sources: SignalSource[];

  constructor(groups: readonly Group[], signals: SignalRecorder) {
    const countIn = (group: Group): number => this.unneeded.filter((removal) => removal.group === group).length;
    this.sources = groups
      .map((group) => signals.offer(group.subject, { unneeded: () => countIn(group) }))
      .filter((source) => source.recorded);
  }

  update(unneeded: readonly Removal[]): void {
    if (unneeded.length + this.unneeded.length > 0) for (const source of this.sources) source.touch();
    this.unneeded = unneeded;
  }
}
