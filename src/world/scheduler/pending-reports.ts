import type { Recorder, Topic } from "../../model/recorder.js";
import type { RefusalCount } from "../../model/world-decisions.js";
import type { Cluster } from "../../state/cluster.js";
import { countRefusals, missingClaimText, refusalTexts } from "../../state/placement/refusal-text.js";
import type { Pod, PodOwner } from "../../state/pod.js";
import { NomineeFilter } from "./nominees.js";

/** Tells why pods are pending: as a decision when an owner's pods start to wait, and on request. */
export class PendingReports {
  private readonly byOwner = new Map<PodOwner, Set<Pod>>();
  /** Most are bound in the pass that follows, and never enter `byOwner`. */
  private newcomers: Pod[] = [];
  /** Owners whose wait has been reported, until their last pending pod leaves. */
  private readonly topics = new Map<PodOwner, Topic>();
  private readonly failedInPass = new Map<PodOwner, Pod>();
  private readonly passListeners: (() => void)[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly recorder: Recorder,
  ) {
    cluster.onPodChange((pod) => this.newcomers.push(pod), ["created"]);
  }

  /** Hears of each pass of the scheduler; one follows every change that could alter a message. */
  onPass(listener: () => void): void {
    this.passListeners.push(listener);
  }

  waitingOwners(): Iterable<PodOwner> {
    return this.pending().keys();
  }

  /** The scheduler's message for the owner's oldest pending pod, as of now. */
  messageFor(owner: PodOwner): string | null {
    const pod = this.pending().get(owner)?.values().next().value;
    if (!pod) return null;
    if (pod.template.gated) return "Scheduling is blocked due to non-empty scheduling gates";
    const nodes = this.cluster.nodes.length;
    if (nodes === 0) return "no nodes available to schedule pods";
    if (pod.shape.missingClaim) return `0/${nodes} nodes are available: ${missingClaimText(pod.shape)}.`;
    const items = this.refusals(pod).map(({ reason, nodes: count }) => `${count} ${reason}`);
    return `0/${nodes} nodes are available: ${items.sort().join(", ")}.`;
  }

  failed(pod: Pod): void {
    this.failedInPass.set(pod.owner, pod);
  }

  left(pod: Pod): void {
    const pods = this.byOwner.has(pod.owner) ? this.pending().get(pod.owner) : undefined;
    if (!pods?.delete(pod) || pods.size > 0) return;
    this.byOwner.delete(pod.owner);
    this.topics.delete(pod.owner);
  }

  /** Call at the end of each pass. */
  flush(): void {
    const pending = this.pending();
    for (const [owner, pod] of this.failedInPass) {
      if (pod.phase !== "pending") continue;
      const { subject } = owner;
      const topic = this.topics.get(owner) ?? this.recorder.topic(subject);
      this.topics.set(owner, topic);
      topic.recordOnce("Unschedulable", () => {
        const pods = pending.get(owner)?.size ?? 0;
        const details = { pods, nodes: this.cluster.nodes.length, refusals: this.refusals(pod) };
        return { controller: "scheduler", subject, action: "pending", reason: "Unschedulable", details };
      });
    }
    if (this.failedInPass.size > 0) this.failedInPass.clear();
    for (const listener of this.passListeners) listener();
  }

  private pending(): ReadonlyMap<PodOwner, Set<Pod>> {
    const { byOwner, newcomers } = this;
    if (newcomers.length === 0) return byOwner;
    this.newcomers = [];
    for (const pod of newcomers) {
      if (pod.phase === "pending") byOwner.set(pod.owner, (byOwner.get(pod.owner) ?? new Set<Pod>()).add(pod));
    }
    return byOwner;
  }

  private refusals(pod: Pod): RefusalCount[] {
    const { shape, pinnedNode } = pod;
    const { placement } = this.cluster;
    const keptForNominees = new NomineeFilter(this.cluster, pod).refusingHosts();
    if (pinnedNode) {
      shape.refreshRules();
      const reasons = keptForNominees.get(pinnedNode.host) ?? refusalTexts(placement, shape, pinnedNode.host);
      return reasons.map((reason) => ({ reason, nodes: 1 }));
    }
    const counts = countRefusals(placement, shape, keptForNominees.keys());
    for (const reason of [...keptForNominees.values()].flat()) {
      const known = counts.find((count) => count.reason === reason);
      if (known) known.nodes++;
      else counts.push({ reason, nodes: 1 });
    }
    return counts.sort((a, b) => b.nodes - a.nodes);
  }
}
