import type { ClusterFlags, GroupOptions } from "../../model/cluster/flags.js";
import type { NodeGroup } from "../../world/cloud/node-group.js";
import type { TrackedNode } from "./tracked-node.js";

/** A node group as the autoscaler knows it. */
export interface Group {
  /** Dense, for those who keep something for each group. */
  readonly index: number;
  readonly name: string;
  readonly subject: string;
  readonly cloud: NodeGroup;
  readonly options: GroupOptions;
  /** In the order in which they registered. */
  readonly nodes: TrackedNode[];
}

export function trackGroup(cloud: NodeGroup, index: number, flags: ClusterFlags): Group {
  const options: GroupOptions = {
    scaleDownUtilizationThreshold: flags["scale-down-utilization-threshold"],
    scaleDownGpuUtilizationThreshold: flags["scale-down-gpu-utilization-threshold"],
    scaleDownUnneededMs: flags["scale-down-unneeded-time"],
    scaleDownUnreadyMs: flags["scale-down-unready-time"],
    maxNodeProvisionMs: flags["max-node-provision-time"],
    ignoreDaemonSetsUtilization: flags["ignore-daemonsets-utilization"],
    zeroOrMaxNodeScaling: false,
    allowNonAtomicScaleUpToMax: false,
    ...cloud.spec.options,
  };
  return { index, name: cloud.name, subject: `nodeGroups.${cloud.name}`, cloud, options, nodes: [] };
}
