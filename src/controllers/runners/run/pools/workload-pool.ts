import { Phase } from "../../../../engine/clock.js";
import type { SignalSource } from "../../../../engine/signal-recorder.js";
import type { Pod, PodChange } from "../../../../state/pod.js";
import type { JobOutcome } from "../../../../world/github/job-figures.js";
import type { Job, PoolAccount } from "../../../../world/github/pool-account.js";
import { ScaledJobs } from "../../../../world/workloads/scaled-jobs.js";
import type { Workload } from "../../../../world/workloads/workload.js";
import { RunnerCounts } from "./runner-counts.js";
import type { PoolContext } from "./runner-pool.js";
import { Runner } from "./runner.js";

/** A workload whose ready pods are runners. Something else scales it. */
export class WorkloadPool {
  readonly runners: RunnerCounts;
  private readonly byPod = new Map<Pod, Runner>();
  private readonly signals: SignalSource;

  constructor(
    private readonly context: PoolContext,
    private readonly account: PoolAccount,
    private readonly workload: Workload,
  ) {
    const runners = new RunnerCounts(context.clock, account, context.measureFromMs);
    this.runners = runners;
    this.signals = context.signals.offer(account.subject, {
      desired: () => workload.replicas,
      online: () => runners.online,
      busy: () => runners.counts.busy,
      queued: () => account.queued,
      refused: () => workload.gate.refused,
    });
    account.watch(() => this.signals.touch());
    workload.onScale(() => this.signals.touch());
    workload.onStatusChange(() => this.signals.touch());
    context.cluster.onPodChange((pod, change) => pod.owner === workload && this.podChanged(pod, change));
  }

  private podChanged(pod: Pod, change: PodChange): void {
    if (change === "created") {
      const runner = new Runner(pod.name, this.context.clock.nowMs, (taker, job) => this.startJob(taker, pod, job));
      runner.pod = pod;
      this.byPod.set(pod, runner);
      this.runners.add(runner);
    }
    const runner = this.byPod.get(pod);
    if (!runner) return;
    runner.registered ||= pod.ready;
    if (change !== "terminating") return this.restage(runner);
    this.byPod.delete(pod);
    this.runners.remove(runner);
    this.release(runner, "lost");
    this.signals.touch();
  }

  private startJob(runner: Runner, pod: Pod, job: Job): void {
    const { clock, pods } = this.context;
    const end = (outcome: JobOutcome): void => {
      this.release(runner, outcome);
      if (this.workload instanceof ScaledJobs) pods.delete(pod, "finished");
      else this.restage(runner);
    };
    runner.work = {
      job,
      startedAtMs: clock.nowMs,
      timer: clock.after(job.durationMs, Phase.Completion, () => end("finished")),
    };
    job.cancel = () => end("cancelled");
    if (this.workload instanceof ScaledJobs) this.workload.tookWork(pod);
    this.restage(runner);
  }

  private release(runner: Runner, outcome: JobOutcome): void {
    const { work } = runner;
    runner.work = null;
    work?.timer?.cancel();
    if (work) this.context.github.complete(work.job, this.account, outcome);
  }

  private restage(runner: Runner): void {
    const stage = runner.trueStage();
    if (stage === runner.stage) return;
    this.runners.setStage(runner, stage);
    if (stage === "idle") this.context.github.runnerTurnedIdle();
    this.signals.touch();
  }
}
