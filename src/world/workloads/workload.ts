import { Phase, type Clock } from "../../engine/clock.js";
import type { Recorder } from "../../model/recorder.js";
import type { WorkloadSpec } from "../../model/workloads.js";
import type { Cluster } from "../../state/cluster.js";
import type { Pod, PodChange, PodOwner } from "../../state/pod.js";
import { checkPodLimit, type PodLifecycle } from "../pods/pod-lifecycle.js";

export interface WorkloadContext {
  clock: Clock;
  cluster: Cluster;
  pods: PodLifecycle;
  recorder: Recorder;
}

export type ScaleListener = (from: number, to: number) => void;

/** What every kind of workload has: a wanted count, its pods, and a reconciler that runs after either changes. */
export abstract class Workload implements PodOwner {
  readonly subject: string;
  readonly controllerKind: string | null;
  readonly startupMs: number;
  readonly shutdownMs: number;
  /** The pods that it wants. */
  replicas = 0;
  readyPods = 0;
  pendingPods = 0;
  /** Its pods that are not being deleted, oldest first. */
  protected readonly active = new Set<Pod>();
  protected readonly markDirty: () => void;
  private readonly scaleListeners: ScaleListener[] = [];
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
    this.foundNames = new Set(spec.initialPods.map((pod) => pod.name));
    this.markDirty = context.clock.reconciler(Phase.Workloads, () => this.reconcile());
  }

  /** `status.replicas`. */
  get activePods(): number {
    return this.active.size;
  }

  get missingPods(): number {
    return Math.max(0, this.replicas - this.active.size);
  }

  /** Not called for the count at 0s. */
  onScale(listener: ScaleListener): void {
    this.scaleListeners.push(listener);
  }

  /** Makes the pods that exist at 0s. */
  start(replicas: number): void {
    const { pods } = this.context;
    const { initialPods, template, ageMs, placement } = this.spec;
    this.replicas = replicas;
    for (const found of initialPods) {
      pods.createInitial(this, found.template, found.name, { ageMs: found.ageMs, node: found.node, found });
    }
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
