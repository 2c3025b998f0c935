// Upstream: cluster-autoscaler/core/scaleup/orchestrator/orchestrator.go (filterValidScaleUpNodeGroups)
import type { GroupRefusal } from "../../model/decisions.js";
import type { Group } from "../tracked.js";
import type { Registry } from "../registry/registry.js";
import { Allowance, resourceLimits } from "../resource-limits.js";
import type { NodeTemplates } from "../snapshot/node-templates.js";
import type { Context } from "../context.js";

/** How far the cluster and each group may grow, as of one moment in a loop. */
export class Headroom {
  private readonly resources: Allowance;

  constructor(
    private readonly context: Context,
    private readonly registry: Registry,
    private readonly templates: NodeTemplates,
    /** Ready nodes and upcoming ones. */
    readonly clusterNodes: number,
  ) {
    const { groups, nodes } = context.inventory;
    const ungrouped = nodes.filter(({ group, ready, node }) => !group && ready && !node.cordoned);
    this.resources = new Allowance(
      resourceLimits(context.flags).filter(({ max }) => max > 0),
      ({ max, amountIn }) =>
        max -
        groups.reduce((sum, group) => sum + group.cloud.target * amountIn(templates.of(group).machine), 0) -
        ungrouped.reduce((sum, { node }) => sum + amountIn(node.machine), 0),
    );
  }

  /** What `max-nodes-total` leaves above `nodes`. */
  nodesLeft(nodes = this.clusterNodes): number {
    const limit = this.context.flags["max-nodes-total"];
    return limit > 0 ? limit - nodes : Infinity;
  }

  resourcesLeftFor(group: Group): { count: number; resource: string | null } {
    return this.resources.most(this.templates.of(group).machine);
  }

  /** Why the group may not grow at all, or null. */
  refusalOf(group: Group): GroupRefusal | null {
    const { name, cloud, options } = group;
    const unsafe = this.whyUnsafe(group);
    if (unsafe) return unsafe;
    if (cloud.target >= cloud.maxSize) return { group: name, cause: "max-size", maxSize: cloud.maxSize };
    const step = options.zeroOrMaxNodeScaling ? cloud.maxSize - cloud.target : 1;
    if (options.zeroOrMaxNodeScaling && step > this.nodesLeft()) {
      return { group: name, cause: "max-nodes-total", limit: this.context.flags["max-nodes-total"] };
    }
    const resources = this.resources.exceededBy(this.templates.of(group).machine, step);
    return resources.length > 0 ? { group: name, cause: "resource-limit", resources } : null;
  }

  whyUnsafe(group: Group): GroupRefusal | null {
    const { registry } = this;
    if (!registry.isHealthy(registry.recordOf(group))) return { group: group.name, cause: "unhealthy" };
    const untilMs = registry.backoffUntilMs(group);
    return untilMs === null ? null : { group: group.name, cause: "backoff", untilMs };
  }
}
