import type { Draft, Recorder, Topic } from "../../../../model/recorder.js";
import type { PodOwner } from "../../../../state/pod.js";
import type { ClusterDecision } from "../../model/decisions.js";
import { type PodEquivalenceGroup, totalByOwner, type WaitingLine } from "./waiting-pods.js";

type NoScaleUp = Draft<Extract<ClusterDecision, { action: "no-scale-up" }>>;
type Explanation<Full = NoScaleUp> = Full extends NoScaleUp ? Pick<Full, "reason" | "details"> : never;

function draftOf({ subject }: PodOwner, explanation: Explanation): NoScaleUp {
  return { controller: "cluster", subject, action: "no-scale-up", ...explanation };
}

/** Says why pending pods get no node: once for each owner and cause, until the owner's wait ends. */
export class UnhelpedReports {
  private readonly topics = new Map<PodOwner, Topic>();

  constructor(private readonly recorder: Recorder) {}

  /** Call at the start of each loop, with all pending pods. */
  forgetServed(pending: readonly WaitingLine[]): void {
    if (this.topics.size === 0) return;
    const waiting = new Set(pending.map(({ shape }) => shape.owner));
    for (const owner of this.topics.keys()) if (!waiting.has(owner)) this.topics.delete(owner);
  }

  /** A cause that needs the user's attention. */
  report(sets: readonly PodEquivalenceGroup[], explain: (ofOneOwner: PodEquivalenceGroup) => Explanation): void {
    for (const [owner, pods] of totalByOwner(sets)) {
      const explanation = explain(pods);
      // A misjudgement may differ with the node that is sampled, which is no news.
      const cause = JSON.stringify([explanation.reason, { ...explanation.details, pods: 0 }], (key, value) =>
        key === "misjudged" ? undefined : value,
      );
      const topic = this.topics.get(owner) ?? this.recorder.topic(owner.subject);
      this.topics.set(owner, topic);
      topic.recordOnce(cause, () => draftOf(owner, explanation));
    }
  }

  /** A wait that ends by itself. */
  trace(sets: readonly PodEquivalenceGroup[], reason: "ScaleUpInCooldown" | "ScaleUpNotNeeded"): void {
    const traced = sets.filter(({ oldest }) => this.recorder.traces(oldest.owner.subject));
    for (const [owner, { count }] of totalByOwner(traced))
      this.recorder.record(draftOf(owner, { reason, details: { pods: count } }), true);
  }
}
