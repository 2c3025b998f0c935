import { Phase, type Clock } from "../../engine/clock.js";
import { ScenarioProblem } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node } from "../../state/node.js";
import { Pod, type DeletionCause, type PodOwner } from "../../state/pod.js";
import type { Admission } from "./admission.js";
import type { Volumes } from "./volumes.js";

export interface PodOptions {
  pinnedNode?: Node;
  revision?: number;
}

export interface InitialPodOptions extends PodOptions {
  ageMs: number;
  /** Where it runs at 0s; null leaves that to the scheduler. */
  node: string | null;
  /** Set for a pod from a cluster dump, which is taken as it was found there. */
  found?: { ready: boolean };
}

export interface InitialSet {
  count: number;
  ageMs: number;
  placement: readonly { node: string; count: number }[];
  nextName(): string;
}

/** Refuses a count before any time is spent on reaching it. */
export function checkPodLimit(subject: string, pods: number): void {
  if (pods <= LIMITS.pods) return;
  throw new ScenarioProblem(
    subject,
    `${subject} takes the run past the limit of ${LIMITS.pods} pods at once. Lower its replicas or its maximum.`,
  );
}

/** Stands in for the API server and the kubelet: pods are made, start, turn ready and end here. */
export class PodLifecycle {
  /** The pods that exist at 0s, until they are placed. */
  readonly initialPods = new Map<Pod, InitialPodOptions>();
  private readonly failingProbes = new WeakSet<Pod>();
  private serial = 0;
  private living = 0;
  private readonly freeSlots: number[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly cluster: Cluster,
    readonly admission: Admission,
    readonly volumes: Volumes,
  ) {}

  /** The owner asks its `AdmissionGate` first. */
  create(owner: PodOwner, template: PodTemplate, name: string, options: PodOptions = {}): Pod {
    return this.make({ owner, template, name, createdAtMs: this.clock.nowMs }, options);
  }

  /** Only before the run starts. The pod is running and ready at 0s if it finds a place, and pending if not. */
  createInitial(owner: PodOwner, template: PodTemplate, name: string, options: InitialPodOptions): Pod {
    const pod = this.make({ owner, template, name, createdAtMs: 0 - options.ageMs }, options);
    // The pods of a dump were charged before any pod was made.
    if (options.found) this.admission.charge(template, -1);
    this.initialPods.set(pod, options);
    return pod;
  }

  /** Makes `count` initial pods, or as many as are admitted, the first of them where `placement` says. */
  createInitialSet(owner: PodOwner, template: PodTemplate, { count, ageMs, placement, nextName }: InitialSet): Pod[] {
    checkPodLimit(owner.subject, count);
    const placed = placement.reduce((sum, entry) => sum + entry.count, 0);
    if (placed > count) {
      throw new ScenarioProblem(
        `${owner.subject}.placement`,
        `placement names ${placed} pods, but ${owner.subject} has ${count} at 0s. Raise replicas or place fewer.`,
      );
    }
    const nodes = placement.flatMap((entry) => Array.from({ length: entry.count }, () => entry.node));
    const made: Pod[] = [];
    while (made.length < count && !this.admission.refusal(template)) {
      made.push(this.createInitial(owner, template, nextName(), { ageMs, node: nodes[made.length] ?? null }));
    }
    return made;
  }

  bind(pod: Pod, node: Node | null): void {
    this.putOn(pod, node, this.clock.nowMs);
    this.awaitStartup(pod);
  }

  /** Binds a pod that has been running since it was created, before 0s. */
  bindInitial(pod: Pod, node: Node | null, ready: boolean): void {
    this.putOn(pod, node, pod.createdAtMs);
    if (!ready) return this.awaitStartup(pod);
    pod.started = true;
    this.setReady(pod, node?.condition !== "failed", pod.createdAtMs);
  }

  failReadiness(pod: Pod, forMs: number): void {
    this.failingProbes.add(pod);
    this.refreshReadiness(pod);
    this.clock.after(forMs, Phase.Scenario, () => {
      this.failingProbes.delete(pod);
      this.refreshReadiness(pod);
    });
  }

  /** Brings a pod in line with its node, after that has failed or recovered. */
  refreshReadiness(pod: Pod): void {
    const ready = pod.started && pod.node?.condition !== "failed" && !this.failingProbes.has(pod);
    if (pod.phase === "running") this.setReady(pod, ready, this.clock.nowMs);
    else this.endIfShutDown(pod);
  }

  /** A pod that has finished, or whose node is gone, frees its room at once; any other shuts down first. */
  delete(pod: Pod, cause: DeletionCause, graceMs = pod.template.terminationGraceMs): void {
    if (pod.phase === "gone") return;
    if (pod.phase !== "terminating") this.beginShutdown(pod, cause, graceMs);
    if (pod.boundAtMs === null || cause === "finished" || cause === "node-gone") return this.end(pod);
    const remainingMs = this.shutdownEndMs(pod) - this.clock.nowMs;
    if (remainingMs > 0) this.clock.after(remainingMs, Phase.Completion, () => this.endIfShutDown(pod));
    else this.endIfShutDown(pod);
  }

  private make(
    { owner, template, name, createdAtMs }: Pick<Pod, "owner" | "template" | "name" | "createdAtMs">,
    { pinnedNode, revision = 0 }: PodOptions,
  ): Pod {
    checkPodLimit(owner.subject, ++this.living);
    const shape = this.cluster.placement.shapeOf(owner, template, this.volumes.claimsFor(owner, template, name));
    const pod = new Pod(this.serial++, name, shape, createdAtMs);
    this.admission.charge(template, 1);
    pod.slot = this.freeSlots.pop() ?? this.living - 1;
    pod.pinnedNode = pinnedNode ?? null;
    pod.revision = revision;
    this.cluster.announcePod(pod, "created");
    return pod;
  }

  private putOn(pod: Pod, node: Node | null, atMs: number): void {
    pod.phase = "running";
    pod.node = node;
    pod.nominatedNode = null;
    pod.boundAtMs = atMs;
    pod.readyChangedAtMs = atMs;
    if (node) this.cluster.placement.place(pod, node.host);
    if (node && pod.shape.hasClaims) this.volumes.provision(pod, node);
    this.cluster.announcePod(pod, "bound");
  }

  private awaitStartup(pod: Pod): void {
    this.clock.after(pod.owner.startupMs, Phase.Completion, () => {
      pod.started = true;
      this.refreshReadiness(pod);
    });
  }

  private setReady(pod: Pod, ready: boolean, atMs: number): void {
    if (pod.ready === ready) return;
    pod.ready = ready;
    pod.readyChangedAtMs = atMs;
    this.cluster.announcePod(pod, ready ? "ready" : "unready");
  }

  private beginShutdown(pod: Pod, cause: DeletionCause, graceMs: number): void {
    pod.deletedAtMs = this.clock.nowMs;
    pod.deletionCause = cause;
    pod.graceMs = graceMs;
    this.setReady(pod, false, this.clock.nowMs);
    if (pod.node) this.cluster.placement.markTerminating(pod, pod.node.host);
    else pod.phase = "terminating";
    this.cluster.announcePod(pod, "terminating");
  }

  private shutdownEndMs(pod: Pod): number {
    return (pod.deletedAtMs ?? Infinity) + Math.min(pod.owner.shutdownMsOf?.(pod) ?? pod.owner.shutdownMs, pod.graceMs);
  }

  private endIfShutDown(pod: Pod): void {
    // No kubelet confirms the end of a pod on a failed node, so it stays until the node recovers or goes.
    if (pod.phase !== "terminating" || pod.node?.condition === "failed") return;
    if (this.shutdownEndMs(pod) <= this.clock.nowMs) this.end(pod);
  }

  private end(pod: Pod): void {
    if (pod.node) this.cluster.placement.unplace(pod, pod.node.host);
    pod.phase = "gone";
    this.admission.charge(pod.template, -1);
    this.living--;
    this.freeSlots.push(pod.slot);
    this.cluster.announcePod(pod, "gone");
  }
}
