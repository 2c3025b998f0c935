import { Counts } from "../../state/placement/counts.js";
import { NO_DOMAIN, type Topology } from "../../state/placement/topology.js";
import type { Pod, PodOwner } from "../../state/pod.js";

/** The controllers whose pods the scheduler spreads without being asked. */
const SPREAD_KINDS: readonly (string | null)[] = ["ReplicaSet", "ReplicationController", "StatefulSet"];

export interface Siblings {
  byHost: Counts;
  byZone: Counts;
}

/** Where the running pods of each ReplicaSet and StatefulSet are, for the default spread. */
export class SiblingCounts {
  private readonly byOwner = new Map<PodOwner, Map<number, Siblings>>();

  constructor(readonly zones: Topology) {}

  /** Null for a pod that gets no default spread. */
  of({ owner, revision, template }: Pod): Siblings | null {
    if (template.spread.length > 0 || !SPREAD_KINDS.includes(owner.controllerKind)) return null;
    const revisions = this.byOwner.get(owner) ?? new Map<number, Siblings>();
    // Each revision of a Deployment is a ReplicaSet of its own.
    let siblings = revisions.get(revision);
    if (!siblings) {
      siblings = { byHost: new Counts(), byZone: new Counts() };
      this.byOwner.set(owner, revisions.set(revision, siblings));
    }
    return siblings;
  }

  count(pod: Pod, change: number): void {
    const siblings = pod.node && this.of(pod);
    if (!siblings || !pod.node) return;
    siblings.byHost.add(pod.node.host.id, change);
    const zone = this.zones.domainOf(pod.node.host);
    if (zone !== NO_DOMAIN) siblings.byZone.add(zone, change);
    const revisions = this.byOwner.get(pod.owner);
    if (siblings.byHost.occupied === 0 && revisions && revisions.size > 1) revisions.delete(pod.revision);
  }
}
