import type { ClusterDecision } from "../../../model/cluster/decisions.js";
import type { Draft, Reporter } from "../../../model/reporter.js";
import type { PodOwner } from "../../../state/pod.js";
import { totalByOwner, type LikePods, type WaitingLine } from "./waiting-pods.js";

type NoScaleUp = Draft<Extract<ClusterDecision, { action: "no-scale-up" }>>;
type Explanation<Full = NoScaleUp> = Full extends NoScaleUp ? Pick<Full, "reason" | "details"> : never;

/** Says why pending pods get no node: once for each owner and cause, until the owner's wait ends. */
export class UnhelpedReports {
  private readonly lastCauses = new Map<PodOwner, string>();

  constructor(private readonly reporter: Reporter) {}

  /** Call at the start of each loop, with all pending pods. */
  forgetServed(pending: readonly WaitingLine[]): void {
    if (this.lastCauses.size === 0) return;
    const waiting = new Set(pending.map(({ shape }) => shape.owner));
    for (const owner of this.lastCauses.keys()) if (!waiting.has(owner)) this.lastCauses.delete(owner);
  }

  /** A cause that needs the user's attention. */
  report(lots: readonly LikePods[], explain: (ofOneOwner: LikePods) => Explanation): void {
    for (const [owner, pods] of totalByOwner(lots)) {
      const explanation = explain(pods);
      const cause = JSON.stringify([explanation.reason, { ...explanation.details, pods: 0 }]);
      const routine = this.lastCauses.get(owner) === cause;
      this.lastCauses.set(owner, cause);
      if (!routine || this.reporter.traces(owner.subject)) this.send(owner, explanation, routine);
    }
  }

  /** A wait that ends by itself. */
  trace(lots: readonly LikePods[], reason: "ScaleUpInCooldown" | "ScaleUpNotNeeded"): void {
    const traced = lots.filter(({ oldest }) => this.reporter.traces(oldest.owner.subject));
    for (const [owner, { count }] of totalByOwner(traced)) this.send(owner, { reason, details: { pods: count } }, true);
  }

  private send({ subject }: PodOwner, explanation: Explanation, routine: boolean): void {
    this.reporter.report({ controller: "cluster", subject, action: "no-scale-up", ...explanation, routine });
  }
}
