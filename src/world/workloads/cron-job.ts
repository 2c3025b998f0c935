// Upstream: kubernetes/pkg/controller/cronjob/cronjob_controllerv2.go, utils.go
import { Phase } from "../../engine/clock.js";
import { groupedBy } from "../../engine/collections.js";
import type { BatchSpec, CronJobSpec } from "../../model/batch.js";
import { cronSchedule, type CronSchedule } from "../../model/cron.js";
import { ScenarioProblem } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import type { CronHold } from "../../model/workload-decisions.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import { BatchWorkload } from "./batch-workload.js";
import type { WorkloadContext } from "./workload.js";

export class CronJob extends BatchWorkload {
  private readonly schedule: CronSchedule;
  private suspended = this.batch.suspend;
  /** The latest scheduled time that has come and has not been started, and what has held it back. */
  private due: { scheduledAtMs: number; hold: CronHold | null } | null = null;
  private readonly holdTopic = this.context.recorder.topic(this.subject);

  constructor(
    spec: WorkloadSpec,
    batch: BatchSpec,
    private readonly cron: CronJobSpec,
    context: WorkloadContext,
  ) {
    super(spec, batch, context);
    this.schedule = cronSchedule(cron.schedule, cron);
  }

  /** The Jobs that a dump shows running go on, but do not count as runs. */
  override start(): void {
    for (const [name, pods] of groupedBy(this.spec.initialPods, ({ job }) => job ?? this.spec.name)) {
      const run = this.addRun(name);
      this.onBehalfOf(run, () => this.adopt(pods));
      this.replicas += run.wanted;
    }
    this.awaitTimeAfter(-1);
  }

  setSuspended(suspended: boolean): void {
    if (suspended === this.suspended) return;
    this.suspended = suspended;
    this.reportSuspension(suspended, 0);
    this.markDirty();
  }

  protected reconcile(): void {
    this.syncRuns();
    this.startIfAllowed();
    this.scaleTo(this.syncRuns());
    // Each such Job tries again every minute, so their cost grows with the square of the time.
    if (this.unfinished.size - this.active.size > LIMITS.jobsWithoutPods) {
      throw new ScenarioProblem(
        this.subject,
        `its Jobs pile up without pods, past the limit of ${LIMITS.jobsWithoutPods}. ` +
          "Let admission make their pods, or give concurrencyPolicy: Forbid or an activeDeadlineSeconds.",
      );
    }
  }

  private awaitTimeAfter(timeMs: number): void {
    const { clock, startEpochMs } = this.context;
    const scheduledAtMs = this.schedule.nextAfter(startEpochMs + timeMs) - startEpochMs;
    clock.at(scheduledAtMs, Phase.Completion, () => {
      this.skipDue(null);
      this.due = { scheduledAtMs, hold: null };
      this.markDirty();
      this.awaitTimeAfter(scheduledAtMs);
    });
  }

  private startIfAllowed(): void {
    const { due, cron, subject } = this;
    if (!due) return;
    const [running] = this.unfinished.keys();
    const isForbidden = running !== undefined && cron.concurrencyPolicy === "Forbid";
    if (!this.suspended && !isForbidden) return this.startRun(due.scheduledAtMs);
    if (due.hold === null) this.awaitStartingDeadline();
    const details = this.suspended
      ? { hold: "suspend" as const, job: null }
      : { hold: "Forbid" as const, job: running?.name ?? null };
    due.hold = details.hold;
    this.holdTopic.recordOnce(due.hold, () => ({
      controller: "workload",
      subject,
      action: "hold-job",
      reason: "JobHeld",
      details,
    }));
  }

  /** A run may still start in the instant of its deadline, so it is given up only after the controllers have acted. */
  private awaitStartingDeadline(): void {
    const { due } = this;
    const { startingDeadlineMs } = this.cron;
    this.context.clock.after(startingDeadlineMs ?? Infinity, Phase.Drain, () => {
      if (this.due === due) this.skipDue(startingDeadlineMs);
    });
  }

  private skipDue(startingDeadlineMs: number | null): void {
    const { due, subject } = this;
    this.due = null;
    // A suspended CronJob skips every run, which is no news.
    const isRoutine = due?.hold === "suspend";
    if (!due?.hold || (isRoutine && !this.holdTopic.traced)) return;
    const details = { scheduledAtMs: due.scheduledAtMs, hold: due.hold, startingDeadlineMs };
    this.context.recorder.record(
      { controller: "workload", subject, action: "skip-job", reason: "JobSkipped", details },
      isRoutine,
    );
  }

  private startRun(scheduledAtMs: number): void {
    const replaced = this.cron.concurrencyPolicy === "Replace" ? [...this.unfinished.keys()] : [];
    for (const old of replaced) old.delete();
    const run = this.addRun(`${this.spec.name}-run-${++this.progress.runs}`);
    this.due = null;
    this.holdTopic.enter(null);
    const details = { job: run.name, pods: run.wanted, scheduledAtMs, replaces: replaced[0]?.name ?? null };
    this.context.recorder.record({
      controller: "workload",
      subject: this.subject,
      action: "start-job",
      reason: "JobStarted",
      details,
    });
  }
}
