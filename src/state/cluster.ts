import { LinkedQueue } from "../engine/linked-queue.js";
import { HOSTNAME_LABEL, labelValue } from "../model/labels.js";
import type { Machine } from "../model/nodes.js";
import { Node, type NodeChange, type NodeIdentity, type NodeStatus } from "./node.js";
import { Placement } from "./placement/placement.js";
import type { Pod, PodChange, PodListener } from "./pod.js";

export type NodeListener = (node: Node, change: NodeChange) => void;

/** The nodes and pods that exist, and word of each change to whoever listens. */
export class Cluster {
  /** In the order in which they registered. */
  readonly nodes: Node[] = [];
  /** Oldest first. */
  readonly pendingPods = new LinkedQueue<Pod>();
  /** Pending pods for which preemption has made room. */
  readonly nominatedPods = new Set<Pod>();
  readonly placement: Placement;
  private readonly nodesByName = new Map<string, Node>();
  private readonly nodeListeners: NodeListener[] = [];
  private readonly podListeners: Record<PodChange, PodListener[]> = {
    created: [],
    bound: [],
    ready: [],
    unready: [],
    terminating: [],
    gone: [],
  };

  /** `resourceNames` are all that any pod will request. */
  constructor(resourceNames: Iterable<string>) {
    this.placement = new Placement(resourceNames);
  }

  onNodeChange(listener: NodeListener): void {
    this.nodeListeners.push(listener);
  }

  /** Hears of the given changes, or of all. */
  onPodChange(listener: PodListener, only?: readonly PodChange[]): void {
    const lists = only?.map((change) => this.podListeners[change]) ?? Object.values(this.podListeners);
    for (const list of lists) list.push(listener);
  }

  findNode(name: string): Node | undefined {
    return this.nodesByName.get(name);
  }

  addNode(identity: NodeIdentity, status: NodeStatus): Node {
    const { name, machine } = identity;
    const kind = this.placement.kinds.find(machine.labels, status.taints, status.cordoned);
    const hostname = labelValue(machine.labels, HOSTNAME_LABEL) ?? name;
    const host = this.placement.addHost({ name, hostname, kind, allocatable: machine.allocatable });
    const node = new Node(identity, status, host);
    host.node = node;
    this.nodes.push(node);
    this.nodesByName.set(name, node);
    this.announceNode(node, "added");
    return node;
  }

  updateNode(node: Node, status: Partial<NodeStatus>): void {
    if (node.gone) return;
    Object.assign(node, status);
    node.revision++;
    this.placement.changeKind(node.host, this.placement.kinds.vary(node.host.kind, node.taints, node.cordoned));
    this.announceNode(node, "changed");
  }

  /** `machine` is the node's own, with more extended resources. */
  addDevices(node: Node, machine: Machine): void {
    if (node.gone) return;
    node.machine = machine;
    this.placement.columns.resize(node.host.id, machine.allocatable);
    this.updateNode(node, {});
  }

  /** Its pods must be gone first. */
  removeNode(node: Node): void {
    node.gone = true;
    this.placement.removeHost(node.host);
    this.nodes.splice(this.nodes.indexOf(node), 1);
    this.nodesByName.delete(node.name);
    this.announceNode(node, "gone");
  }

  announcePod(pod: Pod, change: PodChange): void {
    if (change === "created") pod.amongPending = this.pendingPods.join(pod);
    else if (change === "bound" || change === "terminating")
      pod.amongPending = this.pendingPods.leave(pod.amongPending);
    if (pod.node && pod.shape.staysWithNode) pod.node.revision++;
    pod.owner.podChanged(pod, change);
    for (const listener of this.podListeners[change]) listener(pod, change);
  }

  private announceNode(node: Node, change: NodeChange): void {
    for (const listener of this.nodeListeners) listener(node, change);
  }
}
