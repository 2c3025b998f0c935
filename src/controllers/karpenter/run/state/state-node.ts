// Upstream: karpenter/pkg/controllers/state/statenode.go

import { HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, labelValue } from "../../../../model/labels.js";
import type { CapacityType, Machine } from "../../../../model/nodes.js";
import { amountOf, type Resources } from "../../../../model/resources.js";
import type { Node } from "../../../../state/node.js";
import type { HostKind } from "../../../../state/placement/host.js";
import type { Pod } from "../../../../state/pod.js";
import type { Instance, MachinePool } from "../../../../world/cloud/machine-pool.js";
import type { NodeFacts, TerminationCause } from "../../model/decisions.js";
import { poolSubject } from "../../model/index.js";
import { CAPACITY_TYPE_LABEL } from "../../model/labels.js";
import type { ClaimTemplate, NodePoolSpec, Offering } from "../../model/spec.js";
import type { Amounts } from "./amounts.js";

/** A place for pods as Karpenter sees it. A plain one is a node that it does not manage. */
export class StateNode {
  nominatedUntilMs = 0;
  /** Rises whenever its node or its pods change. */
  revision = 0;
  /** These are as of the last snapshot. A pass draws on the room, and gives it back. */
  kind!: HostKind;
  room: Amounts = [];
  roomBeforePass: Amounts = [];
  snapshotRevision = -1;
  /** The pass under way leaves it out. */
  excluded = false;

  constructor(
    readonly name: string,
    public node: Node | null,
  ) {}

  get initialized(): boolean {
    return true;
  }

  get deleting(): boolean {
    return false;
  }

  get hostname(): string {
    return this.node?.host.hostname ?? this.name;
  }

  get pods(): readonly Pod[] {
    return this.node?.host.pods ?? [];
  }

  label(key: string): string | undefined {
    return key === HOSTNAME_LABEL ? this.hostname : labelValue(this.kind.labels, key);
  }
}

/** A NodePool, which events may edit, and what it has. */
export class NodePool {
  readonly name: string;
  readonly subject: string;
  readonly claims = new Set<NodeClaim>();

  constructor(
    public spec: NodePoolSpec,
    readonly machines: MachinePool,
  ) {
    this.name = spec.name;
    this.subject = poolSubject(spec.name);
  }

  /** Those that count against its limits. */
  activeClaims(): NodeClaim[] {
    return [...this.claims].filter(({ deleting }) => !deleting);
  }

  /** How many have not been deleted. One that only waits for its replacement still stands. */
  get standing(): number {
    return [...this.claims].filter(({ deletion }) => !deletion).length;
  }

  usage(resource: string): number {
    let sum = 0;
    for (const claim of this.claims) if (!claim.deleting) sum += limitedAmount(claim.machine.capacity, resource);
    return sum;
  }
}

/** What a machine takes of a pool's limit. */
export function limitedAmount(capacity: Resources, resource: string): number {
  return resource === "nodes" ? 1 : amountOf(capacity, resource);
}

/** Upstream stores times on objects, which keep whole seconds. */
export function inWholeSeconds(timeMs: number): number {
  return Math.floor(timeMs / 1000) * 1000;
}

export interface ClaimOrigin {
  pool: NodePool;
  /** As it was when the claim was made. */
  template: ClaimTemplate;
  instance: Instance;
  machine: Machine;
  /** Null for a node that is not of its pool's offerings. */
  offering: Offering | null;
  billedPerHour: number | null;
  createdAtMs: number;
}

/** A launched machine of a pool, with its node once that has registered. */
export class NodeClaim extends StateNode {
  readonly pool: NodePool;
  readonly machine: Machine;
  readonly subject: string;
  /** Counts up from 0, for those who keep something for each claim. */
  serial = 0;
  initializedAtMs: number | null = null;
  lastPodEvent: { atMs: number; owner: string } | null = null;
  driftedAtMs: number | null = null;
  /** A disruption command has chosen it. */
  marked = false;
  deletion: { atMs: number; cause: TerminationCause } | null = null;
  gone = false;

  constructor(readonly origin: ClaimOrigin) {
    super(origin.instance.name, origin.instance.node);
    this.pool = origin.pool;
    this.machine = origin.machine;
    this.subject = `nodes.${this.name}`;
  }

  override get initialized(): boolean {
    return this.initializedAtMs !== null;
  }

  override get deleting(): boolean {
    return this.marked || this.deletion !== null;
  }

  get instanceType(): string | null {
    return labelValue(this.machine.labels, INSTANCE_TYPE_LABEL) ?? null;
  }

  get capacityType(): CapacityType {
    return labelValue(this.machine.labels, CAPACITY_TYPE_LABEL) === "spot" ? "spot" : "on-demand";
  }

  facts(nowMs: number): NodeFacts {
    const { instance, billedPerHour: pricePerHour, createdAtMs } = this.origin;
    const { name: node, instanceType, capacityType } = this;
    return {
      node,
      pool: this.pool.name,
      instanceType,
      zone: instance.zone,
      capacityType,
      pricePerHour,
      ageMs: nowMs - createdAtMs,
    };
  }
}
