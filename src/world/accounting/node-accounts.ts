import type { Clock } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import type { SignalRecorder, SignalSource } from "../../engine/signal-recorder.js";
import { amountOf } from "../../model/resources.js";
import type { Figures } from "../../model/run.js";
import { ABSENT_NODE, type NODE_STATUSES } from "../../model/signals.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node, NodeChange } from "../../state/node.js";
import type { Pod } from "../../state/pod.js";
import { HARD_TAINT } from "../../state/well-known-taints.js";
import type { NodeGroup } from "../cloud/node-group.js";
import type { Billing } from "./billing.js";

export interface AccountServices {
  clock: Clock;
  cluster: Cluster;
  signals: SignalRecorder;
  measureFromMs: number;
}

interface GroupAccount {
  nodes: Gauge;
  added: number;
  removed: number;
  source: SignalSource;
}

function statusOf(node: Node): (typeof NODE_STATUSES)[number] {
  if (node.gone) return "absent";
  if (node.hasTaint(HARD_TAINT)) return "draining";
  return node.condition === "failed" ? "unready" : node.condition;
}

/** The signals and summary figures of nodes, node groups and the cluster's capacity. */
export class NodeAccounts {
  private readonly nodes: Gauge;
  private readonly idleMilliCpu: Gauge;
  private readonly readyNodes = new Set<Node>();
  private readonly offered = { cpu: 0, memory: 0 };
  private readonly requested = { cpu: 0, memory: 0 };
  private readonly groups = new Map<string | null, GroupAccount>();
  private readonly nodeSources = new Map<Node, SignalSource>();
  private readonly source: SignalSource;

  constructor(
    private readonly services: AccountServices,
    groups: Iterable<NodeGroup>,
    private readonly billing: Billing,
  ) {
    const { clock, cluster, signals, measureFromMs } = services;
    this.nodes = new Gauge(clock, measureFromMs);
    this.idleMilliCpu = new Gauge(clock, measureFromMs);
    this.source = signals.offer("cluster", {
      nodes: () => cluster.nodes.length,
      readyNodes: () => this.readyNodes.size,
      cpuRequested: () => this.requested.cpu / 1000,
      cpuAllocatable: () => this.offered.cpu / 1000,
      memoryRequested: () => this.requested.memory,
      memoryAllocatable: () => this.offered.memory,
    });
    billing.onChange(signals.offer("cluster", { costPerHour: () => billing.costPerHour() }).touch);
    for (const group of groups) this.openGroup(group);
    cluster.onNodeChange((node, change) => this.nodeChanged(node, change));
    cluster.onPodChange((pod, change) => {
      if (change === "bound" || change === "gone") this.countPod(pod, change === "bound" ? 1 : -1);
    });
  }

  clusterFigures(): Pick<Figures<"cluster">, "cost" | "nodeHours" | "peakNodes" | "idleCoreHours"> {
    return {
      cost: this.billing.cost(),
      nodeHours: this.billing.machineHours(),
      peakNodes: this.nodes.peak(),
      idleCoreHours: this.idleMilliCpu.hours() / 1000,
    };
  }

  groupFigures(name: string): Figures<"nodeGroups"> {
    const account = this.groups.get(name);
    return {
      ...this.billing.groupFigures(name),
      peakNodes: account?.nodes.peak() ?? 0,
      nodesAdded: account?.added ?? 0,
      nodesRemoved: account?.removed ?? 0,
    };
  }

  private openGroup(group: NodeGroup): void {
    const { clock, signals, measureFromMs } = this.services;
    const nodes = new Gauge(clock, measureFromMs);
    const source = signals.offer(`nodeGroups.${group.name}`, { target: () => group.target, nodes: () => nodes.value });
    group.onTargetChange(source.touch);
    this.groups.set(group.name, { nodes, added: 0, removed: 0, source });
  }

  private nodeChanged(node: Node, change: NodeChange): void {
    if (change === "added") this.offerSignals(node);
    if (change !== "changed") this.countNode(node, change === "added" ? 1 : -1);
    if (node.condition === "ready" && !node.gone) this.readyNodes.add(node);
    else this.readyNodes.delete(node);
    this.source.touch();
    this.nodeSources.get(node)?.touch();
    if (node.gone) this.nodeSources.delete(node);
  }

  private offerSignals(node: Node): void {
    const readers = { status: () => statusOf(node), pods: () => node.host.pods.length };
    const source = this.services.signals.offer(`nodes.${node.name}`, readers, ABSENT_NODE);
    if (source.recorded) this.nodeSources.set(node, source);
  }

  private countNode(node: Node, sign: number): void {
    this.nodes.add(sign);
    this.offered.cpu += sign * amountOf(node.machine.allocatable, "cpu");
    this.offered.memory += sign * amountOf(node.machine.allocatable, "memory");
    this.idleMilliCpu.set(this.offered.cpu - this.requested.cpu);
    const group = this.groups.get(node.group);
    if (!group) return;
    group.nodes.add(sign);
    group.source.touch();
    if (this.services.clock.nowMs < this.services.measureFromMs) return;
    if (sign < 0) group.removed++;
    else if (node.requestedAtMs !== null) group.added++;
  }

  private countPod({ node, shape, boundAtMs }: Pod, sign: number): void {
    if (boundAtMs === null) return;
    this.requested.cpu += sign * shape.cpu;
    this.requested.memory += sign * shape.memory;
    this.source.touch();
    if (!node) return;
    this.idleMilliCpu.set(this.offered.cpu - this.requested.cpu);
    this.nodeSources.get(node)?.touch();
  }
}
