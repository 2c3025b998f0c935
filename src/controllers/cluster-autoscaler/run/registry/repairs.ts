// Upstream: cluster-autoscaler/core/static_autoscaler.go (removeOldUnregisteredNodes, fixNodeGroupSize)
import type { Instance } from "../../../../world/cloud/machine-pool.js";
import type { Context } from "../context.js";
import type { Group } from "../tracked.js";
import type { GroupRecord } from "./registry.js";

type RepairReason = "DeleteUnregistered" | "DeleteFailedInstances" | "FixNodeGroupSize";

/** A zero-or-max group loses all its machines or none. */
function widened({ cloud, options }: Group, instances: readonly Instance[]): readonly Instance[] {
  if (!options.zeroOrMaxNodeScaling) return instances;
  const all = cloud.allInstances();
  return options.allowNonAtomicScaleUpToMax && instances.length < all.length ? [] : all;
}

/** Puts right the groups whose machines or target the registry finds wrong. */
export class Repairs {
  /** For each group whose node count is at odds with its target: the two counts, and since when they have been so. */
  private readonly wrongSizes = new Map<Group, { registered: number; target: number; sinceMs: number }>();

  constructor(private readonly context: Context) {}

  removeUnregistered({ group, longUnregistered }: GroupRecord): void {
    const force = this.context.flags["force-delete-unregistered-nodes"];
    const allowed = force ? Infinity : Math.max(0, group.cloud.target - group.cloud.minSize);
    this.deleteMachines(group, longUnregistered.slice(0, allowed), force, "DeleteUnregistered");
  }

  /** Returns whether any was deleted. */
  removeFailed({ group }: GroupRecord): boolean {
    if (group.cloud.unregistered.size === 0) return false;
    const failed = [...group.cloud.unregistered].filter((instance) => instance.failed);
    return this.deleteMachines(group, failed, this.context.flags["force-delete-failed-nodes"], "DeleteFailedInstances");
  }

  watchSize({ group, registered, target, unregistered, longUnregistered }: GroupRecord): void {
    const expected = unregistered + longUnregistered.length;
    if (registered + expected === 0 || (registered <= target && registered >= target - expected)) {
      this.wrongSizes.delete(group);
      return;
    }
    const known = this.wrongSizes.get(group);
    if (known?.registered === registered && known.target === target) return;
    this.wrongSizes.set(group, { registered, target, sinceMs: this.context.clock.nowMs });
  }

  /** Returns whether any target was lowered. A surplus of nodes is never corrected. */
  fixSizes(): boolean {
    let fixed = false;
    for (const [group, { registered, target, sinceMs }] of this.wrongSizes) {
      if (registered >= target || sinceMs + group.options.maxNodeProvisionMs >= this.context.clock.nowMs) continue;
      fixed = this.shrink(group, "FixNodeGroupSize", () => group.cloud.lowerTarget(registered)) || fixed;
    }
    return fixed;
  }

  private deleteMachines(group: Group, machines: readonly Instance[], force: boolean, reason: RepairReason): boolean {
    if (machines.length === 0) return false;
    return this.shrink(group, reason, () => group.cloud.deleteInstances(widened(group, machines), force));
  }

  private shrink(group: Group, reason: RepairReason, call: () => void): boolean {
    const from = group.cloud.target;
    call();
    const to = group.cloud.target;
    if (to === from) return false;
    this.context.inventory.noteDeletions(group);
    const details = { machines: from - to };
    this.context.recorder.record({
      controller: "cluster",
      subject: group.subject,
      action: "repair",
      from,
      to,
      reason,
      details,
    });
    return true;
  }
}
