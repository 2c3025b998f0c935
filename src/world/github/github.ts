import { Phase, type Clock } from "../../engine/clock.js";
import { LinkedQueue } from "../../engine/linked-queue.js";
import { HOUR_MS } from "../../model/duration.js";
import type { JobRoute, JobSourceSpec, PoolMismatch } from "../../model/github.js";
import { Activity } from "./activity.js";
import type { Arrival } from "./arrivals.js";
import type { JobOutcome } from "./job-figures.js";
import type { Job, JobChange, JobQueue, PoolAccount } from "./pool-account.js";
import { Routing } from "./routing.js";

/** What GitHub tells those who run its jobs. */
export interface GitHubListener {
  /** A `workflow_job` event. */
  webhook(action: "queued" | "completed", route: JobRoute): void;
  unmatched(route: JobRoute, subject: string, mismatches: PoolMismatch[]): void;
  cancelled(subject: string, afterMs: number, wasRunning: boolean): void;
  timedOut(subject: string, count: number, waitedMs: number): void;
}

const QUEUE_TIMEOUT_MS = 24 * HOUR_MS;

function longestIdle(pools: readonly PoolAccount[]): PoolAccount | null {
  let chosen = null;
  let earliestMs = Infinity;
  for (const pool of pools) {
    const sinceMs = pool.idle.front?.item.idleSinceMs ?? Infinity;
    if (sinceMs >= earliestMs) continue;
    chosen = pool;
    earliestMs = sinceMs;
  }
  return chosen;
}

/** Queues jobs and hands them out: the oldest job first, to the runner that has been idle longest. */
export class GitHub {
  readonly activity = new Activity();
  private readonly dispatchSoon: () => void;
  private readonly routing: Routing;
  private readonly waiting = new LinkedQueue<JobQueue>();
  private arrivals = 0;

  constructor(
    private readonly clock: Clock,

    pools: readonly PoolAccount[],
    private readonly listener: GitHubListener,
  ) {
    this.dispatchSoon = clock.reconciler(Phase.Dispatch, () => this.dispatch());
    this.routing = new Routing(pools, listener.unmatched);
  }

  submit({ route, runNumber, durationMs }: Arrival, { id, cancelAfterMs }: JobSourceSpec): void {
    const queue = this.routing.queueFor(route, id);
    const listing = this.activity.queue(route, runNumber);
    const job: Job = {
      serial: this.arrivals++,
      arrivedAtMs: this.clock.nowMs,
      durationMs,
      listing,
      place: null,
      cancel: null,
    };
    job.place = queue.jobs.join(job);
    if (cancelAfterMs !== null) this.clock.after(cancelAfterMs, Phase.Completion, () => this.cancel(job, queue));
    if (queue.pools.length > 0) queue.placeAmongWaiting ??= this.waiting.join(queue);
    for (const pool of queue.pools) pool.countQueued(route, 1, "queued");
    this.listener.webhook("queued", route);
    this.watchForTimeout(queue);
    if (longestIdle(queue.pools)) this.dispatchSoon();
  }

  runnerTurnedIdle(): void {
    if (this.waiting.length > 0) this.dispatchSoon();
  }

  /** A runner of `pool` is done with `job`, one way or another. */
  complete(job: Job, pool: PoolAccount, outcome: JobOutcome): void {
    job.cancel = null;
    this.activity.complete(job.listing, "inProgress");
    pool.running--;
    pool.figures.ended(job.arrivedAtMs, outcome);
    pool.announce("completed");
    this.listener.webhook("completed", job.listing.activity.route);
  }

  private dispatch(): void {
    for (let queue = this.oldestServable(); queue; queue = this.oldestServable()) {
      const pool = longestIdle(queue.pools);
      const job = queue.jobs.front?.item;
      if (!pool || !job) return;
      this.dequeue(job, queue, "started");
      this.activity.start(job.listing);
      pool.running++;
      pool.figures.leftQueue(job.arrivedAtMs, this.clock.nowMs);
      pool.idle.front?.item.take(job);
    }
  }

  private oldestServable(): JobQueue | null {
    let chosen = null;
    let lowestSerial = Infinity;
    for (let place = this.waiting.front; place; place = place.behind) {
      const queue = place.item;
      const serial = queue.jobs.front?.item.serial ?? Infinity;
      if (serial >= lowestSerial || longestIdle(queue.pools) === null) continue;
      chosen = queue;
      lowestSerial = serial;
    }
    return chosen;
  }

  private cancel(job: Job, queue: JobQueue): void {
    if (!job.place && !job.cancel) return;
    this.listener.cancelled(queue.subject, this.clock.nowMs - job.arrivedAtMs, !job.place);
    if (job.cancel) job.cancel();
    else this.endQueued(job, queue, "cancelled");
  }

  private endQueued(job: Job, queue: JobQueue, outcome: JobOutcome): void {
    const figures = queue.pools[0]?.figures;
    this.dequeue(job, queue, "completed");
    this.activity.complete(job.listing, "queued");
    figures?.leftQueue(job.arrivedAtMs, this.clock.nowMs);
    figures?.ended(job.arrivedAtMs, outcome);
    this.listener.webhook("completed", job.listing.activity.route);
  }

  private dequeue(job: Job, queue: JobQueue, change: JobChange): void {
    job.place = queue.jobs.leave(job.place);
    if (queue.jobs.length === 0) queue.placeAmongWaiting = this.waiting.leave(queue.placeAmongWaiting);
    for (const pool of queue.pools) pool.countQueued(job.listing.activity.route, -1, change);
  }

  /** One timer a queue, for its oldest job. If that job has started by then, the timer just moves on. */
  private watchForTimeout(queue: JobQueue): void {
    const oldest = queue.jobs.front?.item;
    if (queue.timeoutPending || !oldest) return;
    queue.timeoutPending = true;
    this.clock.at(oldest.arrivedAtMs + QUEUE_TIMEOUT_MS, Phase.Completion, () => {
      queue.timeoutPending = false;
      this.failOverdueJobs(queue);
      this.watchForTimeout(queue);
    });
  }

  private failOverdueJobs(queue: JobQueue): void {
    const { nowMs } = this.clock;
    let count = 0;
    for (const job of queue.jobs) {
      if (job.arrivedAtMs + QUEUE_TIMEOUT_MS > nowMs) break;
      count++;
      this.endQueued(job, queue, "timed-out");
    }
    if (count > 0) this.listener.timedOut(queue.subject, count, QUEUE_TIMEOUT_MS);
  }
}
