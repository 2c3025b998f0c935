import type { Clock } from "../../../engine/clock.js";
import { countAction } from "../../../model/decision-shape.js";
import type { Recorder, Topic } from "../../../model/recorder.js";
import type { AutoscalerReason, UncountedJobs } from "../model/decisions.js";
import type { RunnerPool } from "./pools/runner-pool.js";
import type { Evaluation } from "./rules.js";
import { WEBHOOK_BATCH_MS } from "./webhook-server.js";

/** States that are worth a line when they begin, though the count stays as it is. */
const NOTABLE: readonly AutoscalerReason[] = ["ScaleDownDelay", "MaxReplicas", "StuckAtZero"];

/** Turns an autoscaler's passes into decisions, saying each lasting state once. */
export class PassReporter {
  /** Its state is the last pass's reason, or its error. */
  private readonly topic: Topic;
  private readonly overlooked = new Set<string>();

  constructor(
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly pool: RunnerPool,
  ) {
    this.topic = recorder.topic(pool.subject);
  }

  failed(error: string): void {
    const { subject, replicas } = this.pool;
    this.topic.recordOnce(error, () => ({
      controller: "runners",
      subject,
      action: "fail",
      from: replicas,
      to: replicas,
      reason: "RunnerAutoscalingFailure",
      details: { error, pool: this.pool.state() },
    }));
  }

  /** Call before the pool is scaled. `fresh` says that the pass saw the queue as it is now. */
  evaluated(evaluation: Evaluation, fresh: boolean, uncounted: readonly UncountedJobs[]): void {
    const { subject, replicas: from } = this.pool;
    const { desired: to, working } = evaluation;
    const reason = this.isStuck(evaluation, fresh) ? "StuckAtZero" : evaluation.reason;
    const begins = reason !== "CachedReplicas" && this.topic.enter(reason);
    for (const jobs of uncounted) this.pointOut(jobs);
    this.topic.record(from !== to || (begins && NOTABLE.includes(reason)), () => ({
      controller: "runners",
      subject,
      action: countAction(from, to),
      from,
      to,
      reason,
      details: { pool: this.pool.state(), uncounted, ...working },
    }));
  }

  /** A job that the autoscaler has had no chance to hear of, by a listing or a webhook, is not stuck yet. */
  private isStuck({ desired, working }: Evaluation, fresh: boolean): boolean {
    const waitedMs = this.clock.nowMs - this.pool.account.oldestArrivalMs();
    if (desired > 0 || waitedMs < WEBHOOK_BATCH_MS) return false;
    return this.topic.state === "StuckAtZero" || (fresh && working.cachedUntilMs === null);
  }

  /** Scaling on the busy share alone is a choice; a label or a repository that is missed is a mistake. */
  private pointOut(details: UncountedJobs): void {
    if (details.cause === "no-queue-metric" || details.cause === "webhook-goes-elsewhere") return;
    const key = JSON.stringify([details.cause, details.repository, details.runsOn]);
    if (this.overlooked.has(key)) return;
    this.overlooked.add(key);
    const { subject } = this.pool;
    this.recorder.record({ controller: "runners", subject, action: "hold", reason: "JobsNotCounted", details });
  }
}
