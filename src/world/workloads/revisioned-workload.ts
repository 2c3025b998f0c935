import { Phase } from "../../engine/clock.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod } from "../../state/pod.js";
import { Workload } from "./workload.js";

/** A workload whose pods can be rolled out anew, and which waits for them to be available. */
export abstract class RevisionedWorkload extends Workload {
  protected revision = 0;
  protected template: PodTemplate = this.spec.template;
  /** The label by which `matchLabelKeys` tells revisions apart. */
  protected abstract readonly revisionLabel: string;
  private rolloutStartMs: number | null = null;

  protected get rollingOut(): boolean {
    return this.rolloutStartMs !== null;
  }

  rollOut(): void {
    const { template } = this.spec;
    const revision = ++this.revision;
    this.template = { ...template, labels: { ...template.labels, [this.revisionLabel]: `revision-${revision}` } };
    this.rolloutStartMs = this.services.clock.nowMs;
    const { subject } = this;
    const details = { revision };
    this.services.reporter.report({
      controller: "workload",
      subject,
      action: "rollout",
      reason: "RolloutStarted",
      details,
    });
    this.markDirty();
  }

  protected isAvailable(pod: Pod): boolean {
    return pod.ready && pod.readyChangedAtMs + this.spec.minReadyMs <= this.services.clock.nowMs;
  }

  /** Has the workload reconciled when the pod becomes available. */
  protected awaitAvailability(pod: Pod): void {
    const { clock } = this.services;
    if (!pod.ready) return;
    clock.at(Math.max(clock.nowMs, pod.readyChangedAtMs + this.spec.minReadyMs), Phase.Completion, this.markDirty);
  }

  protected reportIfRolledOut(): void {
    const { clock, reporter } = this.services;
    if (this.rolloutStartMs === null || this.active.size !== this.replicas) return;
    for (const pod of this.active) if (pod.revision !== this.revision || !this.isAvailable(pod)) return;
    const details = { revision: this.revision, tookMs: clock.nowMs - this.rolloutStartMs };
    reporter.report({
      controller: "workload",
      subject: this.subject,
      action: "rollout",
      reason: "RolloutComplete",
      details,
    });
    this.rolloutStartMs = null;
  }
}
