import type { Labels, Requirement } from "../../../model/labels.js";
import type { CapacityType } from "../../../model/nodes.js";
import type { Resources } from "../../../model/resources.js";
import type { Taint } from "../../../model/taints.js";
import type { CountOrPercent } from "../../../model/workloads.js";

/** A claim lists no more than this many types, the cheapest. */
export const MAX_INSTANCE_TYPES = 600;

/** Replacing one spot node with spot needs this many cheaper types. */
export const SPOT_TO_SPOT_TYPES = 15;

/** The disruption loop rests this long when it has found nothing to do. */
export const DISRUPTION_PERIOD_MS = 10_000;

export interface Offering {
  zone: string;
  capacityType: CapacityType;
  /** The price that Karpenter goes by. */
  pricePerHour: number;
  /** What is paid, where that differs: Karpenter knows of no commitment's discount. */
  billedPerHour?: number;
}

export interface InstanceTypeSpec {
  name: string;
  /** Counts against a pool's limits. Both always have `pods`. */
  capacity: Resources;
  allocatable: Resources;
  /** The instance-type label is implied. A key that another type has, and this one lacks, is `DoesNotExist`. */
  labels: Labels;
  offerings: readonly Offering[];
  /** Metal, or with a GPU or an accelerator: launched only when nothing else will do. */
  exotic: boolean;
}

export interface PoolRequirement extends Omit<Requirement, "operator"> {
  operator: Requirement["operator"] | "Gte" | "Lte";
  minValues: number | null;
}

/** A NodePool's `template`. A change to anything but `requirements` drifts every node. */
export interface ClaimTemplate {
  labels: Labels;
  annotations: Labels;
  requirements: readonly PoolRequirement[];
  taints: readonly Taint[];
  startupTaints: readonly Taint[];
  /** Null for `Never`. */
  expireAfterMs: number | null;
  terminationGraceMs: number | null;
  nodeClassRef: { group?: string; kind?: string; name: string } | null;
}

export type DisruptionReason = "Empty" | "Underutilized" | "Drifted";

export interface BudgetSpec {
  nodes: CountOrPercent;
  /** Null for every reason. */
  reasons: readonly DisruptionReason[] | null;
  /** Null when it is always active. The schedule is in UTC. */
  window: { schedule: string; durationMs: number } | null;
}

export interface DisruptionSpec {
  consolidationPolicy: "WhenEmptyOrUnderutilized" | "WhenEmpty";
  /** Null for `Never`. */
  consolidateAfterMs: number | null;
  budgets: readonly BudgetSpec[];
}

export interface NodePoolSpec {
  name: string;
  template: ClaimTemplate;
  disruption: DisruptionSpec;
  /** By resource, and `nodes`. */
  limits: Resources;
  weight: number;
  /** Set for a static pool. */
  replicas: number | null;
  /** All that its provider offers in its zones, before its requirements. Pools may share one list. */
  instanceTypes: readonly InstanceTypeSpec[];
  provisionMs: number;
  startupMs: number;
  deletionMs: number;
}

export interface KarpenterSettings {
  batchIdleMs: number;
  batchMaxMs: number;
  preferencePolicy: "Respect" | "Ignore";
  minValuesPolicy: "Strict" | "BestEffort";
  spotToSpotConsolidation: boolean;
  staticCapacity: boolean;
}
