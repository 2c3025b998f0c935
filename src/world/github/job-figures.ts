import { percentile } from "../../engine/collections.js";

export type JobOutcome = "finished" | "lost" | "timed-out" | "cancelled";

/** Sums up one pool's jobs. Those that arrived during the lead-in are left out, whenever they end. */
export class JobFigures {
  private readonly waitsMs: number[] = [];
  private readonly outcomes = { finished: 0, lost: 0, "timed-out": 0, cancelled: 0 };

  constructor(private readonly measureFromMs: number) {}

  leftQueue(arrivedAtMs: number, nowMs: number): void {
    if (arrivedAtMs >= this.measureFromMs) this.waitsMs.push(nowMs - arrivedAtMs);
  }

  ended(arrivedAtMs: number, outcome: JobOutcome): void {
    if (arrivedAtMs >= this.measureFromMs) this.outcomes[outcome]++;
  }

  /** Jobs that are still queued count with their wait so far. */
  read(
    queuedArrivalsMs: readonly number[],
    nowMs: number,
  ): Record<
    `jobs${"" | "Unfinished" | "Lost" | "TimedOut" | "Cancelled"}` | `wait${"Mean" | "P50" | "P95" | "Max"}`,
    number | null
  > {
    const openWaitsMs = queuedArrivalsMs.filter((atMs) => atMs >= this.measureFromMs).map((atMs) => nowMs - atMs);
    const waitsMs = Float64Array.from(this.waitsMs.concat(openWaitsMs)).sort();
    const { finished, lost, cancelled, "timed-out": timedOut } = this.outcomes;
    const secondsAt = (percent: number): number | null => {
      const waitMs = percentile(waitsMs, percent);
      return waitMs === null ? null : waitMs / 1000;
    };
    return {
      jobs: waitsMs.length,
      jobsUnfinished: waitsMs.length - finished - lost - timedOut - cancelled,
      jobsLost: lost,
      jobsTimedOut: timedOut,
      jobsCancelled: cancelled,
      waitMean: waitsMs.length > 0 ? waitsMs.reduce((sum, waitMs) => sum + waitMs) / waitsMs.length / 1000 : null,
      waitP50: secondsAt(50),
      waitP95: secondsAt(95),
      waitMax: secondsAt(100),
    };
  }
}
