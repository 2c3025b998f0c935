import type { JobRoute, RunnerPoolSpec } from "../../model/runners/spec.js";
import type { Listing } from "./activity.js";
import { JobFigures } from "./job-figures.js";
import { Line, type Place } from "./line.js";

export interface Job {
  /** Rises with each arrival. */
  readonly serial: number;
  readonly arrivedAtMs: number;
  readonly durationMs: number;
  readonly listing: Listing;
}

/** Waiting jobs that the same pools can run, oldest first. */
export interface JobQueue {
  readonly jobs: Line<Job>;
  readonly pools: readonly PoolAccount[];
  /** The first of the pools, or else the entry of the scenario that the jobs come from. */
  readonly subject: string;
  timeoutPending: boolean;
  /** Set while it holds a job that some pool can run. */
  placeAmongWaiting: Place<JobQueue> | null;
}

export interface IdleRunner {
  readonly idleSinceMs: number;
  /** The runner leaves the idle line, and reports the job's end to GitHub. */
  take(job: Job): void;
}

export type JobNews = "queued" | "started" | "completed";

/** What GitHub knows about one pool. */
export class PoolAccount {
  readonly subject: string;
  /** Longest idle first. */
  readonly idle = new Line<IdleRunner>();
  readonly queues: JobQueue[] = [];
  /** Kept only where an autoscaler may overlook some of them. Holds no route whose count is 0. */
  readonly queuedByRoute = new Map<JobRoute, number>();
  readonly figures: JobFigures;
  queued = 0;
  running = 0;
  private readonly watchers: ((news: JobNews) => void)[] = [];

  constructor(
    readonly spec: RunnerPoolSpec,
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

  countQueued(route: JobRoute, change: 1 | -1, news: JobNews): void {
    if (this.spec.autoscaler) {
      const count = (this.queuedByRoute.get(route) ?? 0) + change;
      if (count > 0) this.queuedByRoute.set(route, count);
      else this.queuedByRoute.delete(route);
    }
    this.queued += change;
    this.announce(news);
  }

  watch(watcher: (news: JobNews) => void): void {
    this.watchers.push(watcher);
  }

  announce(news: JobNews): void {
    for (const watcher of this.watchers) watcher(news);
  }
}
