// Upstream: kubernetes/pkg/scheduler/framework/runtime/framework.go (RunFilterPluginsWithNominatedPods)
import { addTo } from "../../engine/collections.js";
import type { Cluster } from "../../state/cluster.js";
import type { Host } from "../../state/placement/host.js";
import type { Placement } from "../../state/placement/placement.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { refusalTexts } from "../../state/placement/refusal-text.js";
import { Refusal } from "../../state/placement/refusal.js";
import type { Pod } from "../../state/pod.js";

/**
 * The filters for one pod, beside the nominees of at least its priority. A nominee counts only while its own node is
 * judged, and the pod must pass there both with it and without it.
 */
export class NomineeFilter {
  private readonly placement: Placement;
  private readonly shape: PodShape;
  private readonly byHost = new Map<Host, Pod[]>();
  /** Upstream decides from the bound pods alone whether to run the affinity filter at all. */
  private readonly skipsAffinity: boolean;

  constructor({ placement, nominatedPods }: Cluster, pod: Pod) {
    this.placement = placement;
    this.shape = pod.shape;
    for (const nominee of nominatedPods) {
      const node = nominee.nominatedNode;
      if (node && !node.gone && nominee !== pod && nominee.shape.priority >= pod.shape.priority)
        addTo(this.byHost, node.host, nominee);
    }
    const { needs, avoids, avoidedBy } = pod.shape.rules;
    this.skipsAffinity = needs.length + avoids.length === 0 && avoidedBy.every(({ pods }) => pods.occupied === 0);
  }

  /** The hosts on which a nominee is the first thing to keep the pod off, with the scheduler's words for each. */
  refusingHosts(): Map<Host, string[]> {
    const { placement, shape } = this;
    const refusing = [...this.byHost.keys()].filter((host) => this.refusalBesideNominees(host) !== Refusal.None);
    return new Map(refusing.map((host) => [host, this.withNominees(host, () => refusalTexts(placement, shape, host))]));
  }

  /** Needs `shape.refreshRules`. */
  refusal(host: Host): Refusal {
    const beside = this.refusalBesideNominees(host);
    return beside === Refusal.None ? this.placement.refusal(this.shape, host) : beside;
  }

  fitsNow(host: Host): boolean {
    return this.placement.fitsNow(this.shape, host) && this.refusalBesideNominees(host) === Refusal.None;
  }

  /** `None` on a host without nominees. */
  refusalBesideNominees(host: Host): Refusal {
    if (!this.byHost.has(host)) return Refusal.None;
    const refusal = this.withNominees(host, () => this.placement.refusal(this.shape, host));
    return refusal === Refusal.ExistingAntiAffinity && this.skipsAffinity ? Refusal.None : refusal;
  }

  private withNominees<Result>(host: Host, look: () => Result): Result {
    const { placement, shape } = this;
    const result = placement.trial(() => {
      for (const nominee of this.byHost.get(host) ?? []) placement.place(nominee, host);
      shape.refreshRules();
      return look();
    });
    shape.refreshRules();
    return result;
  }
}
