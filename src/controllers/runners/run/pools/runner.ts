import type { Timer } from "../../../../engine/clock.js";
import type { Pod } from "../../../../state/pod.js";
import type { QueuePlace } from "../../../../engine/linked-queue.js";
import type { IdleRunner, Job } from "../../../../world/github/pool-account.js";

export type RunnerStage =
  /** Its pod has no node. */
  | "pending"
  /** Its pod runs, and it registers with GitHub when that turns ready. */
  | "starting"
  | "idle"
  | "busy"
  /** Registered, but its node has failed. It keeps any job that it has. */
  | "offline"
  /** Its pod is gone and will be made again. */
  | "podless";

export interface Work {
  job: Job;
  startedAtMs: number;
  /** Null once the job has run its time and only the report to GitHub is left. */
  timer: Timer | null;
}

export class Runner implements IdleRunner {
  /** Null once it has left its pool. */
  stage: RunnerStage | null = null;
  pod: Pod | null = null;
  registered = false;
  work: Work | null = null;
  /** Its pod is being deleted, and it waits for its job. */
  stopping = false;
  idleSinceMs = 0;
  podFailures = 0;
  /** When it was asked to leave. The request is never withdrawn. */
  dismissedAtMs: number | null = null;
  /** GitHub refused to unregister it, because it had a job. */
  refusedToLeave = false;
  placeInPool: QueuePlace<Runner> | null = null;
  placeInIdleLine: QueuePlace<IdleRunner> | null = null;

  constructor(
    readonly name: string,
    readonly createdAtMs: number,
    private readonly start: (runner: Runner, job: Job) => void,
  ) {}

  take(job: Job): void {
    this.start(this, job);
  }

  /** The stage that its pod and its job put it in. */
  trueStage(): RunnerStage {
    if (this.pod === null) return "podless";
    if (this.pod.phase === "pending") return "pending";
    if (!this.pod.ready && !this.stopping) return this.registered ? "offline" : "starting";
    return this.work ? "busy" : "idle";
  }
}
