import type { Labels } from "../model/labels.js";
import type { Machine } from "../model/nodes.js";
import type { Taint } from "../model/taints.js";
import type { Host } from "./placement/host.js";

export type NodeChange = "added" | "changed" | "gone";

/** `starting` is a Ready condition that has been False from the start; `failed` is one that has turned Unknown. */
export type NodeCondition = "starting" | "ready" | "failed";

export interface NodeIdentity {
  name: string;
  group: string | null;
  /** The subject of its node group, or of any other pool that owns its machine. */
  pool: string | null;
  machine: Machine;
  annotations: Labels;
  /** When its machine was asked for; null for one that exists at 0s. */
  requestedAtMs: number | null;
  createdAtMs: number;
}

export interface NodeStatus {
  condition: NodeCondition;
  conditionSinceMs: number;
  taints: readonly Taint[];
  cordoned: boolean;
}

/** A registered node. Change it through `Cluster`. */
export class Node implements NodeIdentity, NodeStatus {
  readonly name: string;
  readonly group: string | null;
  readonly pool: string | null;
  machine: Machine;
  readonly annotations: Labels;
  readonly requestedAtMs: number | null;
  readonly createdAtMs: number;
  condition: NodeCondition;
  conditionSinceMs: number;
  taints: readonly Taint[];
  cordoned: boolean;
  gone = false;
  /** Rises whenever its status or its DaemonSet and mirror pods change. */
  revision = 0;

  constructor(
    identity: NodeIdentity,
    status: NodeStatus,
    readonly host: Host,
  ) {
    this.name = identity.name;
    this.group = identity.group;
    this.pool = identity.pool;
    this.machine = identity.machine;
    this.annotations = identity.annotations;
    this.requestedAtMs = identity.requestedAtMs;
    this.createdAtMs = identity.createdAtMs;
    this.condition = status.condition;
    this.conditionSinceMs = status.conditionSinceMs;
    this.taints = status.taints;
    this.cordoned = status.cordoned;
  }

  hasTaint(key: string): boolean {
    return this.taints.some((taint) => taint.key === key);
  }
}
