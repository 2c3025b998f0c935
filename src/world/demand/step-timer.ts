import { Phase, type Clock } from "../../engine/clock.js";
import type { SignalSource } from "../../engine/signal-recorder.js";
import type { SeriesCursor } from "./series-cursor.js";

/** Does what is due, and returns when it is next due. */
type Step = (nowMs: number) => number;

/** Steps that fall in one instant share one timer, since most series step together every 15s. */
export class StepTimer {
  private readonly due = new Map<number, Step[]>();
  private latestMs = NaN;
  private latest: Step[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly phase: Phase = Phase.Scenario,
  ) {}

  /** Has signals that depend on the levels read again at each of their steps. */
  show(levels: readonly SeriesCursor[], source: SignalSource): void {
    if (!source.recorded) return;
    for (const level of levels) {
      this.schedule(level.nextStepAfter(this.clock.nowMs), (nowMs) => {
        source.touch();
        return level.nextStepAfter(nowMs);
      });
    }
  }

  schedule(timeMs: number, step: Step): void {
    if (timeMs === Infinity) return;
    if (timeMs !== this.latestMs) {
      this.latestMs = timeMs;
      this.latest = this.due.get(timeMs) ?? this.open(timeMs);
    }
    this.latest.push(step);
  }

  private open(timeMs: number): Step[] {
    const steps: Step[] = [];
    this.due.set(timeMs, steps);
    this.clock.at(timeMs, this.phase, () => {
      this.due.delete(timeMs);
      if (this.latestMs === timeMs) this.latestMs = NaN;
      for (const step of steps) this.schedule(step(timeMs), step);
    });
    return steps;
  }
}
