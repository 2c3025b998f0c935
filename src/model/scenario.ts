import type { AdmissionSpec } from "./admission.js";
import type { AllOf, ControllerSpec, ControllerName } from "./controllers.js";
import type { ScenarioEvent } from "./events.js";
import type { Expectation, Observation } from "./expectations.js";
import type { MetricSpec } from "./metrics.js";
import { type NodeGroupSpec, type NodeSpec, poolInNodeName } from "./nodes.js";
import type { StorageSpec } from "./storage.js";
import type { PdbSpec, WorkloadSpec } from "./workloads.js";

export type RuleSet = "v1.34" | "classic";

export interface SchedulerSpec {
  scoringStrategy: "LeastAllocated" | "MostAllocated";
}

/** A set of machines that one autoscaler manages: a node group, or a controller's own kind of pool. */
export interface MachinePoolSpec {
  /** Its nodes are named `NAME-1`, `NAME-2` and so on. */
  name: string;
  /** The prefix of its signals, such as `nodeGroups.general`. */
  subject: string;
  hasPrices: boolean;
}

/** The part of a scenario that belongs to no controller. */
export interface WorldSpec {
  name: string;
  description: string;
  durationMs: number;
  measureFromMs: number;
  startEpochMs: number;
  seed: number;
  rules: RuleSet;
  nodeGroups: readonly NodeGroupSpec[];
  /** The node groups, and then the pools of controllers. */
  machinePools: readonly MachinePoolSpec[];
  nodes: readonly NodeSpec[];
  /** Known only where some price comes from the catalogue. */
  currency: "USD" | null;
  workloads: readonly WorkloadSpec[];
  pdbs: readonly PdbSpec[];
  admission: AdmissionSpec;
  storage: StorageSpec;
  metrics: readonly MetricSpec[];

  /** Sorted by time, and in written order within an instant. */
  events: readonly ScenarioEvent[];
  expectations: readonly Expectation[];
  observed: readonly Observation[];
  scheduler: SchedulerSpec;
}

/** Everything that a run needs, checked and with defaults filled in. Plain data, which can be sent to a worker. */
export type Scenario = WorldSpec & AllOf<ControllerSpec<ControllerName>>;

/** With no node and nothing that could make one, pods start at once, on no node. */
export function hasUnlimitedCapacity({ nodes, machinePools }: WorldSpec): boolean {
  return nodes.length === 0 && machinePools.length === 0;
}

/** The pool that a node is listed in, or that would give its name. */
export function poolOfNode({ nodes, machinePools }: WorldSpec, name: string): MachinePoolSpec | undefined {
  const listed = nodes.find((node) => node.name === name);
  return machinePools.find((pool) => (listed ? pool.subject === listed.pool : pool.name === poolInNodeName(name)));
}

/** A listed node, or a name that one of the pools may give. */
export function isPossibleNode(scenario: WorldSpec, name: string): boolean {
  return scenario.nodes.some((node) => node.name === name) || poolOfNode(scenario, name) !== undefined;
}
