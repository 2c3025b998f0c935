import type { Taint, TaintEffect } from "../model/taints.js";

export const NOT_READY = "node.kubernetes.io/not-ready";
export const UNREACHABLE = "node.kubernetes.io/unreachable";
export const UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
export const DISK_PRESSURE = "node.kubernetes.io/disk-pressure";
export const NETWORK_UNAVAILABLE = "node.kubernetes.io/network-unavailable";
export const PRESSURES = [DISK_PRESSURE, "node.kubernetes.io/memory-pressure", "node.kubernetes.io/pid-pressure"];

/** Cluster Autoscaler's mark on a node that it is deleting. */
export const HARD_TAINT = "ToBeDeletedByClusterAutoscaler";
/** Cluster Autoscaler's mark on an unneeded node. */
export const SOFT_TAINT = "DeletionCandidateOfClusterAutoscaler";

/** Taints that say how a node is doing now rather than what kind of node it is. */
export const TRANSIENT_TAINTS: ReadonlySet<string> = new Set([
  NOT_READY,
  UNREACHABLE,
  UNSCHEDULABLE,
  NETWORK_UNAVAILABLE,
  ...PRESSURES,
  "node.cloudprovider.kubernetes.io/uninitialized",
  "node.cloudprovider.kubernetes.io/shutdown",
  HARD_TAINT,
  SOFT_TAINT,
]);

export function taintOf(key: string, effect: TaintEffect): Taint {
  return { key, value: "", effect };
}

export function withoutTaints(taints: readonly Taint[], ...keys: string[]): Taint[] {
  return taints.filter((taint) => !keys.includes(taint.key));
}
