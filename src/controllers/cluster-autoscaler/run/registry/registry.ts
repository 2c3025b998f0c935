// Upstream: cluster-autoscaler/clusterstate/clusterstate.go
import type { Instance } from "../../../../world/cloud/machine-pool.js";
import type { GroupStatus } from "../../model/decisions.js";
import type { Context } from "../context.js";
import type { Group, TrackedNode } from "../tracked.js";

/** How long a deletion widens a group's acceptable range. */
const SCALE_DOWN_REQUEST_MS = 300_000;

export type Bucket = "ready" | "unready" | "notStarted" | "longNotStarted" | "deleted";

/** What the registry knows of one group. */
export class GroupRecord implements Record<Bucket, number> {
  registered = 0;
  ready = 0;
  unready = 0;
  notStarted = 0;
  longNotStarted = 0;
  deleted = 0;
  /** Machines without a node, and those of them that have been so for too long. */
  unregistered = 0;
  longUnregistered: Instance[] = [];
  /** The target, and the fewest nodes that would be normal for it, when the range was last worked out. */
  target = 0;
  acceptableMin = 0;
  scaleDownExpiriesMs: number[] = [];

  constructor(readonly group: Group) {}

  get upcoming(): number {
    return Math.max(0, this.target - this.ready - this.unready - this.longNotStarted - this.longUnregistered.length);
  }
}

/** The cluster-state registry: which nodes are ready, which are expected, and whether it is safe to scale. */
export abstract class Registry {
  readonly records: readonly GroupRecord[];
  /** Nodes of any group or none that count against the cluster's health. */
  unreadyNodes = 0;
  /** Starting nodes that the snapshot leaves out while their group has nodes upcoming. */
  readonly startingNodes: TrackedNode[] = [];
  private readonly byGroup: ReadonlyMap<Group, GroupRecord>;

  constructor(protected readonly context: Context) {
    this.records = context.inventory.groups.map((group) => new GroupRecord(group));
    this.byGroup = new Map(this.records.map((record) => [record.group, record]));
  }

  abstract update(): void;
  abstract scaledUp(group: Group, increase: number): void;
  abstract resizeRejected(group: Group, increase: number): void;
  /** Null while the group may grow. */
  abstract backoffUntilMs(group: Group): number | null;
  /** Deletes machines that never registered. Runs even in an unhealthy cluster. */
  abstract removeUnregistered(): void;
  /** Deletes machines that failed, and corrects targets. Returns true when the loop must end here. */
  abstract repair(): boolean;
  protected abstract bucketOf(tracked: TrackedNode): Bucket;
  protected abstract isHealthyWithoutNodes(record: GroupRecord): boolean;

  recordOf(group: Group): GroupRecord {
    return this.byGroup.get(group) ?? new GroupRecord(group);
  }

  scaledDown(group: Group): void {
    this.recordOf(group).scaleDownExpiriesMs.push(this.context.clock.nowMs + SCALE_DOWN_REQUEST_MS);
  }

  isClusterHealthy(): boolean {
    return !this.isTooMany(this.unreadyNodes, this.context.inventory.nodes.length);
  }

  isHealthy(record: GroupRecord): boolean {
    const { registered, ready, deleted, unregistered, longUnregistered, acceptableMin } = record;
    if (registered + unregistered + longUnregistered.length === 0) return this.isHealthyWithoutNodes(record);
    return !this.isTooMany(acceptableMin - ready, registered - deleted);
  }

  statusOf(record: GroupRecord): GroupStatus {
    const { group, target, ready, unready, notStarted, longNotStarted, deleted, unregistered, upcoming } = record;
    const { minSize, maxSize } = group.cloud;
    return {
      ...{ minSize, maxSize, target, ready, unready, notStarted, longNotStarted, deleted, unregistered, upcoming },
      longUnregistered: record.longUnregistered.length,
      acceptable: { min: record.acceptableMin, max: target + record.scaleDownExpiriesMs.length },
      backoffUntilMs: this.backoffUntilMs(group),
    };
  }

  /** Sorts the nodes into buckets, and drops the scale-down requests that have expired. */
  protected countNodes(): void {
    const { clock, inventory } = this.context;
    for (const record of this.records) {
      record.registered = record.ready = record.group.nodes.length;
      record.unready = record.notStarted = record.longNotStarted = record.deleted = 0;
      while ((record.scaleDownExpiriesMs[0] ?? Infinity) <= clock.nowMs) record.scaleDownExpiriesMs.shift();
    }
    this.unreadyNodes = 0;
    for (const tracked of inventory.irregular) {
      const bucket = this.bucketOf(tracked);
      if (bucket === "unready" || bucket === "longNotStarted") this.unreadyNodes++;
      if (!tracked.group) continue;
      const record = this.recordOf(tracked.group);
      record.ready--;
      record[bucket]++;
    }
  }

  private isTooMany(unready: number, nodes: number): boolean {
    const { flags } = this.context;
    return unready > flags["ok-total-unready-count"] && unready > (flags["max-total-unready-percentage"] / 100) * nodes;
  }
}
