import type { SignalSource } from "../../../engine/signal-recorder.js";
import type { ScaledJobs } from "../../../world/workloads/scaled-jobs.js";
import type { JobPoll } from "../model/decisions.js";
import type { ScaledJobSpec } from "../model/spec.js";
import { ScaleLoop } from "./scale-loop.js";
import { Trigger, type KedaContext } from "./trigger.js";

// Upstream: keda/pkg/scaling/scaledjob/metrics.go, executor/scale_jobs.go

type Ask = Pick<JobPoll, "queueLength" | "wanted">;

/** One queue length and one count of jobs from all the active triggers. */
function combine(active: readonly Trigger[], { calculation, room }: ScaledJobSpec): Ask {
  const asks = active.map(({ value, spec }) => ({ queueLength: value, wanted: Math.min(value / spec.target, room) }));
  if (asks.length === 0) return { queueLength: 0, wanted: 0 };
  const { queueLength, wanted } = asks.reduce((kept, next) => {
    if (calculation === "max") return next.queueLength > kept.queueLength ? next : kept;
    if (calculation === "min") return next.queueLength < kept.queueLength ? next : kept;
    return { queueLength: kept.queueLength + next.queueLength, wanted: kept.wanted + next.wanted };
  });
  const divisor = calculation === "avg" ? asks.length : 1;
  return { queueLength: Math.ceil(queueLength / divisor), wanted: Math.ceil(Math.min(wanted / divisor, room)) };
}

function jobsToCreate({
  strategy,
  queueLength,
  wanted,
  unfinished,
  pending,
  minReplicas,
  room,
  deduction,
}: Omit<JobPoll, "triggers">): number {
  const running = unfinished - minReplicas;
  if (running < 0) return -running;
  switch (strategy) {
    case "default":
      return Math.min(queueLength, wanted - running);
    case "accurate":
      return Math.min(queueLength, wanted + running - pending > room ? room - running : wanted - pending);
    case "eager":
      return Math.min(wanted, room - running - pending);
    case "custom":
      return Math.min(queueLength, room, wanted - deduction);
  }
}

/** Its polls only create jobs. */
export class ScaledJob extends ScaleLoop<ScaledJobSpec, ScaledJobs> {
  private triggers: readonly Trigger[];
  private readonly jobSignals: SignalSource;
  private readonly counts = { jobs: 0, jobsIdle: 0 };

  constructor(spec: ScaledJobSpec, workload: ScaledJobs, context: KedaContext) {
    super(spec, workload, context);
    const { demand, signals } = context.world;
    const { idleMs, activeDeadlineMs } = spec;
    this.triggers = spec.triggers.map((each) => new Trigger(each, context));
    const takesCiJobs = spec.triggers.some(({ source }) => source.kind === "github");
    workload.follow({ queues: demand.messageQueuesOf(spec.target), takesCiJobs, idleMs, activeDeadlineMs });
    workload.onIdleEnd = () => void (this.counts.jobsIdle += Number(this.isMeasured));
    this.jobSignals = signals.offer(this.subject, {
      runningJobs: () => workload.readyPods,
      pendingJobs: () => workload.replicas - workload.readyPods,
    });
    workload.onPodChange = () => this.jobSignals.touch();
    if (!spec.paused) this.startPolls();
  }

  apply(spec: ScaledJobSpec): void {
    const [isChanged, wasPaused] = [spec.generation !== this.spec.generation, this.spec.paused];
    this.spec = spec;
    this.conditions.touch();
    this.triggers = spec.triggers.map((each) => new Trigger(each, this.context));
    if (spec.paused) return this.stopPolls();
    if (isChanged && !spec.keepsJobsOnChange && this.workload.replicas > 0) {
      this.record(0, { reason: "JobsDeleted", details: {} });
      this.workload.deleteJobs();
    }
    if (isChanged || wasPaused) this.startPolls();
  }

  protected poll(): void {
    const { spec, workload, triggers } = this;
    for (const trigger of triggers) trigger.read();
    const active = triggers.filter((trigger) => trigger.active);
    const isActive = active.length > 0 || spec.minReplicas > 0;
    this.setActive(isActive);
    if (!isActive && !this.traced) return;
    const { strategy, minReplicas, room } = spec;
    const { queueLength, wanted } = combine(active, spec);
    const unfinished = workload.replicas;
    const pending = unfinished - (spec.pendingUntil === "bound" ? workload.boundJobs : workload.startedJobs);
    const deduction =
      strategy === "custom"
        ? spec.queueLengthDeduction + Math.trunc((unfinished - minReplicas) * spec.runningJobPercentage)
        : 0;
    const count = isActive
      ? Math.max(0, jobsToCreate({ strategy, queueLength, wanted, unfinished, pending, minReplicas, room, deduction }))
      : 0;
    if (count === 0 && !this.traced) return;
    const reports = triggers.map((each) => each.report());
    const details = {
      triggers: reports,
      strategy,
      queueLength,
      wanted,
      unfinished,
      pending,
      minReplicas,
      room,
      deduction,
    };
    if (count === 0) return this.record(unfinished, { reason: "Polled", details }, true);
    const noticedAfterMs = unfinished === 0 ? this.noteActivation(triggers) : 0;
    this.record(unfinished + count, { reason: "JobsCreated", details: Object.assign(details, { noticedAfterMs }) });
    if (this.isMeasured) this.counts.jobs += count;
    workload.createJobs(count);
  }

  protected scaled(): void {
    this.jobSignals.touch();
  }

  protected isPaused(): boolean {
    return this.spec.paused;
  }

  protected override figures(): Record<string, number> {
    return { ...super.figures(), ...this.counts };
  }
}
