import type { Keep } from "../../model/cluster/decisions.js";
import { labelValue } from "../../model/labels.js";
import type { Node } from "../../state/node.js";
import type { Host } from "../../state/placement/host.js";
import { gpuResourceIn } from "./gpus.js";
import type { Group } from "./group.js";

const DISABLED_ANNOTATION = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
/** How long a hard taint is taken to mean that the node is on its way out. */
const DELETION_GRACE_MS = 300_000;

/** A node as the autoscaler knows it, with what it remembers of it from loop to loop. */
export class TrackedNode {
  readonly host: Host;
  readonly subject: string;
  readonly gpuResource: string | undefined;
  readonly scaleDownDisabled: boolean;

  /** Its Ready condition is true, and no taint says otherwise. */
  ready = false;
  hardTaintedAtMs: number | null = null;
  /** From the hard taint until the cloud's delete call, or until the deletion is given up. */
  deletion: "empty" | "drain" | null = null;
  /** The cloud has been told to delete its machine. */
  deleted = false;

  /** NaN where it cannot be worked out. */
  utilization = NaN;
  fullestResource = "cpu";
  unneededSinceMs: number | null = null;
  /** It is unneeded, and the last loop started no deletions, so upstream gave no reason for keeping it. */
  pausedByCooldown = false;
  /** Why the last loop kept it. */
  keep: Keep | null = null;
  /** A failed removal simulation, which stands until its `recheckAtMs`. */
  cachedFailure: Extract<Keep, { recheckAtMs: number }> | null = null;

  constructor(
    /** Rises with each node that registers. */
    readonly serial: number,
    readonly node: Node,
    readonly group: Group | null,
  ) {
    this.host = node.host;
    this.subject = `nodes.${node.name}`;
    this.gpuResource = gpuResourceIn(node.machine.allocatable);
    this.scaleDownDisabled = labelValue(node.annotations, DISABLED_ANNOTATION) === "true";
  }

  /** Notes why it stays, and stops its timer. */
  keepFor(keep: Keep | null): void {
    this.keep = keep;
    this.unneededSinceMs = null;
    this.pausedByCooldown = false;
  }

  isBeingDeleted(nowMs: number): boolean {
    return this.hardTaintedAtMs !== null && nowMs - this.hardTaintedAtMs < DELETION_GRACE_MS;
  }
}
