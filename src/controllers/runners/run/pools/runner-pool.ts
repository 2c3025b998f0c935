import { Phase, type Clock } from "../../../../engine/clock.js";
import type { SignalRecorder, SignalSource } from "../../../../engine/signal-recorder.js";
import { DAY_MS } from "../../../../model/duration.js";
import type { Recorder } from "../../../../model/recorder.js";
import type { Cluster } from "../../../../state/cluster.js";
import type { DeletionCause, Pod, PodOwner } from "../../../../state/pod.js";
import type { GitHub } from "../../../../world/github/github.js";
import type { JobOutcome } from "../../../../world/github/job-figures.js";
import type { Job, PoolAccount } from "../../../../world/github/pool-account.js";
import { AdmissionGate } from "../../../../world/pods/admission-gate.js";
import { CreationRetry, DEFAULT_RETRY_WAITS, type RetryWaits } from "../../../../world/pods/creation-retry.js";
import { checkPodLimit, type PodLifecycle } from "../../../../world/pods/pod-lifecycle.js";
import type { PoolState } from "../../model/decisions.js";
import type { RunnerPoolSpec } from "../../model/spec.js";
import { RunnerCounts } from "./runner-counts.js";
import { Runner, type Work } from "./runner.js";
import { WorkflowPods, type WorkflowPodLoss } from "./workflow-pods.js";

export interface PoolContext {
  clock: Clock;
  cluster: Cluster;
  pods: PodLifecycle;
  github: GitHub;
  signals: SignalRecorder;
  recorder: Recorder;
  measureFromMs: number;
}

const LONGEST_JOB_MS = 5 * DAY_MS;
/** A scale set's runner asks for its pod again at a steady pace. */
const SCALE_SET_RETRY_WAITS: RetryWaits = { firstMs: 30_000, longestMs: 30_000 };

/** The life of a pool's runners, from pod to job to exit. A subclass decides when to add and remove them. */
export abstract class RunnerPool implements PodOwner {
  readonly spec: RunnerPoolSpec;
  readonly subject: string;
  readonly controllerKind: string;
  readonly startupMs: number;
  readonly shutdownMs: number;
  readonly runners: RunnerCounts;
  protected readonly clock: Clock;
  protected readonly reconcileSoon: () => void;
  private readonly signals: SignalSource;
  private readonly byPodSerial = new Map<number, Runner>();
  private readonly gate: AdmissionGate;
  /** The runners whose pod admission has refused. */
  private readonly retries = new Map<Runner, CreationRetry>();
  private readonly workflowPods: WorkflowPods | null;
  private runnersMade = 0;

  constructor(
    private readonly context: PoolContext,
    readonly account: PoolAccount<RunnerPoolSpec>,
    public replicas: number,
  ) {
    this.spec = account.spec;
    this.subject = account.subject;
    this.controllerKind = this.spec.controllerKind;
    this.startupMs = this.spec.startupMs;
    this.shutdownMs = this.spec.shutdownMs;
    this.clock = context.clock;
    this.runners = new RunnerCounts(this.clock, account, context.measureFromMs);
    this.reconcileSoon = this.clock.reconciler(Phase.Workloads, () => this.reconcile());
    this.signals = context.signals.offer(this.subject, {
      desired: () => this.replicas,
      online: () => this.runners.online,
      busy: () => this.runners.counts.busy,
      queued: () => account.queued,
      refused: () => this.gate.refused,
    });
    this.gate = new AdmissionGate(this.subject, context.pods.admission, context.recorder, () => this.signals.touch());
    const { workflowPod } = this.spec;
    this.workflowPods =
      workflowPod &&
      new WorkflowPods(this.subject, workflowPod, context, (runner, cause) => this.failJob(runner, cause));
    account.watch(() => this.signals.touch());
  }

  get missingPods(): number {
    return Math.max(0, this.replicas - this.runners.size) + this.runners.counts.podless;
  }

  state(): PoolState {
    return this.runners.state(this.replicas);
  }

  scaleTo(replicas: number): void {
    checkPodLimit(this.subject, replicas);
    this.replicas = replicas;
    this.signals.touch();
    this.reconcileSoon();
  }

  /** Makes the runners that exist at 0s. */
  populate(): void {
    const { template, ageMs, placement } = this.spec;
    const set = { count: this.replicas, ageMs, placement, nextName: () => this.nextName() };
    for (const pod of this.context.pods.createInitialSet(this, template, set)) {
      this.attach(this.enlist(pod.name, pod.createdAtMs), pod);
    }
    if (this.runners.size < this.replicas) this.reconcileSoon();
  }

  podChanged(pod: Pod): void {
    const runner = this.byPodSerial.get(pod.serial);
    if (runner === undefined) return;
    if (pod.deletionCause === null) this.update(runner);
    else if (!this.waitsForJob(runner, pod)) this.losePod(runner, pod.deletionCause);
  }

  shutdownMsOf(pod: Pod): number {
    return this.byPodSerial.get(pod.serial)?.stopping ? this.spec.gracefulStopMs : this.shutdownMs;
  }

  protected abstract reconcile(): void;

  /** A runner's stage has changed. Like `podChanged`, this must not create or delete pods. */
  protected abstract stageChanged(runner: Runner): void;

  /** The cluster took a runner's pod. The runner is `podless`, and any job that it had is already lost. */
  protected abstract podLost(runner: Runner, hadJob: boolean): void;

  protected addMissingRunners(): void {
    checkPodLimit(this.subject, this.replicas);
    while (this.runners.size < this.replicas) this.createPod(this.enlist(this.nextName(), this.clock.nowMs));
  }

  protected createPod(runner: Runner): void {
    const { template, scaleSet } = this.spec;
    if (this.gate.admits(template)) {
      this.endRetries(runner);
      return this.attach(runner, this.context.pods.create(this, template, runner.name));
    }
    const tryAgain = (): void => void (this.retries.has(runner) && this.createPod(runner));
    const waits = scaleSet ? SCALE_SET_RETRY_WAITS : DEFAULT_RETRY_WAITS;
    const retry = this.retries.get(runner) ?? new CreationRetry(this.clock, waits, tryAgain);
    this.retries.set(runner, retry);
    this.update(runner);
    this.gate.tried(retry, 1);
  }

  /** Unregisters a runner that has no job, and deletes its pod if it has one. */
  protected remove(runner: Runner, cause: DeletionCause = "scaled-in"): void {
    const { pod } = runner;
    this.detach(runner);
    this.endRetries(runner);
    this.runners.remove(runner);
    this.signals.touch();
    if (pod) this.context.pods.delete(pod, cause);
    this.stageChanged(runner);
  }

  private endRetries(runner: Runner): void {
    const retry = this.retries.get(runner);
    if (retry) this.gate.tried(retry, 0);
    this.retries.delete(runner);
  }

  private nextName(): string {
    return `${this.spec.name}-${++this.runnersMade}`;
  }

  private enlist(name: string, createdAtMs: number): Runner {
    const runner = new Runner(name, createdAtMs, this.startJob);
    this.runners.add(runner);
    return runner;
  }

  private attach(runner: Runner, pod: Pod): void {
    runner.pod = pod;
    this.byPodSerial.set(pod.serial, runner);
    this.update(runner);
  }

  private detach(runner: Runner): void {
    if (runner.pod) this.byPodSerial.delete(runner.pod.serial);
    runner.pod = null;
    runner.registered = runner.stopping = false;
  }

  private update(runner: Runner): void {
    const stage = runner.trueStage();
    if (stage === runner.stage) return;
    this.runners.setStage(runner, stage);
    this.signals.touch();
    if (stage === "idle") {
      runner.registered = true;
      this.context.github.runnerTurnedIdle();
    }
    if (stage === "busy" && runner.work?.timer === null) this.endWorkAfter(0, runner, runner.work);
    this.stageChanged(runner);
  }

  private readonly startJob = (runner: Runner, job: Job): void => {
    runner.work = { job, startedAtMs: this.clock.nowMs, timer: null };
    this.endWorkAfter(Math.min(job.durationMs, LONGEST_JOB_MS), runner, runner.work);
    job.cancel = () => this.endJob(runner, "cancelled");
    this.update(runner);
    this.workflowPods?.start(runner);
  };

  /** A runner that is out of reach reports its job only when its node comes back. */
  private endWorkAfter(delayMs: number, runner: Runner, work: Work): void {
    work.timer = this.clock.after(delayMs, Phase.Completion, () => {
      work.timer = null;
      if (runner.stage === "busy") this.finishJob(runner, work);
    });
  }

  private finishJob(runner: Runner, work: Work): void {
    if (work.job.durationMs > LONGEST_JOB_MS) {
      const details = { runner: runner.name, ranMs: LONGEST_JOB_MS };

      this.context.recorder.record({
        controller: "runners",
        subject: this.subject,
        action: "fail-job",
        reason: "JobRanTooLong",
        details,
      });
    }
    this.endJob(runner, "finished");
  }

  private failJob(runner: Runner, cause: WorkflowPodLoss): void {
    this.recordLoss(runner, cause);
    this.endJob(runner, "lost");
  }

  private endJob(runner: Runner, outcome: JobOutcome): void {
    this.reportJob(runner, outcome);
    if (this.spec.ephemeral || this.spec.scaleSet || runner.stopping) this.remove(runner, "finished");
    else this.update(runner);
  }

  /** Whether a runner whose pod is being deleted goes on with its job for now. */
  private waitsForJob(runner: Runner, pod: Pod): boolean {
    if (runner.stopping) return pod.phase !== "gone";
    const { work } = runner;
    const waitMs = Math.min(this.spec.gracefulStopMs, pod.graceMs);
    if (!work || runner.stage !== "busy" || waitMs === 0 || pod.deletionCause === "node-gone") return false;
    const jobLeftMs = work.startedAtMs + work.job.durationMs - this.clock.nowMs;
    const details = { runner: runner.name, node: pod.node?.name ?? null, waitMs, jobLeftMs };
    this.context.recorder.record({
      controller: "runners",
      subject: this.subject,
      action: "hold",
      reason: "GracefulStop",
      details,
    });
    return (runner.stopping = true);
  }

  private losePod(runner: Runner, cause: DeletionCause): void {
    const hadJob = runner.work !== null;
    this.recordLoss(runner, cause);
    this.reportJob(runner, "lost");
    this.detach(runner);
    this.update(runner);
    this.podLost(runner, hadJob);
  }

  private recordLoss({ name, pod, work }: Runner, cause: DeletionCause | WorkflowPodLoss): void {
    if (!work) return;
    const details = { runner: name, node: pod?.node?.name ?? null, cause, ranMs: this.clock.nowMs - work.startedAtMs };
    this.context.recorder.record({
      controller: "runners",
      subject: this.subject,
      action: "fail-job",
      reason: "JobLost",
      details,
    });
  }

  private reportJob(runner: Runner, outcome: JobOutcome): void {
    const { work } = runner;
    if (!work) return;
    work.timer?.cancel();
    runner.work = null;
    this.workflowPods?.stop(runner);
    this.context.github.complete(work.job, this.account, outcome);
  }
}
