import { fixedRefusal } from "../../../../state/placement/node-filters.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { Refusal } from "../../../../state/placement/refusal.js";
import { DaemonSet } from "../../../../world/workloads/daemon-set.js";
import type { Obstacle } from "../../model/decisions.js";
import { describePoolRefusals } from "../../model/obstacle-text.js";
import type { KarpenterContext } from "../context.js";
import type { NodeClaimTemplate } from "../scheduling/claim-options.js";
import { OpenClaim } from "../scheduling/open-claim.js";

/** Why no node of the pool could ever take such a pod, limits and other pods aside; null if one could. */
function obstacleFor({ catalog }: KarpenterContext, template: NodeClaimTemplate, shape: PodShape): Obstacle | null {
  const data = catalog.dataOf(shape);
  const outcomes = data.steps.map((demands) =>
    new OpenClaim(template, "", [], true).check({ data, demands, volumes: [], tests: [] }),
  );
  const refusals = outcomes.filter((outcome) => typeof outcome === "function");
  return refusals.length < outcomes.length ? null : refusals.at(-1)!();
}

/** Pods that no pool can serve, and no node that is there admits, will wait for ever once they exist. */
export function warnOfUnservedWorkloads(context: KarpenterContext): void {
  const { world, state, snapshot } = context;
  const { placement } = world.cluster;
  // A node group may be meant for them.
  if (world.cloud.groups.size > 0) return;
  const templates = [...state.pools.values()].map((pool) => snapshot.templateOf(pool));
  for (const workload of world.workloads.values()) {
    if (workload instanceof DaemonSet || workload.spec.template.mirror) continue;
    const shape = placement.shapeOf(workload, workload.spec.template);
    const refusals = templates.flatMap((template) => {
      const obstacle = obstacleFor(context, template, shape);
      return obstacle ? { pool: template.pool.name, ...obstacle } : [];
    });
    if (
      refusals.length < templates.length ||
      placement.hosts.some((host) => fixedRefusal(shape, host) === Refusal.None)
    )
      continue;
    world.warn(workload.subject, `no pool can make a node for its pods: ${describePoolRefusals(refusals)}.`);
  }
}
