import { Phase, type Clock } from "../../engine/clock.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Recorder } from "../../model/recorder.js";
import type { ClaimTemplate } from "../../model/storage.js";
import type { InitialPod, WorkloadSpec } from "../../model/workloads.js";
import type { Cluster } from "../../state/cluster.js";
import type { Pod, PodChange, PodOwner } from "../../state/pod.js";
import { AdmissionGate } from "../pods/admission-gate.js";
import { CreationRetry, DEFAULT_RETRY_WAITS } from "../pods/creation-retry.js";
import { checkPodLimit, type PodLifecycle, type PodOptions } from "../pods/pod-lifecycle.js";

export interface WorkloadContext {
  clock: Clock;
  cluster: Cluster;
  pods: PodLifecycle;
  recorder: Recorder;
  startEpochMs: number;
}

export type ScaleListener = (from: number, to: number) => void;

/** What every kind of workload has: a wanted count, its pods, and a reconciler that runs after either changes. */
export abstract class Workload implements PodOwner {
  readonly subject: string;
  readonly controllerKind: string | null;
  readonly startupMs: number;
  readonly shutdownMs: number;
  readonly claimTemplates: readonly ClaimTemplate[];
  /** The pods that it wants. */
  replicas = 0;
  readyPods = 0;
  pendingPods = 0;
  /** Stays at 0 but for a Job or a CronJob. */
  readonly progress = { succeeded: 0, failedRuns: 0, runs: 0 };
  readonly gate: AdmissionGate;
  /** Its pods that are not being deleted, oldest first. */
  protected readonly active = new Set<Pod>();
  protected readonly markDirty: () => void;
  /** For a workload that is one controller. */
  protected readonly retry: CreationRetry;
  private readonly scaleListeners: ScaleListener[] = [];
  private readonly statusListeners: (() => void)[] = [];
  private readonly foundNames: ReadonlySet<string>;
  private lastNumber = 0;

  constructor(
    readonly spec: WorkloadSpec,
    protected readonly context: WorkloadContext,
  ) {
    this.subject = `workloads.${spec.id}`;
    this.controllerKind = spec.controllerKind;
    this.startupMs = spec.startupMs;
    this.shutdownMs = spec.shutdownMs;
    this.claimTemplates = spec.claimTemplates;
    this.foundNames = new Set(spec.initialPods.map((pod) => pod.name));
    this.markDirty = context.clock.reconciler(Phase.Workloads, () => this.reconcile());
    this.retry = new CreationRetry(context.clock, DEFAULT_RETRY_WAITS, this.markDirty);
    this.gate = new AdmissionGate(this.subject, context.pods.admission, context.recorder, () => this.statusChanged());
  }

  /** `status.replicas`. */
  get activePods(): number {
    return this.active.size;
  }

  get missingPods(): number {
    return Math.max(0, this.replicas - this.active.size);
  }

  /** Those that are not being deleted, oldest first. */
  listPods(): Pod[] {
    return [...this.active];
  }

  /** Not called for the count at 0s. */
  onScale(listener: ScaleListener): void {
    this.scaleListeners.push(listener);
  }

  /** Hears of changes to `progress` and to the count of refused pods. */
  onStatusChange(listener: () => void): void {
    this.statusListeners.push(listener);
  }

  /** Makes the pods that exist at 0s. */
  start(replicas: number): void {
    const { pods } = this.context;
    const { initialPods, template, ageMs, placement } = this.spec;
    this.replicas = replicas;
    this.adopt(initialPods);
    const count = Math.max(0, replicas - initialPods.length);
    pods.createInitialSet(this, template, { count, ageMs, placement, nextName: () => this.nextName() });
    this.markDirty();
  }

  scaleTo(count: number): void {
    const from = this.replicas;
    if (count === from) return;
    checkPodLimit(this.subject, count);
    this.replicas = count;
    this.markDirty();
    for (const listener of this.scaleListeners) listener(from, count);
  }

  podChanged(pod: Pod, change: PodChange): void {
    switch (change) {
      case "created":
        this.active.add(pod);
        this.pendingPods++;
        break;
      case "bound":
        this.pendingPods--;
        break;
      case "ready":
        this.readyPods++;
        break;
      case "unready":
        this.readyPods--;
        break;
      case "terminating":
        this.active.delete(pod);
        if (pod.boundAtMs === null) this.pendingPods--;
        this.markDirty();
        break;
    }
    // Any news of its own pods makes a controller try again.
    if (this.gate.refused > 0 && change !== "created") this.markDirty();
  }

  protected adopt(dumped: readonly InitialPod[]): void {
    for (const found of dumped) {
      this.context.pods.createInitial(this, found.template, found.name, {
        ageMs: found.ageMs,
        node: found.node,
        found,
      });
    }
  }

  /** Null when admission refuses the pod. */
  protected tryCreate(template: PodTemplate, name: string, options?: PodOptions): Pod | null {
    return this.gate.admits(template) ? this.context.pods.create(this, template, name, options) : null;
  }

  /** One try at making `count` pods. Those that admission refuses are left to `retry`. */
  protected createPods(count: number, retry = this.retry, template = this.spec.template, options?: PodOptions): void {
    let left = count;
    for (; left > 0 && this.gate.admits(template); left--)
      this.context.pods.create(this, template, this.nextName(), options);
    this.gate.tried(retry, left);
  }

  protected statusChanged(): void {
    for (const listener of this.statusListeners) listener();
  }

  protected isAvailable(pod: Pod): boolean {
    return pod.ready && pod.readyChangedAtMs + this.spec.minReadyMs <= this.context.clock.nowMs;
  }

  /** Has the workload reconciled when a ready pod becomes available. */
  protected awaitAvailability(pod: Pod): void {
    const { clock } = this.context;
    if (!pod.ready) return;
    clock.at(Math.max(clock.nowMs, pod.readyChangedAtMs + this.spec.minReadyMs), Phase.Completion, this.markDirty);
  }

  protected nextName(): string {
    for (;;) {
      const name = `${this.spec.name}-${++this.lastNumber}`;
      if (!this.foundNames.has(name)) return name;
    }
  }

  protected abstract reconcile(): void;
}
