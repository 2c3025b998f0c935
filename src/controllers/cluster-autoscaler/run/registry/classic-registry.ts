// Upstream: cluster-autoscaler/clusterstate/clusterstate.go, as of 2016
import type { Group, TrackedNode } from "../tracked.js";
import { Registry, type Bucket } from "./registry.js";

/** A node whose Ready condition last changed later than this after its creation is no longer starting. */
const STARTING_TRANSITION_MS = 60_000;
const LONG_STARTUP_MS = 300_000;

/** The registry of 2016. It knows only registered nodes, never backs a group off, and repairs nothing. */
export class ClassicRegistry extends Registry {
  /** One for each increase. Only time ends them. */
  private requests: { group: Group; increase: number; deadlineMs: number }[] = [];
  private readonly rejections = new Map(
    this.records.map(({ group }) => [group, this.context.recorder.topic(group.subject)]),
  );

  update(): void {
    const { nowMs } = this.context.clock;
    this.countNodes();
    this.requests = this.requests.filter(({ deadlineMs }) => deadlineMs > nowMs);
    for (const record of this.records) record.acceptableMin = record.target = record.group.cloud.target;
    for (const { group, increase } of this.requests) this.recordOf(group).acceptableMin -= increase;
  }

  scaledUp(group: Group, increase: number): void {
    this.rejections.get(group)?.enter(null);
    this.requests.push({ group, increase, deadlineMs: this.context.clock.nowMs + group.options.maxNodeProvisionMs });
  }

  resizeRejected(group: Group, increase: number): void {
    // With no backoff the same call fails on every loop.
    this.rejections.get(group)?.recordOnce("rejected", () => ({
      controller: "cluster",
      subject: group.subject,
      action: "backoff",
      reason: "FailedToScaleUpGroup",
      details: { nodes: increase, untilMs: null },
    }));
  }

  backoffUntilMs(): null {
    return null;
  }

  removeUnregistered(): void {
    // It does not track machines that have no node.
  }

  repair(): boolean {
    return false;
  }

  protected bucketOf({ node, hardTaintedAtMs }: TrackedNode): Bucket {
    if (hardTaintedAtMs !== null) return "deleted";
    if (node.condition === "ready") return "ready";
    if (node.condition === "failed" || node.conditionSinceMs - node.createdAtMs >= STARTING_TRANSITION_MS)
      return "unready";
    return node.createdAtMs + LONG_STARTUP_MS < this.context.clock.nowMs ? "longNotStarted" : "notStarted";
  }

  protected isHealthyWithoutNodes(): boolean {
    return false;
  }
}
