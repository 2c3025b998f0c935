import type { ClusterFlags } from "./cluster/flags.js";
import type { ScenarioEvent } from "./events.js";
import type { Expectation, Observation } from "./expectations.js";
import type { HpaControllerSpec, HpaSpec } from "./hpa/spec.js";
import type { MetricSpec } from "./metrics.js";
import type { NodeGroupSpec, NodeSpec } from "./nodes.js";
import type { JobSourceSpec, RunnerControllerSpec, RunnerPoolSpec } from "./runners/spec.js";
import type { PdbSpec, WorkloadSpec } from "./workloads.js";

export type RuleSet = "v1.34" | "classic";

export interface SchedulerSpec {
  scoringStrategy: "LeastAllocated" | "MostAllocated";
}

/** Everything that a run needs, checked and with defaults filled in. Plain data, which can be sent to a worker. */
export interface Scenario {
  name: string;
  description: string;
  durationMs: number;
  measureFromMs: number;
  startEpochMs: number;
  seed: number;
  rules: RuleSet;
  nodeGroups: readonly NodeGroupSpec[];
  nodes: readonly NodeSpec[];
  workloads: readonly WorkloadSpec[];
  hpas: readonly HpaSpec[];
  pdbs: readonly PdbSpec[];
  metrics: readonly MetricSpec[];
  runners: readonly RunnerPoolSpec[];
  jobs: readonly JobSourceSpec[];
  /** Sorted by time, and in written order within an instant. */
  events: readonly ScenarioEvent[];
  expectations: readonly Expectation[];
  observed: readonly Observation[];
  /** Null when it is turned off. */
  clusterAutoscaler: ClusterFlags | null;
  hpaController: HpaControllerSpec;
  runnerController: RunnerControllerSpec;
  scheduler: SchedulerSpec;
}

/** With no node and no group, pods start at once, on no node. */
export function hasUnlimitedCapacity({ nodes, nodeGroups }: Scenario): boolean {
  return nodes.length === 0 && nodeGroups.length === 0;
}
