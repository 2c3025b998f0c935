import type { HpaSpec } from "./hpa/spec.js";
import type { Selector } from "./labels.js";
import type { RunnerAutoscalerSpec, ScaleSetSpec } from "./runners/spec.js";

/** The nodes that meet every criterion given. With `count`, that many of the ready ones. */
export interface NodeChoice {
  names: readonly string[] | null;
  group: string | null;
  selector: Selector | null;
  count: number | null;
}

export type ProvisioningFailureMode = "rejected" | "stockout" | "neverRegisters" | "neverReady";

/** By kind. A `set` carries the whole new spec. `forMs` is Infinity for "to the end". */
export interface EventPayloads {
  setReplicas: { workload: string; replicas: number };
  setHpa: { hpa: HpaSpec };
  setGroupSize: { group: string; minSize: number; maxSize: number };
  setRunnerReplicas: { pool: string; replicas: number };
  setRunnerAutoscaler: { pool: string; autoscaler: RunnerAutoscalerSpec };
  setScaleSet: { pool: string; scaleSet: ScaleSetSpec };
  rollout: { workload: string };
  nodeFailure: { nodes: NodeChoice; forMs: number };
  nodeLoss: { nodes: NodeChoice };
  provisioningFailure: { group: string; mode: ProvisioningFailureMode; forMs: number };
  scaleApiFailure: { workload: string; verb: "get" | "update"; forMs: number };
  githubApiFailure: { call: "listJobs" | "listRuns" | "listRunners"; forMs: number };
}

export type EventKind = keyof EventPayloads;

/** One firing: an event with `every` becomes many. `path` is its place in the scenario, such as `events.2`. */
export type ScenarioEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: { kind: Each; atMs: number; path: string } & EventPayloads[Each];
}[Kind];
