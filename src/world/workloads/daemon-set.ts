// Upstream: kubernetes/pkg/controller/daemon/daemon_controller.go
import type { Node } from "../../state/node.js";
import { matchesNodeAffinity, untoleratedTaint } from "../../state/placement/node-filters.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import type { Pod, PodChange } from "../../state/pod.js";
import { Workload } from "./workload.js";

/** One pod on each node that its selector and tolerations admit. Its count follows the nodes. */
export class DaemonSet extends Workload {
  readonly shape: PodShape = this.context.cluster.placement.shapeOf(this, this.spec.template);
  private readonly podsByNode = new Map<Node, Pod>();
  private readonly wantedOn = new Set<Node>();
  private readonly changedNodes = new Set<Node>();
  /** Nodes whose pod admission refused at the last try. */
  private refusedOn: Node[] = [];

  override start(): void {
    const { cluster, pods } = this.context;
    const { initialPods, template, ageMs } = this.spec;
    for (const found of initialPods) {
      const pinnedNode = found.node === null ? undefined : cluster.findNode(found.node);
      if (pinnedNode) pods.createInitial(this, found.template, found.name, { ...found, pinnedNode, found });
    }
    for (const node of cluster.nodes) {
      if (!this.podsByNode.has(node) && this.mayStartOn(node)) {
        if (pods.admission.refusal(template)) this.review(node);
        else pods.createInitial(this, template, this.nameOn(node), { ageMs, node: null, pinnedNode: node });
      }
      if (this.podsByNode.has(node) || this.changedNodes.has(node)) this.wantedOn.add(node);
    }
    this.replicas = this.wantedOn.size;
    cluster.onNodeChange((node) => this.review(node));
  }

  override podChanged(pod: Pod, change: PodChange): void {
    super.podChanged(pod, change);
    const node = pod.pinnedNode;
    if (!node) return;
    if (change === "created") this.podsByNode.set(node, pod);
    if (change !== "gone") return;
    this.podsByNode.delete(node);
    this.review(node);
  }

  protected reconcile(): void {
    const { pods } = this.context;
    for (const node of this.refusedOn) this.changedNodes.add(node);
    this.refusedOn = [];
    for (const node of this.changedNodes) {
      this.changedNodes.delete(node);
      const pod = this.podsByNode.get(node);
      if (pod?.phase === "pending" && node.gone) pods.delete(pod, "node-gone");
      const isMissing = !pod && this.mayStartOn(node);
      if (isMissing && !this.tryCreate(this.spec.template, this.nameOn(node), { pinnedNode: node }))
        this.refusedOn.push(node);
      if (isMissing || this.podsByNode.has(node)) this.wantedOn.add(node);
      else this.wantedOn.delete(node);
    }
    this.gate.tried(this.retry, this.refusedOn.length);
    this.scaleTo(this.wantedOn.size);
  }

  private review(node: Node): void {
    this.changedNodes.add(node);
    this.markDirty();
  }

  private nameOn(node: Node): string {
    return `${this.spec.name}-${node.name}`;
  }

  private mayStartOn({ gone, host }: Node): boolean {
    return !gone && !untoleratedTaint(this.shape, host.kind) && matchesNodeAffinity(this.spec.template, host);
  }
}

export function daemonSetShapes(workloads: Iterable<Workload>): PodShape[] {
  return [...workloads].flatMap((workload) => (workload instanceof DaemonSet ? workload.shape : []));
}
