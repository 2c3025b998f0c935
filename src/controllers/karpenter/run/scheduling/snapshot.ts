// Upstream: karpenter/pkg/controllers/provisioning/scheduling/existingnode.go

import { groupedBy, remembered } from "../../../../engine/collections.js";
import { amountOf } from "../../../../model/resources.js";
import type { Taint } from "../../../../model/taints.js";
import { NOT_READY, UNREACHABLE } from "../../../../model/well-known.js";
import type { HostKind } from "../../../../state/placement/host.js";
import type { Placement } from "../../../../state/placement/placement.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { unmetKey } from "../../model/requirements.js";
import { type Amounts, holds } from "../state/amounts.js";
import type { ClusterState } from "../state/cluster-state.js";
import { NodeClaim, type NodePool, type StateNode } from "../state/state-node.js";
import { alternativeRequirements, NodeClaimTemplate, type TemplateContext } from "./claim-options.js";
import { toleratesAll } from "./topology-group.js";

const EPHEMERAL_TAINTS = [NOT_READY, "node.cloudprovider.kubernetes.io/uninitialized", "karpenter.sh/unregistered"];

/** A claim is not initialized while its node has one of these. */
export function isPassingTaint({ key, effect }: Taint, { origin }: NodeClaim): boolean {
  return (
    EPHEMERAL_TAINTS.includes(key) ||
    (key === UNREACHABLE && effect === "NoSchedule") ||
    key.startsWith("readiness.k8s.io/") ||
    origin.template.startupTaints.some((taint) => taint.key === key && taint.effect === effect)
  );
}

/** The nodes that a pass may use and the pools that it may add to. It is kept between passes, and redoes what changed. */
export class Snapshot {
  /** Initialized ones first, then by name. */
  nodes: StateNode[] = [];
  /** In the order in which they are tried. */
  templates: NodeClaimTemplate[] = [];
  /** Rises when any of this changes. */
  revision = -1;
  private layout = -1;
  private readonly withRoom = new Map<Amounts, StateNode[]>();
  private readonly byDomain = new Map<string, Map<string | undefined, StateNode[]>>();
  private readonly usages = new Map<string, number>();
  private readonly templatesByPool = new Map<NodePool, NodeClaimTemplate>();
  private readonly daemonRequestsByKind: (Amounts | undefined)[] = [];

  constructor(
    private readonly state: ClusterState,
    private readonly placement: Placement,
    private readonly context: TemplateContext,
  ) {}

  refresh(): void {
    const { state } = this;
    if (this.revision === state.revision) return;
    this.revision = state.revision;
    if (this.layout !== state.layout) this.layOut();
    for (const node of this.nodes) if (node.snapshotRevision !== node.revision) this.measure(node);
    const pools = [...state.pools.values()].filter(({ spec }) => spec.replicas === null);
    pools.sort((a, b) => b.spec.weight - a.spec.weight || (a.name < b.name ? 1 : -1));
    this.templates = pools.map((pool) => this.templateOf(pool));
  }

  templateOf(pool: NodePool): NodeClaimTemplate {
    const known = this.templatesByPool.get(pool);
    const template = known?.spec === pool.spec ? known : new NodeClaimTemplate(pool, this.context);
    this.templatesByPool.set(pool, template);
    return template;
  }

  nodesWithRoom(requests: Amounts): readonly StateNode[] {
    let nodes = this.withRoom.get(requests);
    if (!nodes)
      this.withRoom.set(requests, (nodes = this.nodes.filter(({ roomBeforePass }) => holds(roomBeforePass, requests))));
    return nodes;
  }

  nodesByDomain(key: string): ReadonlyMap<string | undefined, readonly StateNode[]> {
    let nodes = this.byDomain.get(key);
    if (!nodes) this.byDomain.set(key, (nodes = groupedBy(this.nodes, (node) => node.label(key))));
    return nodes;
  }

  usage(pool: NodePool, resource: string): number {
    return remembered(this.usages, [pool.name, resource], () => pool.usage(resource));
  }

  private layOut(): void {
    this.layout = this.state.layout;
    // Those that were in order stay so, which leaves the sort little to do.
    const all = new Set([...this.nodes, ...this.state.nodes.values()]);
    this.nodes = [...all].filter((node) => !node.deleting && this.state.nodes.get(node.name) === node);
    this.nodes.sort((a, b) => Number(b.initialized) - Number(a.initialized) || (a.name < b.name ? -1 : 1));
    this.withRoom.clear();
    this.byDomain.clear();
    this.usages.clear();
  }

  /** Room is also held for the DaemonSet pods that have yet to come. */
  private measure(stateNode: StateNode): void {
    const { columns } = this.placement;
    const { resources } = this.state;
    const { node } = stateNode;
    const machine = stateNode instanceof NodeClaim ? stateNode.machine : node!.machine;
    stateNode.snapshotRevision = stateNode.revision;
    stateNode.kind =
      stateNode instanceof NodeClaim && !stateNode.initialized ? this.futureKind(stateNode) : node!.host.kind;
    const expected = this.daemonRequestsOn(stateNode.kind);
    const before = stateNode.roomBeforePass;
    stateNode.room = stateNode.roomBeforePass = resources.columns.map((column, index) => {
      const taken = node ? columns.taken(node.host.id, column) : 0;
      const awaited = expected[index]! - (node ? columns.takenByDaemons(node.host.id, column) : 0);
      return amountOf(machine.allocatable, resources.names[index]!) - taken - Math.max(0, awaited);
    });
    for (const requests of this.withRoom.keys())
      if (holds(before, requests) !== holds(stateNode.room, requests)) this.withRoom.delete(requests);
  }

  private futureKind(claim: NodeClaim): HostKind {
    const taints = (claim.node?.host.kind ?? claim.machine).taints.filter((taint) => !isPassingTaint(taint, claim));
    return this.placement.kinds.find(claim.machine.labels, taints, false);
  }

  private daemonRequestsOn({ id, labels, taints }: HostKind): Amounts {
    const { resources, daemonSets } = this.context;
    const runsHere = ({ tolerations, template }: PodShape): boolean =>
      toleratesAll(tolerations, taints) && unmetKey(alternativeRequirements(template)[0]!, labels) === undefined;
    return (this.daemonRequestsByKind[id] ??= resources.sum(
      daemonSets.filter(runsHere).map((shape) => resources.requestsOf(shape)),
    ));
  }
}
