import type { Selector } from "./labels.js";
import type { CapacityType } from "./nodes.js";

/** The nodes that meet every criterion given. With `count`, that many of the ready ones. */
export interface NodeChoice {
  names: readonly string[] | null;
  group: string | null;
  /** The subject of a pool that is no node group. */
  pool: string | null;
  selector: Selector | null;
  count: number | null;
}

export type ProvisioningFailureMode = "rejected" | "stockout" | "neverRegisters" | "neverReady";

/** By kind; a controller adds its own. A `set` carries the whole new spec. `forMs` is Infinity for "to the end". */
export interface EventPayloads {
  setReplicas: { workload: string; replicas: number };
  setSuspended: { workload: string; suspended: boolean };
  setGroupSize: { group: string; minSize: number; maxSize: number };

  rollout: { workload: string };
  /** A null count is all of its ready pods. */
  readinessFailure: { workload: string; count: number | null; forMs: number };
  nodeFailure: { nodes: NodeChoice; forMs: number };
  nodeLoss: { nodes: NodeChoice };
  drain: { nodes: NodeChoice; forMs: number };
  provisioningFailure: { group: string; mode: ProvisioningFailureMode; forMs: number };
  /** For pools that choose a type at each launch. A null filter matches all. */
  launchFailure: {
    mode: Exclude<ProvisioningFailureMode, "rejected">;
    pools: readonly string[] | null;
    instanceTypes: readonly string[] | null;
    zones: readonly string[] | null;
    capacityTypes: readonly CapacityType[] | null;
    forMs: number;
  };
  spotInterruption: { nodes: NodeChoice };
  scaleApiFailure: { workload: string; verb: "get" | "update"; forMs: number };
  githubApiFailure: { call: "listJobs" | "listRuns" | "listRunners"; forMs: number };
}

export type EventKind = keyof EventPayloads;

export type NodeEventKind = "nodeFailure" | "nodeLoss" | "drain" | "spotInterruption";

/** One firing: an event with `every` becomes many. `path` is its place in the scenario, such as `events.2`. */
export type ScenarioEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: { kind: Each; atMs: number; path: string } & EventPayloads[Each];
}[Kind];

/** An event without its time and its place. */
export type Action = { [Kind in EventKind]: { kind: Kind } & EventPayloads[Kind] }[EventKind];

/** When a fault is over; null if it lasts to the end. */
export function endOf({ atMs, forMs }: { atMs: number; forMs: number }): number | null {
  return forMs === Infinity ? null : atMs + forMs;
}
