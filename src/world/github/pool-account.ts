import { LinkedQueue, type QueuePlace } from "../../engine/linked-queue.js";
import type { JobRoute, RunnerRegistration } from "../../model/github.js";
import type { Listing } from "./activity.js";
import { JobFigures } from "./job-figures.js";

export interface Job {
  /** Rises with each arrival. */
  readonly serial: number;
  readonly arrivedAtMs: number;
  readonly durationMs: number;
  readonly listing: Listing;
  /** Set while it is queued. */
  place: QueuePlace<Job> | null;
  /** Set by its runner while it runs: stops the work, and reports the job as cancelled. */
  cancel: (() => void) | null;
}

/** Waiting jobs that the same pools can run, oldest first. */
export interface JobQueue {
  readonly jobs: LinkedQueue<Job>;
  readonly pools: readonly PoolAccount[];
  /** The first of the pools, or else the entry of the scenario that the jobs come from. */
  readonly subject: string;
  timeoutPending: boolean;
  /** Set while it holds a job that some pool can run. */
  placeAmongWaiting: QueuePlace<JobQueue> | null;
}

export interface IdleRunner {
  readonly idleSinceMs: number;
  /** The runner leaves the idle line, and reports the job's end to GitHub. */
  take(job: Job): void;
}

export type JobChange = "queued" | "started" | "completed";

/** What GitHub knows about one pool. */
export class PoolAccount<Spec extends RunnerRegistration = RunnerRegistration> {
  readonly subject: string;
  /** Longest idle first. */
  readonly idle = new LinkedQueue<IdleRunner>();
  readonly queues: JobQueue[] = [];
  /** Kept only where an autoscaler may overlook some of them. Holds no route whose count is 0. */
  readonly queuedByRoute = new Map<JobRoute, number>();
  readonly figures: JobFigures;
  queued = 0;
  running = 0;
  private readonly watchers: ((change: JobChange) => void)[] = [];

  constructor(
    readonly spec: Spec,
    measureFromMs: number,
  ) {
    this.subject = `runners.${spec.id}`;
    this.figures = new JobFigures(measureFromMs);
  }

  get assignedJobs(): number {
    return this.queued + this.running;
  }

  /** Infinity when no job is queued. */
  oldestArrivalMs(): number {
    return this.queues.reduce(
      (oldestMs, { jobs }) => Math.min(oldestMs, jobs.front?.item.arrivedAtMs ?? Infinity),
      Infinity,
    );
  }

  /** The arrival times of the queued jobs that its summary answers for: each job counts under one pool only. */
  ownQueuedArrivalsMs(): number[] {
    const ownQueues = this.queues.filter(({ pools }) => pools[0] === this);
    return ownQueues.flatMap(({ jobs }) => Array.from(jobs, (job) => job.arrivedAtMs));
  }

  countQueued(route: JobRoute, step: 1 | -1, change: JobChange): void {
    if (!this.spec.scaleSet) {
      const count = (this.queuedByRoute.get(route) ?? 0) + step;
      if (count > 0) this.queuedByRoute.set(route, count);
      else this.queuedByRoute.delete(route);
    }
    this.queued += step;
    this.announce(change);
  }

  watch(watcher: (change: JobChange) => void): void {
    this.watchers.push(watcher);
  }

  announce(change: JobChange): void {
    for (const watcher of this.watchers) watcher(change);
  }
}
