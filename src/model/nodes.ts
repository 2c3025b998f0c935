import { DAY_MS } from "./duration.js";
import type { Labels } from "./labels.js";
import type { Resources } from "./resources.js";
import type { Series } from "./series.js";
import type { Taint } from "./taints.js";

export interface Machine {
  /** Always has `pods`. */
  allocatable: Resources;
  capacity: Resources;
  labels: Labels;
  taints: readonly Taint[];
}

/** A new node registers with it, and loses it `forMs` after turning ready. */
export interface StartupTaint {
  taint: Taint;
  forMs: number;
}

/** What happens on a new node from registering on. */
export interface NodeStartup {
  startupMs: number;
  startupTaints: readonly StartupTaint[];
  /** From ready until it offers its extended resources. */
  devicePluginMs: number;
}

export type CapacityType = "on-demand" | "spot";

export interface NodeGroupSpec extends NodeStartup {
  name: string;
  minSize: number;
  maxSize: number;
  /** Nodes at 0s, those in `Scenario.nodes` included. */
  size: number;
  /** What its new nodes are, less the hostname and zone labels. */
  machine: Machine;
  /** What the autoscaler believes until it has seen one of its nodes; `machine` unless the scenario says otherwise. */
  template: Machine;
  zones: readonly string[];
  provisionMs: number;
  deletionMs: number;
  capacityType: CapacityType;
  pricePerHour: Series | null;
  options: Partial<GroupOptions>;
  /** The highest priority whose pattern matches the name, for the priority expander; null when none does. */
  priority: number | null;
}

/** A node that the scenario lists, with what it leaves out taken from its group. */
export interface NodeSpec {
  name: string;
  group: string | null;
  /** The subject of its node group, or of any other pool that owns its machine. */
  pool: string | null;
  /** The hostname label is added where it is missing. */
  machine: Machine;
  annotations: Labels;
  unschedulable: boolean;
  ready: boolean;
  ageMs: number;
  pricePerHour: Series | null;
}

export const DEFAULT_AGE_MS = DAY_MS;

/** What a node group may set for itself. */
export interface GroupOptions {
  scaleDownUtilizationThreshold: number;
  scaleDownGpuUtilizationThreshold: number;
  scaleDownUnneededMs: number;
  scaleDownUnreadyMs: number;
  maxNodeProvisionMs: number;
  ignoreDaemonSetsUtilization: boolean;
  zeroOrMaxNodeScaling: boolean;
  allowNonAtomicScaleUpToMax: boolean;
}

export function nodeName(pool: string, number: number | string): string {
  return `${pool}-${number}`;
}

/** `general` for `general-3`. */
export function poolInNodeName(name: string): string | undefined {
  return /^(.*)-[1-9]\d*$/s.exec(name)?.[1];
}
