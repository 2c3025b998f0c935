// Upstream: cluster-autoscaler/clusterstate/clusterstate.go
import type { Instance } from "../../../../world/cloud/machine-pool.js";
import type { Group, TrackedNode } from "../tracked.js";
import { Backoff } from "./backoff.js";
import { Registry, type Bucket, type GroupRecord } from "./registry.js";
import { Repairs } from "./repairs.js";

/** An unready node younger than this is taken to be starting, even if it has been ready. */
const STARTUP_MS = 900_000;

interface ScaleUpRequest {
  increase: number;
  deadlineMs: number;
}

/** The registry of Cluster Autoscaler 1.34. */
export class CurrentRegistry extends Registry {
  private readonly requests = new Map<Group, ScaleUpRequest>();
  private readonly firstSeenMs = new WeakMap<Instance, number>();
  private readonly backoff = new Backoff(this.context.flags);
  private readonly repairs = new Repairs(this.context);

  update(): void {
    this.startingNodes.length = 0;
    this.countNodes();
    this.backoff.forgetStale(this.context.clock.nowMs);
    for (const record of this.records) {
      const newlyFailed = this.countUnregistered(record);
      this.reviewRequest(record, newlyFailed);
      this.updateRange(record);
      this.repairs.watchSize(record);
    }
  }

  scaledUp(group: Group, increase: number): void {
    this.requests.set(group, {
      increase: (this.requests.get(group)?.increase ?? 0) + increase,
      deadlineMs: this.context.clock.nowMs + group.options.maxNodeProvisionMs,
    });
    this.updateRange(this.recordOf(group));
  }

  resizeRejected(group: Group, increase: number): void {
    this.backOff(group, "FailedToScaleUpGroup", increase);
  }

  backoffUntilMs(group: Group): number | null {
    return this.backoff.untilMs(group, this.context.clock.nowMs);
  }

  removeUnregistered(): void {
    for (const record of this.records) if (record.longUnregistered.length > 0) this.repairs.removeUnregistered(record);
  }

  repair(): boolean {
    let removed = false;
    for (const record of this.records) removed = this.repairs.removeFailed(record) || removed;
    if (removed) for (const record of this.records) this.updateRange(record);
    return this.repairs.fixSizes();
  }

  protected bucketOf(tracked: TrackedNode): Bucket {
    if (tracked.deleted) return "deleted";
    if (tracked.ready) return "ready";
    if (tracked.node.createdAtMs + STARTUP_MS <= this.context.clock.nowMs) return "unready";
    this.startingNodes.push(tracked);
    return "notStarted";
  }

  protected isHealthyWithoutNodes({ target, acceptableMin }: GroupRecord): boolean {
    return target === 0 || acceptableMin === 0;
  }

  /** Returns how many machines show an error for the first time. */
  private countUnregistered(record: GroupRecord): number {
    const { cloud, options } = record.group;
    const { nowMs } = this.context.clock;
    record.unregistered = 0;
    if (record.longUnregistered.length > 0) record.longUnregistered = [];
    let newlyFailed = 0;
    for (const instance of cloud.unregistered) {
      const seenMs = this.firstSeenMs.get(instance);
      if (seenMs === undefined) this.firstSeenMs.set(instance, nowMs);
      if (instance.failed) newlyFailed += Number(seenMs === undefined);
      else if ((seenMs ?? nowMs) + options.maxNodeProvisionMs < nowMs) record.longUnregistered.push(instance);
      else record.unregistered++;
    }
    return newlyFailed;
  }

  private reviewRequest({ group, registered, notStarted }: GroupRecord, newlyFailed: number): void {
    const request = this.requests.get(group);
    if (!request) return;
    const missing = group.cloud.target - (registered - notStarted);
    if (missing <= 0) {
      this.requests.delete(group);
    } else if (request.deadlineMs < this.context.clock.nowMs) {
      this.requests.delete(group);
      this.backOff(group, "ScaleUpTimedOut", missing);
    } else if (newlyFailed > 0) {
      request.increase -= newlyFailed;
      if (request.increase <= 0) this.requests.delete(group);
      this.backOff(group, "ScaleUpFailed", newlyFailed);
    }
  }

  private updateRange(record: GroupRecord): void {
    record.target = record.group.cloud.target;
    record.acceptableMin =
      record.target - record.longUnregistered.length - (this.requests.get(record.group)?.increase ?? 0);
  }

  private backOff(
    group: Group,
    reason: "ScaleUpTimedOut" | "ScaleUpFailed" | "FailedToScaleUpGroup",
    nodes: number,
  ): void {
    const details = { nodes, untilMs: this.backoff.fail(group, this.context.clock.nowMs) };
    this.context.recorder.record({ controller: "cluster", subject: group.subject, action: "backoff", reason, details });
  }
}
