import { Phase, type Clock } from "../../engine/clock.js";
import type { Level } from "./level.js";

/** Does what is due, and returns when it is next due. */
type Step = (nowMs: number) => number;

/** Steps that fall in one instant share one timer, since most series step together every 15s. */
export class StepTimer {
  private readonly due = new Map<number, Step[]>();
  private latestMs = NaN;
  private latest: Step[] = [];

  constructor(private readonly clock: Clock) {}

  /** Keeps `level` up to date, and calls `onStep` after each of its steps. */
  follow(level: Level, onStep: () => void): void {
    this.schedule(level.nextStepMs, (nowMs) => {
      level.step(nowMs);
      onStep();
      return level.nextStepMs;
    });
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
    // A point of a series may fall between two milliseconds; the clock may not.
    this.clock.at(Math.ceil(timeMs), Phase.Scenario, () => {
      this.due.delete(timeMs);
      for (const step of steps) this.schedule(step(this.clock.nowMs), step);
    });
    return steps;
  }
}
