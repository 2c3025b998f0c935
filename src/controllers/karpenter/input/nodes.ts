import { type Context, type Entry, refersTo } from "../../../input/build/context.js";
import type { ListedNode } from "../../../input/controller-input.js";
import { HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, type Labels, ZONE_LABEL } from "../../../model/labels.js";
import { DEFAULT_AGE_MS, type Machine, type NodeSpec } from "../../../model/nodes.js";
import type { Scenario } from "../../../model/scenario.js";
import { constantSeries } from "../../../model/series.js";
import { poolSubject } from "../model/index.js";
import { CAPACITY_TYPE_LABEL, NODE_POOL_LABEL } from "../model/labels.js";
import { nodeLabels } from "../model/machine.js";
import { poolRequirements } from "../model/requirements.js";
import type { InstanceTypeSpec, NodePoolSpec, Offering } from "../model/spec.js";
import { TypeList } from "../model/type-list.js";

function offeringOf({ input }: Entry<ListedNode>, type: InstanceTypeSpec | undefined): Offering | undefined {
  const { zone, capacityType = "on-demand" } = input;
  return type?.offerings.find((each) => each.capacityType === capacityType && (zone ?? each.zone) === each.zone);
}

function reportMissingOffering({ input, place }: Entry<ListedNode>, pool: NodePoolSpec): void {
  const { instanceType, zone, capacityType = "on-demand" } = input;
  if (instanceType === undefined) return place.error("a node of a pool needs an instanceType. Give one.");
  const names = new Set(pool.instanceTypes.map(({ name }) => name));
  if (!refersTo("instance type", instanceType, names, place.at("instanceType"))) return;
  const offerings = pool.instanceTypes.find(({ name }) => name === instanceType)?.offerings ?? [];
  const offered = offerings.map((each) => `${each.capacityType} in ${each.zone}`).join(", ") || "nowhere";
  const where = zone === undefined ? "" : ` in ${zone}`;
  place.at("zone").error(`${instanceType} is not offered ${capacityType}${where}. It is offered ${offered}.`);
}

/** For a node that states its own size, and may be of a type that is not on offer. */
function statedLabels({ input }: Entry<ListedNode>, pool: NodePoolSpec): Labels {
  return {
    ...pool.template.labels,
    ...(input.instanceType !== undefined && { [INSTANCE_TYPE_LABEL]: input.instanceType }),
    ...(input.zone !== undefined && { [ZONE_LABEL]: input.zone }),
    [CAPACITY_TYPE_LABEL]: input.capacityType ?? "on-demand",
    [NODE_POOL_LABEL]: pool.name,
  };
}

/** A listed node of a pool: its claim was made from the pool's template. What the entry states wins. */
export function buildPoolNode(entry: Entry<ListedNode>, scenario: Scenario, context: Context): NodeSpec | undefined {
  const { id, input, place } = entry;
  const pool = scenario.nodePools.find(({ name }) => name === input.pool);
  if (!pool) return void refersTo("node pool", input.pool ?? "", context.ids("nodePools"), place.at("pool"));
  const type = pool.instanceTypes.find(({ name }) => name === input.instanceType);
  const offering = offeringOf(entry, type);
  if (!offering && input.allocatable?.cpu === undefined) return void reportMissingOffering(entry, pool);
  const allocatable = { pods: 110, ...type?.allocatable, ...input.allocatable };
  const made =
    type && offering
      ? nodeLabels(pool, type, offering, TypeList.of(pool).chosenLabels(poolRequirements(pool)))
      : statedLabels(entry, pool);
  // A dump's node has its own custom labels and taints.
  const isDumped = context.imported.nodes.has(id);
  const machine: Machine = {
    allocatable,
    capacity: { ...allocatable, ...type?.capacity, ...input.capacity },
    labels: {
      [HOSTNAME_LABEL]: id,
      ...(isDumped ? { ...type?.labels, ...statedLabels(entry, pool) } : made),
      ...input.labels,
    },
    taints: input.taints ?? (isDumped ? [] : pool.template.taints),
  };
  const price = offering && constantSeries(offering.billedPerHour ?? offering.pricePerHour);
  return {
    name: id,
    group: null,
    pool: poolSubject(pool.name),
    machine,
    annotations: { ...pool.template.annotations, ...input.annotations },
    unschedulable: input.unschedulable ?? false,
    ready: input.ready ?? true,
    ageMs: input.age ?? DEFAULT_AGE_MS,
    pricePerHour: input.pricePerHour ? context.series(input.pricePerHour, place.at("pricePerHour")) : (price ?? null),
  };
}
