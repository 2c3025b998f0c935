export const EXPANDERS = ["least-waste", "most-pods", "least-nodes", "priority", "price", "random"] as const;
export type ExpanderName = (typeof EXPANDERS)[number];

export interface Bounds {
  min: number;
  max: number;
}

export interface GpuBounds extends Bounds {
  type: string;
}

export interface DrainBand {
  priority: number;
  graceMs: number;
}

/** What each kind of flag parses to. Durations and periods (which are above 0) are milliseconds. */
export interface FlagValues {
  boolean: boolean;
  duration: number;
  period: number;
  /** A whole number, 0 or more. */
  count: number;
  integer: number;
  number: number;
  text: string;
  strings: readonly string[];
  expanders: readonly ExpanderName[];
  bounds: Bounds;
  gpuBounds: readonly GpuBounds[];
  drainBands: readonly DrainBand[];
}

function flag<Kind extends keyof FlagValues>(
  kind: Kind,
  fallback: FlagValues[Kind],
): { kind: Kind; fallback: FlagValues[Kind] } {
  return { kind, fallback };
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/** Every flag that the simulated autoscaler acts on, with the default of Cluster Autoscaler 1.34. */
export const CLUSTER_FLAGS = {
  /** Empty when it is not given. */
  "cloud-provider": flag("text", ""),
  "scan-interval": flag("period", 10 * SECOND),
  "frequent-loops-enabled": flag("boolean", false),
  expander: flag("expanders", ["least-waste"]),
  "new-pod-scale-up-delay": flag("duration", 0),
  "expendable-pods-priority-cutoff": flag("integer", -10),
  "bypassed-scheduler-names": flag("strings", []),
  "scale-up-from-zero": flag("boolean", true),
  "enforce-node-group-min-size": flag("boolean", false),
  "max-nodes-total": flag("count", 0),
  "cores-total": flag("bounds", { min: 0, max: 320_000 }),
  /** In GiB. */
  "memory-total": flag("bounds", { min: 0, max: 6_400_000 }),
  "gpu-total": flag("gpuBounds", []),
  "max-nodes-per-scaleup": flag("count", 1000),
  "parallel-scale-up": flag("boolean", false),
  "force-ds": flag("boolean", false),
  "node-info-cache-expire-time": flag("duration", 87_600 * HOUR),
  "startup-taint": flag("strings", []),
  "status-taint": flag("strings", []),
  "balance-similar-node-groups": flag("boolean", false),
  "balancing-label": flag("strings", []),
  "balancing-ignore-label": flag("strings", []),
  "memory-difference-ratio": flag("number", 0.015),
  "max-allocatable-difference-ratio": flag("number", 0.05),
  "max-free-difference-ratio": flag("number", 0.05),
  "max-node-provision-time": flag("duration", 15 * MINUTE),
  "ok-total-unready-count": flag("count", 3),
  "max-total-unready-percentage": flag("number", 45),
  "initial-node-group-backoff-duration": flag("duration", 5 * MINUTE),
  "max-node-group-backoff-duration": flag("duration", 30 * MINUTE),
  "node-group-backoff-reset-timeout": flag("duration", 3 * HOUR),
  "force-delete-unregistered-nodes": flag("boolean", false),
  "force-delete-failed-nodes": flag("boolean", false),
  "scale-down-enabled": flag("boolean", true),
  "scale-down-unready-enabled": flag("boolean", true),
  "scale-down-delay-after-add": flag("duration", 10 * MINUTE),
  "scale-down-delay-after-delete": flag("duration", 0),
  "scale-down-delay-after-failure": flag("duration", 3 * MINUTE),
  "scale-down-delay-type-local": flag("boolean", false),
  "scale-down-unneeded-time": flag("duration", 10 * MINUTE),
  "scale-down-unready-time": flag("duration", 20 * MINUTE),
  "scale-down-utilization-threshold": flag("number", 0.5),
  "scale-down-gpu-utilization-threshold": flag("number", 0.5),
  "ignore-daemonsets-utilization": flag("boolean", false),
  "ignore-mirror-pods-utilization": flag("boolean", false),
  "unremovable-node-recheck-timeout": flag("duration", 5 * MINUTE),
  "skip-nodes-with-system-pods": flag("boolean", true),
  "blocking-system-pod-distruption-timeout": flag("duration", HOUR),
  "skip-nodes-with-local-storage": flag("boolean", true),
  "skip-nodes-with-custom-controller-pods": flag("boolean", true),
  "min-replica-count": flag("count", 0),
  "max-scale-down-parallelism": flag("count", 10),
  "max-drain-parallelism": flag("count", 1),
  "max-bulk-soft-taint-count": flag("count", 10),
  "cordon-node-before-terminating": flag("boolean", true),
  "node-delete-delay-after-taint": flag("duration", 5 * SECOND),
  "dynamic-node-delete-delay-after-taint-enabled": flag("boolean", false),
  "max-graceful-termination-sec": flag("count", 600),
  "drain-priority-config": flag("drainBands", []),
  "max-pod-eviction-time": flag("duration", 2 * MINUTE),
  "daemonset-eviction-for-empty-nodes": flag("boolean", false),
  "daemonset-eviction-for-occupied-nodes": flag("boolean", true),
  "node-deletion-delay-timeout": flag("duration", 2 * MINUTE),
  "node-deletion-batcher-interval": flag("duration", 0),
  "node-deletion-candidate-ttl": flag("duration", 0),
  /** Ours: upstream fixes this at 0s. */
  "recent-eviction-memory": flag("duration", 0),
};

export type ClusterFlags = { [Name in keyof typeof CLUSTER_FLAGS]: (typeof CLUSTER_FLAGS)[Name]["fallback"] };
