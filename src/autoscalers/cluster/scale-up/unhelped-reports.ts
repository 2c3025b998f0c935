import type { ClusterDecision } from "../../../model/cluster/decisions.js";
import type { Draft, Reporter } from "../../../model/reporter.js";
import type { Pod, PodOwner } from "../../../state/pod.js";

type NoScaleUp = Draft<Extract<ClusterDecision, { action: "no-scale-up" }>>;
type Explanation<Full = NoScaleUp> = Full extends NoScaleUp ? Pick<Full, "reason" | "details"> : never;

/** Says why pending pods get no node: once for each owner and cause, until the owner's wait ends. */
export class UnhelpedReports {
  private readonly lastCauses = new Map<PodOwner, string>();

  constructor(private readonly reporter: Reporter) {}

  /** Call at the start of each loop, with all pending pods. */
  forgetServed(pending: readonly Pod[]): void {
    if (this.lastCauses.size === 0) return;
    const waiting = new Set(pending.map((pod) => pod.owner));
    for (const owner of this.lastCauses.keys()) if (!waiting.has(owner)) this.lastCauses.delete(owner);
  }

  /** A cause that needs the user's attention. */
  report(pods: readonly Pod[], explain: (first: Pod, count: number) => Explanation): void {
    for (const [owner, { first, count }] of byOwner(pods)) {
      const explanation = explain(first, count);
      const cause = JSON.stringify([explanation.reason, { ...explanation.details, pods: 0 }]);
      const routine = this.lastCauses.get(owner) === cause;
      this.lastCauses.set(owner, cause);
      if (!routine || this.reporter.traces(owner.subject)) this.send(owner, explanation, routine);
    }
  }

  /** A wait that ends by itself. */
  trace(pods: readonly Pod[], reason: "ScaleUpInCooldown" | "ScaleUpNotNeeded"): void {
    const traced = pods.filter((pod) => this.reporter.traces(pod.owner.subject));
    for (const [owner, { count }] of byOwner(traced)) this.send(owner, { reason, details: { pods: count } }, true);
  }

  private send({ subject }: PodOwner, explanation: Explanation, routine: boolean): void {
    this.reporter.report({ controller: "cluster", subject, action: "no-scale-up", ...explanation, routine });
  }
}

function byOwner(pods: readonly Pod[]): Map<PodOwner, { first: Pod; count: number }> {
  const owners = new Map<PodOwner, { first: Pod; count: number }>();
  for (const pod of pods) {
    const entry = owners.get(pod.owner);
    if (entry) entry.count++;
    else owners.set(pod.owner, { first: pod, count: 1 });
  }
  return owners;
}
