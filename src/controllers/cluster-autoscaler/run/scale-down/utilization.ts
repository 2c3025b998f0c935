// Upstream: cluster-autoscaler/simulator/utilization/info.go
import { amountOf } from "../../../../model/resources.js";
import { CPU, MEMORY, PODS } from "../../../../state/placement/resource-columns.js";
import type { Pod } from "../../../../state/pod.js";
import type { TrackedNode } from "../tracked.js";
import type { Context } from "../context.js";

const LONG_TERMINATING_MARGIN_MS = 30_000;

/** The API server dates a deletion at the end of its grace period, and upstream adds the pod's own period again. */
export function isLongTerminating(pod: Pod, nowMs: number): boolean {
  if (pod.deletedAtMs === null) return false;
  return pod.deletedAtMs + pod.graceMs + pod.template.terminationGraceMs + LONG_TERMINATING_MARGIN_MS < nowMs;
}

function requestedShare({ host, group }: TrackedNode, column: number, { cluster, flags, clock }: Context): number {
  const { columns } = cluster.placement;
  const ignoresDaemons = group ? group.options.ignoreDaemonSetsUtilization : flags["ignore-daemonsets-utilization"];
  const ignoresMirrors = flags["ignore-mirror-pods-utilization"];
  const ignored =
    (ignoresDaemons ? columns.takenByDaemons(host.id, column) : 0) +
    (ignoresMirrors ? columns.takenByMirrors(host.id, column) : 0);
  let counted = columns.taken(host.id, column) - ignored;
  if (host.terminatingPods > 0) {
    for (const pod of host.pods) {
      const isIgnored = pod.shape.daemon ? ignoresDaemons : pod.template.mirror && ignoresMirrors;
      if (!isIgnored && isLongTerminating(pod, clock.nowMs))
        counted -= amountOf(pod.shape.requests, columns.names[column] ?? "");
    }
  }
  return counted > 0 ? counted / (columns.offered(host.id, column) - ignored) : 0;
}

/** Sets the node's `utilization` from the requests in the snapshot. Real usage plays no part. */
export function measureUtilization(tracked: TrackedNode, context: Context): void {
  const { columns } = context.cluster.placement;
  const { host, gpuResource } = tracked;
  if (gpuResource !== undefined) {
    const column = columns.columnOf(gpuResource);
    tracked.fullestResource = gpuResource;
    tracked.utilization = column < 0 ? 0 : requestedShare(tracked, column, context);
  } else if (columns.offered(host.id, CPU) > 0 && columns.offered(host.id, MEMORY) > 0) {
    const cpu = requestedShare(tracked, CPU, context);
    const memory = requestedShare(tracked, MEMORY, context);
    tracked.fullestResource = memory > cpu ? "memory" : "cpu";
    tracked.utilization = memory > cpu ? memory : cpu;
  }
}

export function thresholdOf({ group, gpuResource }: TrackedNode, { flags }: Context): number {
  if (gpuResource === undefined) {
    return group ? group.options.scaleDownUtilizationThreshold : flags["scale-down-utilization-threshold"];
  }
  return group ? group.options.scaleDownGpuUtilizationThreshold : flags["scale-down-gpu-utilization-threshold"];
}

/** Whether it holds no pod that would have to move. */
export function isEmpty({ host }: TrackedNode, { cluster, clock }: Context): boolean {
  if (host.terminatingPods > 0)
    return host.pods.every((pod) => pod.shape.staysWithNode || isLongTerminating(pod, clock.nowMs));
  const { columns } = cluster.placement;
  return host.pods.length === columns.takenByDaemons(host.id, PODS) + columns.takenByMirrors(host.id, PODS);
}
