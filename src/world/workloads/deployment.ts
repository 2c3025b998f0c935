import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod, PodChange } from "../../state/pod.js";
import { CreationRetry, DEFAULT_RETRY_WAITS } from "../pods/creation-retry.js";
import { resizeInProportion, rolloutBounds, stepRollout } from "./rolling-update.js";
import { firstToDelete } from "./scale-in-order.js";
import { Workload } from "./workload.js";

interface ReplicaSet {
  readonly revision: number;
  readonly template: PodTemplate;
  readonly pods: Set<Pod>;
  terminating: number;
  wanted: number;
  available: number;
  readonly retry: CreationRetry;
  /** The size at its last try to make pods; null once it has another cause to try. */
  triedFor: number | null;
}

/** A Deployment together with its ReplicaSets. */
export class Deployment extends Workload {
  private newest = this.replicaSet(0, this.spec.template);
  /** Oldest first; a set is dropped once it has nothing left. */
  private old: ReplicaSet[] = [];
  private readonly templates: PodTemplate[] = [];
  /** The count for which the sets were last sized. */
  private sizedFor = 0;
  /** Null outside a rollout. */
  private rolloutStartMs: number | null = null;

  override start(replicas: number): void {
    super.start(replicas);
    this.newest.wanted = this.sizedFor = replicas;
  }

  rollOut(): void {
    const { clock, recorder } = this.context;
    const { subject } = this;
    const revision = this.newest.revision + 1;
    this.old.push(this.newest);
    this.newest = this.replicaSet(revision, this.unusedTemplate());
    this.rolloutStartMs = clock.nowMs;
    recorder.record({
      controller: "workload",
      subject,
      action: "rollout",
      reason: "RolloutStarted",
      details: { revision },
    });
    this.markDirty();
    for (const pod of this.active) if (!this.isAvailable(pod)) this.awaitAvailability(pod);
  }

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    const set = this.old.find(({ revision }) => revision === pod.revision) ?? this.newest;
    if (change === "created") set.pods.add(pod);
    else set.triedFor = null;
    if (change === "terminating") set.terminating += Number(set.pods.delete(pod));
    else if (change === "gone") set.terminating--;
    if (this.rolloutStartMs === null) return;
    if (change === "ready") this.awaitAvailability(pod);
    else if (change === "gone" || change === "unready") this.markDirty();
  }

  protected reconcile(): void {
    if (this.old.length > 0)
      this.old = this.old.filter((set) => set.wanted + set.pods.size + set.terminating + set.retry.refused > 0);
    if (this.old.length === 0) this.newest.wanted = this.replicas;
    else if (this.spec.strategy.type === "Recreate") this.emptyOldSets();
    else if (this.replicas !== this.sizedFor) this.resize();
    else this.roll();
    this.sizedFor = this.replicas;
    for (const set of this.old) this.matchPods(set);
    this.matchPods(this.newest);
    this.reportIfRolledOut();
  }

  /** `matchLabelKeys` tells revisions apart by a label. Reusing those of vanished sets keeps the shapes of pods few. */
  private unusedTemplate(): PodTemplate {
    const unused = this.templates.find((each) => this.old.every(({ template }) => template !== each));
    if (unused) return unused;
    const { template } = this.spec;
    const made = {
      ...template,
      labels: { ...template.labels, "pod-template-hash": `revision-${this.templates.length + 1}` },
    };
    this.templates.push(made);
    return made;
  }

  private replicaSet(revision: number, template: PodTemplate): ReplicaSet {
    const retry = new CreationRetry(this.context.clock, DEFAULT_RETRY_WAITS, () => {
      set.triedFor = null;
      this.markDirty();
    });
    const set: ReplicaSet = {
      revision,
      template,
      pods: new Set(),
      terminating: 0,
      wanted: 0,
      available: 0,
      retry,
      triedFor: null,
    };
    return set;
  }

  /** The new set stays empty until the last old pod is gone. */
  private emptyOldSets(): void {
    for (const set of this.old) {
      if (set.wanted > 0) this.markDirty();
      set.wanted = 0;
    }
  }

  private resize(): void {
    const inUse = [...this.old, this.newest].filter((set) => set.wanted > 0);
    const ceiling = (replicas: number): number =>
      replicas === 0 ? 0 : replicas + rolloutBounds(this.spec.strategy, replicas).maxSurge;
    if (inUse.length > 1) resizeInProportion(inUse, ceiling(this.sizedFor), ceiling(this.replicas));
    else (inUse[0] ?? this.newest).wanted = this.replicas;
    this.markDirty();
  }

  private roll(): void {
    for (const set of [...this.old, this.newest]) {
      set.available = 0;
      for (const pod of set.pods) if (this.isAvailable(pod)) set.available++;
    }
    const bounds = rolloutBounds(this.spec.strategy, this.replicas);
    if (stepRollout(this.old, this.newest, this.replicas, bounds)) this.markDirty();
  }

  private reportIfRolledOut(): void {
    const { clock, recorder } = this.context;
    const { subject, newest, replicas } = this;
    if (this.rolloutStartMs === null || this.active.size !== replicas || newest.pods.size !== replicas) return;
    for (const pod of newest.pods) if (!this.isAvailable(pod)) return;
    const details = { revision: newest.revision, tookMs: clock.nowMs - this.rolloutStartMs };
    recorder.record({ controller: "workload", subject, action: "rollout", reason: "RolloutComplete", details });
    this.rolloutStartMs = null;
  }

  private matchPods(set: ReplicaSet): void {
    const { pods: own, wanted, template, revision } = set;
    const { pods, clock } = this.context;
    if (set.triedFor !== wanted) this.createPods(Math.max(0, wanted - own.size), set.retry, template, { revision });
    set.triedFor = wanted;
    if (own.size <= wanted) return;
    for (const pod of firstToDelete(own, own.size - wanted, this.active, clock.nowMs)) pods.delete(pod, "scaled-in");
  }
}
