// Upstream: cluster-autoscaler/utils/taints/taints.go
import type { ClusterFlags } from "../model/flags.js";
import type { Taint } from "../../../model/taints.js";
import { DISK_PRESSURE, NETWORK_UNAVAILABLE, NOT_READY, TRANSIENT_TAINTS } from "../../../model/well-known.js";

const STARTUP_PREFIXES = [
  "startup-taint.cluster-autoscaler.kubernetes.io/",
  "ignore-taint.cluster-autoscaler.kubernetes.io/",
];
const STATUS_PREFIX = "status-taint.cluster-autoscaler.kubernetes.io/";
const UNREADY_TAINTS = [NOT_READY, DISK_PRESSURE, NETWORK_UNAVAILABLE];

/** A node that has one is still starting, whatever its Ready condition says. */
export function isStartupTaint({ key }: Taint, flags: ClusterFlags): boolean {
  return flags["startup-taint"].includes(key) || STARTUP_PREFIXES.some((prefix) => key.startsWith(prefix));
}

export function marksUnready({ key }: Taint): boolean {
  return UNREADY_TAINTS.includes(key);
}

/** The taints that the autoscaler expects a new node of the same kind to keep. */
export function lastingTaints(taints: readonly Taint[], flags: ClusterFlags): Taint[] {
  const isStatus = ({ key }: Taint): boolean => flags["status-taint"].includes(key) || key.startsWith(STATUS_PREFIX);
  return taints.filter(
    (taint) => !TRANSIENT_TAINTS.has(taint.key) && !isStartupTaint(taint, flags) && !isStatus(taint),
  );
}
