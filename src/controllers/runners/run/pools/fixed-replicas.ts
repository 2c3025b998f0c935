import { Phase, type Clock } from "../../../../engine/clock.js";
import { countAction } from "../../../../model/decision-shape.js";
import type { Recorder } from "../../../../model/recorder.js";
import type { SeriesReader } from "../../../../model/series-reader.js";
import { followSeries } from "../../../../world/follow-series.js";
import type { RunnerPool } from "./runner-pool.js";

const REPORT_PERIOD_MS = 60_000;

/** Sets a pool's count as the scenario says, and reports on a pool that has no autoscaler to speak for it. */
export class FixedReplicas {
  private reportedAtMs = -1;

  constructor(
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly pool: RunnerPool,
  ) {}

  set(replicas: number): void {
    if (replicas === this.pool.replicas) return;
    this.report(replicas, false);
    this.pool.scaleTo(replicas);
  }

  /** Acts only when the series changes, so a count set by an event stands until then. */
  follow(series: SeriesReader): void {
    let replicas = this.pool.replicas;
    followSeries(this.clock, series, (value) => {
      if (Math.ceil(value) !== replicas) this.set((replicas = Math.ceil(value)));
    });
  }

  /** Says once that jobs wait at a count of 0, and gives the pool's state each minute if it is traced. */
  startReporting(): void {
    const { clock, pool } = this;
    const topic = this.recorder.topic(pool.subject);
    pool.account.watch(() => {
      const stuck = pool.replicas === 0 && pool.account.queued > 0;
      if (topic.enter(stuck ? "stuck" : null) && stuck) this.report(0, false);
    });
    if (!topic.traced) return;
    clock.every(REPORT_PERIOD_MS, Phase.RunnerAutoscaler, () => {
      if (this.reportedAtMs !== clock.nowMs) this.report(pool.replicas, true);
    });
  }

  private report(to: number, routine: boolean): void {
    const { subject, replicas: from } = this.pool;
    this.reportedAtMs = this.clock.nowMs;
    this.recorder.record(
      {
        controller: "runners",
        subject,
        action: countAction(from, to),
        from,
        to,
        reason: "FixedReplicas",
        details: { pool: this.pool.state() },
      },
      routine,
    );
  }
}
