// Upstream: kubernetes/pkg/controller/job/job_controller.go, backoff_utils.go
import { Phase, type Timer } from "../../engine/clock.js";
import type { JobSpec } from "../../model/batch.js";
import type { JobFailure } from "../../model/workload-decisions.js";
import type { Pod, PodChange } from "../../state/pod.js";
import { CreationRetry, JOB_RETRY_WAITS } from "../pods/creation-retry.js";
import { firstToDelete } from "./scale-in-order.js";
import type { WorkloadContext } from "./workload.js";

const FIRST_BACKOFF_MS = 10_000;
const LONGEST_BACKOFF_MS = 600_000;

/** The workload that a Job belongs to. */
export interface JobHost {
  readonly subject: string;
  /** One try at making `count` pods. */
  makePods(run: JobRun, count: number, retry: CreationRetry): void;
  /** Has `run.sync` called in this instant. */
  markRun(run: JobRun): void;
}

/** One Job, from its start until it completes or fails. */
export class JobRun {
  outcome: "complete" | "failed" | "deleted" | null = null;
  succeeded = 0;
  /** Its pods that are not being deleted. */
  readonly active = new Set<Pod>();
  suspended = false;
  /** Deleted pods that keep their place until they are gone. */
  private stopping = 0;
  /** Those that count toward `backoffLimit`. */
  private failures = 0;
  private failuresSinceSuccess = 0;
  private hasNewFailure = false;
  private isFailedByPolicy = false;
  private backoffEndMs = 0;
  /** Null until it first runs. */
  private startedAtMs: number | null = null;
  private deadline: Timer | null = null;
  private readonly retry: CreationRetry;
  private readonly mark = (): void => this.host.markRun(this);

  constructor(
    readonly name: string,
    private readonly spec: JobSpec,
    private readonly host: JobHost,
    private readonly context: WorkloadContext,
  ) {
    this.retry = new CreationRetry(context.clock, JOB_RETRY_WAITS, this.mark);
    this.mark();
  }

  /** The pods that it wants now, even in back-off. */
  get wanted(): number {
    const { parallelism, completions } = this.spec;
    if (this.outcome !== null || this.suspended) return 0;
    if (completions !== null) return Math.max(0, Math.min(parallelism, completions - this.succeeded));
    return this.succeeded > 0 ? this.active.size : parallelism;
  }

  setSuspended(suspended: boolean): void {
    const isResumedInTime = this.suspended && !suspended && !this.isPastDeadline();
    if (isResumedInTime) this.startedAtMs = null;
    this.suspended = suspended;
    this.mark();
  }

  /** Ends it with neither a success nor a failure. */
  delete(): void {
    this.end("deleted");
    this.mark();
  }

  podChanged(pod: Pod, change: PodChange): void {
    const { replacesOnceGone } = this.spec;
    if (change === "created") this.active.add(pod);
    if (change === "terminating") this.active.delete(pod);
    if (replacesOnceGone && change === "terminating") this.stopping++;
    if (replacesOnceGone && change === "gone") this.stopping--;
    if (change === (replacesOnceGone ? "gone" : "terminating")) this.countEnd(pod);
    if (this.outcome === null) this.mark();
  }

  sync(): void {
    if (this.outcome !== null) return;
    if (!this.suspended && this.startedAtMs === null) this.begin();
    const failure = this.failure();
    if (failure) return this.fail(failure);
    if (this.isComplete()) return this.complete();
    if (this.hasNewFailure) this.reportBackoff();
    const { clock, pods } = this.context;
    const surplus = this.active.size - this.wanted;
    if (surplus > 0)
      for (const pod of firstToDelete(this.active, surplus, [], clock.nowMs)) pods.delete(pod, "scaled-in");
    const missing = clock.nowMs < this.backoffEndMs ? 0 : Math.max(0, -surplus - this.stopping);
    this.host.makePods(this, missing, this.retry);
  }

  private begin(): void {
    const { clock } = this.context;
    this.startedAtMs = clock.nowMs;
    this.deadline?.cancel();
    this.deadline = clock.after(this.spec.activeDeadlineMs ?? Infinity, Phase.Completion, this.mark);
  }

  private countEnd({ deletionCause }: Pod): void {
    if (this.outcome !== null || deletionCause === "scaled-in") return;
    if (deletionCause === "finished") {
      this.succeeded++;
      this.failuresSinceSuccess = this.backoffEndMs = 0;
      return;
    }
    // Every way in which a pod is lost here gives it the condition DisruptionTarget.
    const { onDisruption } = this.spec;
    if (onDisruption !== "Ignore") this.failures++;
    this.isFailedByPolicy ||= onDisruption === "FailJob";
    const waitMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** this.failuresSinceSuccess++);
    this.backoffEndMs = this.context.clock.nowMs + waitMs;
    this.hasNewFailure = true;
  }

  private isPastDeadline(): boolean {
    const endMs = (this.startedAtMs ?? Infinity) + (this.spec.activeDeadlineMs ?? Infinity);
    return this.context.clock.nowMs >= endMs;
  }

  private failure(): JobFailure | null {
    if (this.suspended) return null;
    if (this.isFailedByPolicy) return "PodFailurePolicy";
    if (this.failures > this.spec.backoffLimit) return "BackoffLimitExceeded";
    return this.isPastDeadline() ? "DeadlineExceeded" : null;
  }

  private isComplete(): boolean {
    return this.active.size === 0 && this.succeeded >= (this.spec.completions ?? 1);
  }

  private get ranMs(): number {
    const { nowMs } = this.context.clock;
    return nowMs - (this.startedAtMs ?? nowMs);
  }

  private reportBackoff(): void {
    const { clock, recorder } = this.context;
    const waitMs = this.backoffEndMs - clock.nowMs;
    this.hasNewFailure = false;
    if (waitMs <= 0) return;
    clock.after(waitMs, Phase.Completion, this.mark);
    const details = { job: this.name, failures: this.failures, backoffLimit: this.spec.backoffLimit, waitMs };
    recorder.record({
      controller: "workload",
      subject: this.host.subject,
      action: "back-off",
      reason: "JobBackOff",
      details,
    });
  }

  private complete(): void {
    const { subject } = this.host;
    const details = { job: this.name, succeeded: this.succeeded, tookMs: this.ranMs };
    this.context.recorder.record({
      controller: "workload",
      subject,
      action: "end-job",
      reason: "JobCompleted",
      details,
    });
    this.end("complete");
  }

  private fail(reason: JobFailure): void {
    const { name: job, succeeded, failures, ranMs } = this;
    const details = { job, succeeded, failures, backoffLimit: this.spec.backoffLimit, ranMs };
    this.context.recorder.record({
      controller: "workload",
      subject: this.host.subject,
      action: "fail-job",
      reason,
      details,
    });
    this.end("failed");
  }

  private end(outcome: NonNullable<JobRun["outcome"]>): void {
    this.outcome = outcome;
    this.deadline?.cancel();
    this.host.makePods(this, 0, this.retry);
    for (const pod of [...this.active]) this.context.pods.delete(pod, "scaled-in");
  }
}
