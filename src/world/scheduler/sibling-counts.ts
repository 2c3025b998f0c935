import { ZONE_LABEL } from "../../model/labels.js";
import type { Cluster } from "../../state/cluster.js";
import { Counts } from "../../state/placement/counts.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import { NO_DOMAIN } from "../../state/placement/topology.js";
import type { Pod, PodOwner } from "../../state/pod.js";

/** The controllers whose pods the scheduler spreads without being asked. */
const SPREAD_KINDS: readonly (string | null)[] = ["ReplicaSet", "ReplicationController", "StatefulSet"];

export interface Siblings {
  revision: number;
  byHost: Counts;
  byZone: Counts;
}

/** Where the running pods of each ReplicaSet and StatefulSet are, for the default spread. */
export class SiblingCounts {
  private readonly byOwner = new Map<PodOwner, Map<number, Siblings>>();

  /** By host id. */
  readonly zoneByHost: number[] = [];
  /** By the id of a shape: the revisions of its owner. Null for pods that get no default spread. */
  private readonly byShape: (Map<number, Siblings> | null | undefined)[] = [];
  /** Those last asked for. Only empty ones are ever dropped. */
  private readonly latestByShape: (Siblings | undefined)[] = [];

  constructor(cluster: Cluster) {
    const zones = cluster.placement.topologies.topology(ZONE_LABEL);
    cluster.onNodeChange(({ host }) => (this.zoneByHost[host.id] = zones.domainOf(host)));
    cluster.onPodChange((pod, change) => this.count(pod, change === "bound" ? 1 : -1), ["bound", "terminating"]);
  }

  /** Null for a pod that gets no default spread. */
  of({ shape, revision }: Pod): Siblings | null {
    const latest = this.latestByShape[shape.id];
    if (latest?.revision === revision && latest.byHost.occupied > 0) return latest;
    const revisions = this.revisionsOf(shape);
    if (!revisions) return null;
    // Each revision of a Deployment is a ReplicaSet of its own.
    let siblings = revisions.get(revision);
    if (!siblings) revisions.set(revision, (siblings = { revision, byHost: new Counts(), byZone: new Counts() }));
    return (this.latestByShape[shape.id] = siblings);
  }

  private revisionsOf({ id, owner, template }: PodShape): Map<number, Siblings> | null {
    const known = this.byShape[id];
    if (known !== undefined) return known;
    if (template.spread.length > 0 || !SPREAD_KINDS.includes(owner.controllerKind)) return (this.byShape[id] = null);
    const revisions = this.byOwner.get(owner) ?? new Map<number, Siblings>();
    this.byOwner.set(owner, revisions);
    return (this.byShape[id] = revisions);
  }

  private count(pod: Pod, change: number): void {
    const siblings = pod.node && this.of(pod);
    if (!siblings || !pod.node) return;
    const { id } = pod.node.host;
    siblings.byHost.add(id, change);
    if (this.zoneByHost[id] !== NO_DOMAIN) siblings.byZone.add(this.zoneByHost[id]!, change);
    const revisions = siblings.byHost.occupied === 0 ? this.revisionsOf(pod.shape) : null;
    if (revisions && revisions.size > 1) revisions.delete(pod.revision);
  }
}
