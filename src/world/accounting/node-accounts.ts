import type { Clock } from "../../engine/clock.js";
import { Gauge } from "../../engine/gauge.js";
import type { SignalRecorder, SignalSource } from "../../engine/signal-recorder.js";
import { INSTANCE_TYPE_LABEL, labelValue, ZONE_LABEL } from "../../model/labels.js";
import { amountOf } from "../../model/resources.js";
import type { Figures } from "../../model/run.js";
import { ABSENT_NODE, type NODE_STATUSES } from "../../model/signals.js";
import { DRAINING_TAINTS } from "../../model/well-known.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node, NodeChange } from "../../state/node.js";
import { CPU } from "../../state/placement/resource-columns.js";
import type { Pod } from "../../state/pod.js";
import type { MachinePool } from "../cloud/machine-pool.js";
import { NodeGroup } from "../cloud/node-group.js";
import type { Billing } from "./billing.js";

export interface AccountContext {
  clock: Clock;
  cluster: Cluster;
  signals: SignalRecorder;
  measureFromMs: number;
}

interface PoolAccount {
  nodes: Gauge;
  added: number;
  removed: number;
  source: SignalSource;
}

function statusOf(node: Node): (typeof NODE_STATUSES)[number] {
  if (node.gone) return "absent";
  if (node.taints.some(({ key }) => DRAINING_TAINTS.includes(key))) return "draining";
  return node.condition === "failed" ? "unready" : node.condition;
}

/** The signals and summary figures of nodes, pools and the cluster's capacity. */
export class NodeAccounts {
  private readonly nodes: Gauge;
  private readonly idleMilliCpu: Gauge;
  private readonly readyNodes = new Set<Node>();
  private readonly offered = { cpu: 0, memory: 0 };
  private readonly requested = { cpu: 0, memory: 0 };
  private readonly pools = new Map<string | null, PoolAccount>();
  private readonly nodeSources = new Map<Node, SignalSource>();
  private readonly source: SignalSource;

  constructor(
    private readonly context: AccountContext,
    pools: Iterable<MachinePool>,
    private readonly billing: Billing,
  ) {
    const { clock, cluster, signals, measureFromMs } = context;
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
    billing.onChange(toucher(signals.offer("cluster", { costPerHour: () => billing.costPerHour() })));
    for (const pool of pools) this.openPool(pool);
    cluster.onNodeChange((node, change) => this.nodeChanged(node, change));
    cluster.onPodChange((pod, change) => this.countPod(pod, change === "bound" ? 1 : -1), ["bound", "gone"]);
  }

  clusterFigures(): Pick<Figures<"cluster">, "cost" | "nodeHours" | "peakNodes" | "idleCoreHours"> {
    return {
      cost: this.billing.cost(),
      nodeHours: this.billing.machineHours(),
      peakNodes: this.nodes.peak(),
      idleCoreHours: this.idleMilliCpu.hours() / 1000,
    };
  }

  poolFigures({ subject }: MachinePool): Figures<"nodeGroups"> {
    const account = this.pools.get(subject);
    return {
      ...this.billing.poolFigures(subject),
      peakNodes: account?.nodes.peak() ?? 0,
      nodesAdded: account?.added ?? 0,
      nodesRemoved: account?.removed ?? 0,
    };
  }

  private openPool(pool: MachinePool): void {
    const { clock, signals, measureFromMs } = this.context;
    const nodes = new Gauge(clock, measureFromMs);
    if (pool instanceof NodeGroup)
      pool.onTargetChange(toucher(signals.offer(pool.subject ?? "", { target: () => pool.target })));
    else
      this.billing.onChange(
        toucher(signals.offer(pool.subject ?? "", { costPerHour: () => this.billing.poolCostPerHour(pool.subject) })),
      );
    this.pools.set(pool.subject, {
      nodes,
      added: 0,
      removed: 0,
      source: signals.offer(pool.subject ?? "", { nodes: () => nodes.value }),
    });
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
    const label = (key: string) => () => (node.gone ? null : (labelValue(node.machine.labels, key) ?? null));
    const readers = {
      status: () => statusOf(node),
      pods: () => node.host.pods.length,
      instanceType: label(INSTANCE_TYPE_LABEL),
      capacityType: label("karpenter.sh/capacity-type"),
      zone: label(ZONE_LABEL),
    };
    const source = this.context.signals.offer(`nodes.${node.name}`, readers, ABSENT_NODE);
    if (source.recorded) this.nodeSources.set(node, source);
  }

  private countNode(node: Node, sign: number): void {
    this.nodes.add(sign);
    this.offered.cpu += sign * amountOf(node.machine.allocatable, "cpu");
    this.offered.memory += sign * amountOf(node.machine.allocatable, "memory");
    this.idleMilliCpu.add(sign * amountOf(node.machine.allocatable, "cpu"));
    const pool = this.pools.get(node.pool);
    if (!pool) return;
    pool.nodes.add(sign);
    pool.source.touch();
    if (this.context.clock.nowMs < this.context.measureFromMs) return;
    if (sign < 0) pool.removed++;
    else if (node.requestedAtMs !== null) pool.added++;
  }

  private countPod({ node, shape, boundAtMs }: Pod, sign: number): void {
    if (boundAtMs === null) return;
    this.requested.cpu += sign * shape.cpu;
    this.requested.memory += sign * shape.memory;
    this.source.touch();
    if (!node) return;
    // The pods of a dump may request more than their node has.
    const { columns } = this.context.cluster.placement;
    const free = columns.offered(node.host.id, CPU) - columns.taken(node.host.id, CPU);
    this.idleMilliCpu.add(Math.max(0, free) - Math.max(0, free + sign * shape.cpu));
    this.nodeSources.get(node)?.touch();
  }
}

function toucher(source: SignalSource): () => void {
  return () => source.touch();
}
