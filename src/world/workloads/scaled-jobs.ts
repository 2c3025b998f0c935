import { Phase, type Timer } from "../../engine/clock.js";
import { LinkedQueue, type QueuePlace } from "../../engine/linked-queue.js";
import type { Pod, PodChange } from "../../state/pod.js";
import type { Delivery, MessageQueue } from "../demand/message-queue.js";
import { Workload } from "./workload.js";

/** How a ScaledJob's jobs come by their work, and how long they may last. */
export interface JobRules {
  /** With none, and no CI jobs, each job has work from its start. */
  queues: readonly MessageQueue[];
  /** Its runner pool hands out the work, and ends the pod. */
  takesCiJobs: boolean;
  idleMs: number | null;
  activeDeadlineMs: number | null;
}

interface OnePodJob {
  readonly serial: number;
  pod: Pod | null;
  started: boolean;
  hasWork: boolean;
  delivery: Delivery | null;
  /** Ends the wait for work, or the work. */
  timer: Timer | null;
  deadline: Timer | null;
  /** Its places in the queues of those names, while it is in them. */
  inJobs: QueuePlace<OnePodJob> | null;
  inPodless: QueuePlace<OnePodJob> | null;
  inIdle: QueuePlace<OnePodJob> | null;
}

/** The jobs of a ScaledJob. Each is one pod that takes work once; `replicas` counts the unfinished ones. */
export class ScaledJobs extends Workload {
  startedJobs = 0;
  onIdleEnd = (): void => undefined;
  onPodChange = (): void => undefined;
  private rules: JobRules = { queues: [], takesCiJobs: false, idleMs: null, activeDeadlineMs: null };
  private readonly jobs = new LinkedQueue<OnePodJob>();
  private readonly podless = new LinkedQueue<OnePodJob>();
  private readonly byPod = new Map<Pod, OnePodJob>();
  private readonly idle = new LinkedQueue<OnePodJob>();
  private readonly dispatchSoon = this.context.clock.reconciler(Phase.Dispatch, () => this.dispatch());
  private serial = 0;

  get boundJobs(): number {
    return this.activePods - this.pendingPods;
  }

  follow(rules: JobRules): void {
    this.rules = rules;
    for (const queue of rules.queues) queue.onAvailable = () => void (this.idle.length > 0 && this.dispatchSoon());
  }

  override start(replicas: number): void {
    this.addJobs(replicas);
    super.start(replicas);
  }

  createJobs(count: number): void {
    this.scaleTo(this.replicas + count);
    this.addJobs(count);
  }

  deleteJobs(): void {
    for (const job of this.jobs) this.delete(job);
  }

  /** The pod got a CI job. */
  tookWork(pod: Pod): void {
    const job = this.byPod.get(pod);
    if (job) this.beginWork(job);
  }

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    this.onPodChange();
    if (change !== "created" && change !== "ready" && change !== "terminating") return;
    const job = change === "created" ? this.podless.front?.item : this.byPod.get(pod);
    if (!job) return;
    if (change === "created") {
      job.inPodless = this.podless.leave(job.inPodless);
      this.byPod.set((job.pod = pod), job);
    } else if (change === "ready") this.turnedReady(job, pod);
    else this.lostPod(job, pod);
  }

  protected reconcile(): void {
    this.createPods(this.podless.length);
  }

  private addJobs(count: number): void {
    const { activeDeadlineMs } = this.rules;
    for (let made = 0; made < count; made++) {
      const job: OnePodJob = {
        serial: this.serial++,
        pod: null,
        started: false,
        hasWork: false,
        delivery: null,
        timer: null,
        deadline: null,
        inJobs: null,
        inPodless: null,
        inIdle: null,
      };
      if (activeDeadlineMs !== null)
        job.deadline = this.context.clock.after(activeDeadlineMs, Phase.Completion, () => this.delete(job));
      job.inJobs = this.jobs.join(job);
      job.inPodless = this.podless.join(job);
    }
  }

  private turnedReady(job: OnePodJob, pod: Pod): void {
    const { idleMs, takesCiJobs } = this.rules;
    // Its time ran out on a failed node, which reports that only once it recovers.
    if (job.started && job.timer === null && (job.hasWork ? !takesCiJobs : idleMs !== null)) this.endAfter(0, job, pod);
    if (!job.hasWork) this.dispatchSoon();
    if (job.started) return;
    job.started = true;
    this.startedJobs++;
    job.inIdle = this.idle.join(job);
    if (idleMs !== null) this.endAfter(idleMs, job, pod, idleMs === 0 ? Phase.Drain : Phase.Completion);
  }

  private endAfter(ms: number, job: OnePodJob, pod: Pod, phase: Phase = Phase.Completion): void {
    job.timer = this.context.clock.after(ms, phase, () => {
      job.timer = null;
      if (pod.node?.condition !== "failed") this.context.pods.delete(pod, "finished");
    });
  }

  private beginWork(job: OnePodJob): void {
    job.hasWork = true;
    job.timer?.cancel();
    job.timer = null;
    job.inIdle = this.idle.leave(job.inIdle);
  }

  private dispatch(): void {
    const { queues, takesCiJobs } = this.rules;
    if (takesCiJobs || (queues.length > 0 && queues.every(({ waiting }) => waiting === 0))) return;
    for (const job of this.idle.length > 1 ? [...this.idle].sort((a, b) => a.serial - b.serial) : this.idle) {
      if (!job.pod?.ready) continue;
      for (const queue of queues) job.delivery ??= queue.take();
      if (queues.length > 0 && !job.delivery) return;
      this.beginWork(job);
      this.endAfter(this.spec.runMs ?? 0, job, job.pod);
    }
  }

  private lostPod(job: OnePodJob, pod: Pod): void {
    const { delivery, hasWork } = job;
    const isFinished = pod.deletionCause === "finished";
    if (job.started) this.startedJobs--;
    job.timer?.cancel();
    job.inIdle = this.idle.leave(job.inIdle);
    this.byPod.delete(pod);
    job.pod = job.delivery = job.timer = null;
    job.started = job.hasWork = false;
    if (isFinished) delivery?.queue.finish(delivery);
    else delivery?.queue.giveBack(delivery);
    if (isFinished && !hasWork) this.onIdleEnd();
    if (isFinished) this.forget(job);
    else job.inPodless = this.podless.join(job);
  }

  private delete(job: OnePodJob): void {
    if (job.pod) this.context.pods.delete(job.pod, "scaled-in");
    this.forget(job);
  }

  private forget(job: OnePodJob): void {
    job.deadline?.cancel();
    job.inPodless = this.podless.leave(job.inPodless);
    job.inJobs = this.jobs.leave(job.inJobs);
    this.scaleTo(this.jobs.length);
  }
}
