import { labelValue } from "../../../model/labels.js";
import type { GroupOptions } from "../../../model/nodes.js";
import { ANNOTATIONS } from "../../../model/well-known.js";
import type { Node } from "../../../state/node.js";
import type { Host } from "../../../state/placement/host.js";
import type { NodeGroup } from "../../../world/cloud/node-group.js";
import type { UnremovableVerdict } from "../model/decisions.js";
import type { ClusterFlags } from "../model/flags.js";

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
/** How long a hard taint is taken to mean that the node is on its way out. */
const DELETION_GRACE_MS = 300_000;

/** A node as the autoscaler knows it, with what it remembers of it from loop to loop. */
export class TrackedNode {
  readonly host: Host;
  readonly subject: string;
  gpuResource: string | undefined;
  readonly scaleDownDisabled: boolean;

  /** Its Ready condition is true, and no taint says otherwise. */
  ready = false;
  hardTaintedAtMs: number | null = null;
  /** From the hard taint until the cloud's delete call, or until the deletion is given up. */
  deletion: "empty" | "drain" | null = null;
  /** The cloud has been told to delete its machine. */
  deleted = false;
  /** The planner's next update looks at it. */
  awake = false;

  /** NaN where it cannot be worked out. */
  utilization = NaN;
  fullestResource = "cpu";
  unneededSinceMs: number | null = null;
  /** It is unneeded, and the last loop started no deletions, so upstream gave no reason for keeping it. */
  pausedByCooldown = false;
  /** Why the last loop kept it. */
  keep: UnremovableVerdict | null = null;
  /** A failed removal simulation, which stands until its `recheckAtMs`. */
  cachedFailure: Extract<UnremovableVerdict, { recheckAtMs: number }> | null = null;

  constructor(
    /** Rises with each node that registers. */
    readonly serial: number,
    readonly node: Node,
    readonly group: Group | null,
  ) {
    this.host = node.host;
    this.subject = `nodes.${node.name}`;

    this.scaleDownDisabled = labelValue(node.annotations, ANNOTATIONS.scaleDownDisabled) === "true";
  }

  isBeingDeleted(nowMs: number): boolean {
    return this.hardTaintedAtMs !== null && nowMs - this.hardTaintedAtMs < DELETION_GRACE_MS;
  }
}

/** The node is in another autoscaler's pool, and that autoscaler publishes its verdict. */
export function isManagedElsewhere({ pool, group }: Node): boolean {
  return pool !== null && group === null;
}
