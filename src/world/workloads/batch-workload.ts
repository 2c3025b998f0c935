import type { BatchSpec } from "../../model/batch.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Pod, PodChange } from "../../state/pod.js";
import type { CreationRetry } from "../pods/creation-retry.js";
import { JobRun, type JobHost } from "./job-run.js";
import { RunTimes } from "./run-times.js";
import { Workload, type WorkloadContext } from "./workload.js";

/** What a Job and a CronJob share: their pods belong to runs, and they want the sum of what those want. */
export abstract class BatchWorkload extends Workload implements JobHost {
  /** The unfinished runs, oldest first, each with the count that it last wanted. */
  protected readonly unfinished = new Map<JobRun, number>();
  /** The run that pods belong to as they are made. */
  private maker: JobRun | null = null;
  private wanted = 0;
  private readonly marked = new Set<JobRun>();
  private readonly runsByPod = new Map<Pod, JobRun>();
  private readonly runTimes = new RunTimes(this.spec.runMs, this.context);

  constructor(
    spec: WorkloadSpec,
    protected readonly batch: BatchSpec,
    context: WorkloadContext,
  ) {
    super(spec, context);
  }

  abstract setSuspended(suspended: boolean): void;

  markRun(run: JobRun): void {
    this.marked.add(run);
    this.markDirty();
  }

  makePods(run: JobRun, count: number, retry: CreationRetry): void {
    this.onBehalfOf(run, () => this.createPods(count, retry));
  }

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    this.runTimes.podChanged(pod, change);
    if (change === "created" && this.maker) this.runsByPod.set(pod, this.maker);
    if (change === "terminating" && pod.deletionCause === "finished") this.progress.succeeded++;
    this.runsByPod.get(pod)?.podChanged(pod, change);
    if (change === "gone") this.runsByPod.delete(pod);
  }

  protected addRun(name: string): JobRun {
    const run = new JobRun(name, this.batch.job, this, this.context);
    this.unfinished.set(run, 0);
    return run;
  }

  protected onBehalfOf(run: JobRun, createPods: () => void): void {
    this.maker = run;
    createPods();
    this.maker = null;
  }

  /** Syncs the runs that have changed, and returns the pods that all want. */
  protected syncRuns(): number {
    for (const run of this.marked) {
      this.marked.delete(run);
      const before = this.unfinished.get(run);
      if (before === undefined) continue;
      run.sync();
      this.wanted += run.wanted - before;
      if (run.outcome === null) this.unfinished.set(run, run.wanted);
      else this.unfinished.delete(run);
      if (run.outcome === "failed") this.progress.failedRuns++;
      this.statusChanged();
    }
    return this.wanted;
  }

  protected reportSuspension(suspended: boolean, pods: number): void {
    const about = { controller: "workload", subject: this.subject, details: { pods } } as const;
    this.context.recorder.record(
      suspended
        ? { ...about, action: "suspend", reason: "Suspended" }
        : { ...about, action: "resume", reason: "Resumed" },
    );
  }
}
