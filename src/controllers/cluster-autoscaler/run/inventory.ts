import type { Clock } from "../../../engine/clock.js";
import { labelValue } from "../../../model/labels.js";
import { DELETION_CANDIDATE, TO_BE_DELETED } from "../../../model/well-known.js";
import type { Cluster } from "../../../state/cluster.js";
import type { Node } from "../../../state/node.js";
import type { Host } from "../../../state/placement/host.js";
import type { NodeGroup } from "../../../world/cloud/node-group.js";
import type { ClusterFlags } from "../model/flags.js";
import { gpuResourceIn } from "./gpus.js";
import { providerOf } from "./providers.js";
import { isStartupTaint, marksUnready } from "./taint-rules.js";
import { TrackedNode, trackGroup, type Group } from "./tracked.js";

function include<Item>(set: Set<Item>, item: Item, included: boolean): void {
  if (included) set.add(item);
  else set.delete(item);
}

/** The autoscaler's lists of groups and nodes, kept up to date on change so that a loop need not rebuild them. */
export class Inventory {
  readonly groups: readonly Group[];
  /** In the order in which they registered. */
  readonly nodes: TrackedNode[] = [];
  /** Nodes that are unready, cordoned, hard-tainted or deleted. All the others are plainly ready. */
  readonly irregular = new Set<TrackedNode>();
  readonly softTainted = new Set<TrackedNode>();
  private registrations = 0;
  private readonly byHostId: (TrackedNode | undefined)[] = [];
  private readonly listeners: ((tracked: TrackedNode) => void)[] = [];

  constructor(
    cloudGroups: Iterable<NodeGroup>,
    cluster: Cluster,
    private readonly clock: Clock,
    private readonly flags: ClusterFlags,
  ) {
    this.groups = Array.from(cloudGroups, (cloud, index) => trackGroup(cloud, index, flags));
    cluster.onNodeChange((node, change) => {
      const tracked = change === "added" ? this.add(node) : this.byHostId[node.host.id];
      if (!tracked) return;
      if (change === "gone") this.remove(tracked);
      else this.classify(tracked);
      if (change !== "changed") for (const listener of this.listeners) listener(tracked);
    });
  }

  /** Hears of each node when it is added, and again when it is gone. */
  onArrivalOrDeparture(listener: (tracked: TrackedNode) => void): void {
    this.listeners.push(listener);
  }

  /** Undefined for a host that stands for a node yet to come. */
  of(host: Host): TrackedNode | undefined {
    return this.byHostId[host.id];
  }

  /** Ready and not cordoned. */
  usableNodes(): number {
    let usable = this.nodes.length;
    for (const { ready, node } of this.irregular) if (!ready || node.cordoned) usable--;
    return usable;
  }

  /** Call after asking the cloud to delete any of the group's machines. */
  noteDeletions(group: Group, among: readonly TrackedNode[] = group.nodes): void {
    for (const tracked of among) {
      if (tracked.deleted || tracked.node.gone || !group.cloud.isDeleting(tracked.node)) continue;
      tracked.deleted = true;
      this.irregular.add(tracked);
    }
  }

  private add(node: Node): TrackedNode {
    const tracked = new TrackedNode(
      this.registrations++,
      node,
      this.groups.find(({ name }) => name === node.group) ?? null,
    );
    this.byHostId[node.host.id] = tracked;
    this.nodes.push(tracked);
    tracked.group?.nodes.push(tracked);
    return tracked;
  }

  private remove(tracked: TrackedNode): void {
    this.byHostId[tracked.host.id] = undefined;
    this.nodes.splice(this.nodes.indexOf(tracked), 1);
    tracked.group?.nodes.splice(tracked.group.nodes.indexOf(tracked), 1);
    this.irregular.delete(tracked);
    this.softTainted.delete(tracked);
  }

  /** Without `cloud-provider`, a label is taken for the provider's own only where a GPU is to come. */
  private awaitsGpu({ node, group, gpuResource }: TrackedNode): boolean {
    if (gpuResource !== undefined) return false;
    const isKnown =
      this.flags["cloud-provider"] !== "" || gpuResourceIn(group?.cloud.spec.machine.allocatable ?? {}) !== undefined;
    return (
      isKnown && providerOf(this.flags).gpuLabels.some((key) => labelValue(node.machine.labels, key) !== undefined)
    );
  }

  private classify(tracked: TrackedNode): void {
    const { node } = tracked;
    // Upstream looks for startup taints only on nodes that take pods.
    tracked.gpuResource = gpuResourceIn(node.machine.allocatable);
    const stillStarting =
      !node.cordoned && (node.taints.some((taint) => isStartupTaint(taint, this.flags)) || this.awaitsGpu(tracked));
    tracked.ready = node.condition === "ready" && !node.taints.some(marksUnready) && !stillStarting;
    const hardTainted = node.hasTaint(TO_BE_DELETED);
    tracked.hardTaintedAtMs = hardTainted ? (tracked.hardTaintedAtMs ?? this.clock.nowMs) : null;
    include(this.irregular, tracked, !tracked.ready || node.cordoned || hardTainted || tracked.deleted);
    include(this.softTainted, tracked, node.hasTaint(DELETION_CANDIDATE));
  }
}
