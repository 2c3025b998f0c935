import { HOSTNAME_LABEL, labelValue } from "../../../../model/labels.js";
import type { Machine } from "../../../../model/nodes.js";
import { isStateTaint } from "../../../../model/well-known.js";
import { fixedRefusal } from "../../../../state/placement/node-filters.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { Refusal } from "../../../../state/placement/refusal.js";
import { inZone } from "../../../../world/cloud/node-group.js";
import { DaemonSet } from "../../../../world/workloads/daemon-set.js";
import type { World } from "../../../../world/world.js";
import type { Obstacle, PoolRefusal } from "../../model/decisions.js";
import { describePoolRefusals } from "../../model/obstacle-text.js";
import type { KarpenterContext } from "../context.js";
import type { NodeClaimTemplate } from "../scheduling/claim-options.js";
import { OpenClaim } from "../scheduling/open-claim.js";
import { holds } from "../state/amounts.js";

/** Why no node of the pool could ever take such a pod, limits, stock and other pods aside; null if one could. */
function obstacleFor({ catalog }: KarpenterContext, template: NodeClaimTemplate, shape: PodShape): Obstacle | null {
  const data = catalog.dataOf(shape);
  const outcomes = data.steps.map((demands) =>
    new OpenClaim(template, "", [], true).check({ data, demands, volumes: [], tests: [] }),
  );
  const refusals = outcomes.filter((outcome) => typeof outcome === "function");
  const obstacle = refusals.length < outcomes.length ? null : refusals.at(-1)!();
  return obstacle?.cause === "offering" && obstacle.outOfStock ? null : obstacle;
}

/** The nodes that there are, and those that a node group could add. */
function otherMachines({ cluster, scenario }: World): { name: string; machine: Machine }[] {
  const ofGroups = scenario.nodeGroups.flatMap(({ name, machine, zones, maxSize }) =>
    maxSize > 0 ? (zones.length > 0 ? zones : [null]).map((zone) => ({ name, machine: inZone(machine, zone) })) : [],
  );
  return [...cluster.nodes, ...ofGroups];
}

function fitsElsewhere({ world, state, catalog }: KarpenterContext, shape: PodShape): boolean {
  const { requests } = catalog.dataOf(shape);
  return otherMachines(world).some(({ name, machine: { allocatable, labels, taints } }) => {
    if (!holds(state.resources.amounts(allocatable), requests)) return false;
    const lasting = taints.filter(({ key }) => !isStateTaint(key));
    const kind = world.cluster.placement.kinds.find(labels, lasting, false);
    return fixedRefusal(shape, { name, hostname: labelValue(labels, HOSTNAME_LABEL) ?? name, kind }) === Refusal.None;
  });
}

/** Pods that no pool can serve, and that fit no other machine, wait for ever. */
export function warnIfUnserved(context: KarpenterContext, shape: PodShape): void {
  const { world, state, snapshot } = context;
  const refusals: PoolRefusal[] = [];
  for (const pool of state.pools.values()) {
    const obstacle = obstacleFor(context, snapshot.templateOf(pool), shape);
    if (!obstacle) return;
    refusals.push({ pool: pool.name, ...obstacle });
  }
  if (fitsElsewhere(context, shape)) return;
  world.warn(shape.owner.subject, `no pool can make a node for its pods: ${describePoolRefusals(refusals)}.`);
}

/** A workload is checked before it has a pod. The pods of other owners are known only once they wait. */
export function warnOfUnservedWorkloads(context: KarpenterContext): void {
  const { workloads, cluster } = context.world;
  for (const workload of workloads.values()) {
    const { template } = workload.spec;
    if (!(workload instanceof DaemonSet || template.mirror))
      warnIfUnserved(context, cluster.placement.shapeOf(workload, template));
  }
}
