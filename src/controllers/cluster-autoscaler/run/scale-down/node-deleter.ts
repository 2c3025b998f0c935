// Upstream: cluster-autoscaler/core/scaledown/actuation/actuator.go
import { Phase } from "../../../../engine/clock.js";
import type { DrainFailure } from "../../model/decisions.js";
import { TO_BE_DELETED, taintOf, withoutTaints } from "../../../../model/well-known.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { Registry } from "../registry/registry.js";
import type { Context } from "../context.js";
import type { Cooldowns } from "./cooldowns.js";
import { Drain, type DrainContext } from "./drain.js";
import type { Removal } from "./removal-simulation.js";

export interface DeleterContext extends Omit<DrainContext, "later"> {
  registry: Registry;
  cooldowns: Cooldowns;
}

/** Nodes that are deleted in one call or not at all: a whole zero-or-max group, or a single node. */
interface DeletionBatch {
  group: Group;
  drained: TrackedNode[];
  size: number;
  failed: boolean;
}

export function removeHardTaint({ node }: TrackedNode, { cluster, flags }: Context): void {
  const cordoned = node.cordoned && !flags["cordon-node-before-terminating"];
  cluster.updateNode(node, { taints: withoutTaints(node.taints, TO_BE_DELETED), cordoned });
}

/** Carries out deletions alongside later loops: taint, drain, and then the cloud's delete call. */
export class NodeDeleter {
  readonly inProgress = new Set<TrackedNode>();
  private readonly stepsByTime = new Map<number, (() => void)[]>();
  /** Drained nodes that are being gathered for one call. */
  private readonly batches = new Map<Group, TrackedNode[]>();

  constructor(private readonly parts: DeleterContext) {}

  /** Call outside any trial. */
  start(removals: readonly Removal[]): void {
    const { flags } = this.parts.context;
    // The dynamic delay is twice the API's latency, and here it has none.
    const delayMs = flags["dynamic-node-delete-delay-after-taint-enabled"] ? 0 : flags["node-delete-delay-after-taint"];
    const drainContext = { ...this.parts, later: (ms: number, step: () => void) => this.later(ms, step) };
    const wholeGroups = new Map<Group, DeletionBatch>();
    for (const { tracked, group, pods } of removals) {
      const lot = wholeGroups.get(group) ?? { group, drained: [], size: 0, failed: false };
      if (group.options.zeroOrMaxNodeScaling) wholeGroups.set(group, lot);
      lot.size++;
      this.taint(tracked, pods.length > 0 ? "drain" : "empty");
      const drain = new Drain(tracked, drainContext, (failure) => this.drainEnded(tracked, lot, failure));
      this.later(delayMs, () => drain.start());
    }
  }

  /** All steps of one instant run together, so that every eviction is tried before any pod is replaced. */
  private later(delayMs: number, step: () => void): void {
    const { clock } = this.parts.context;
    const timeMs = clock.nowMs + delayMs;
    const steps = this.stepsByTime.get(timeMs) ?? [];
    if (steps.push(step) > 1) return;
    this.stepsByTime.set(timeMs, steps);
    clock.at(timeMs, Phase.Drain, () => {
      for (const each of steps) each();
      this.stepsByTime.delete(timeMs);
    });
  }

  private taint(tracked: TrackedNode, deletion: "empty" | "drain"): void {
    const { cluster, flags } = this.parts.context;
    const { node } = tracked;
    tracked.deletion = deletion;
    this.inProgress.add(tracked);
    cluster.updateNode(node, {
      taints: [...withoutTaints(node.taints, TO_BE_DELETED), taintOf(TO_BE_DELETED, "NoSchedule")],
      cordoned: node.cordoned || flags["cordon-node-before-terminating"],
    });
  }

  private drainEnded(tracked: TrackedNode, lot: DeletionBatch, failure: DrainFailure | null): void {
    if (failure || lot.failed) {
      lot.failed = true;
      this.abort(tracked, failure ?? { cause: "group-aborted" });
      for (const other of lot.drained.splice(0)) this.abort(other, { cause: "group-aborted" });
    } else if (lot.drained.push(tracked) === lot.size) {
      this.gather(lot);
    }
  }

  private gather({ group, drained }: DeletionBatch): void {
    const intervalMs = this.parts.context.flags["node-deletion-batcher-interval"];
    if (intervalMs === 0) return this.callCloud(group, drained);
    const batch = this.batches.get(group);
    if (batch) {
      batch.push(...drained);
      return;
    }
    this.batches.set(group, drained);
    this.later(intervalMs, () => {
      this.batches.delete(group);
      this.callCloud(group, drained);
    });
  }

  private callCloud(group: Group, batch: readonly TrackedNode[]): void {
    const { context, registry, cooldowns } = this.parts;
    const from = group.cloud.target;
    const nodes = batch.map(({ node }) => node).filter((node) => !group.cloud.isDeleting(node));
    const succeeded = nodes.length === 0 || group.cloud.deleteNodes(nodes);
    cooldowns.deleteCallMade(group, succeeded);
    for (const tracked of batch) {
      if (succeeded) this.release(tracked);
      else this.abort(tracked, { cause: "min-size" });
    }
    if (group.cloud.target === from) return;
    context.inventory.noteDeletions(group, batch);
    nodes.forEach(() => registry.scaledDown(group));
    context.recorder.record({
      controller: "cluster",
      subject: group.subject,
      action: "scale-down",
      from,
      to: group.cloud.target,
      reason: "NodeDeleted",
      details: { nodes: nodes.map(({ name }) => name) },
    });
  }

  private abort(tracked: TrackedNode, details: DrainFailure): void {
    const { context } = this.parts;
    this.release(tracked);
    removeHardTaint(tracked, context);
    context.recorder.record({
      controller: "cluster",
      subject: tracked.subject,
      action: "abort",
      reason: "ScaleDownFailed",
      details,
    });
  }

  private release(tracked: TrackedNode): void {
    tracked.deletion = null;
    this.inProgress.delete(tracked);
  }
}
