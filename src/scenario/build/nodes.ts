import { HOSTNAME_LABEL, labelValue, ZONE_LABEL } from "../../model/labels.js";
import {
  DEFAULT_AGE_MS,
  type CapacityType,
  type GroupOptions,
  type Machine,
  type NodeGroupSpec,
  type NodeSpec,
} from "../../model/nodes.js";
import { constantSeries, type Series } from "../../model/series.js";
import { isLabelledSpot } from "../../input/catalogue/prices.js";
import { findEntry } from "../../input/catalogue/table.js";
import type { Place } from "../../input/place.js";
import type { NodeGroupInput, NodeInput } from "../schema/nodes.js";
import type { Context, Entry } from "../../input/build/context.js";
import { believedMachine, instanceTypeOf, machineLike, NO_MACHINE, overMachine } from "../../input/build/machines.js";

function buildOptions({ options = {} }: NodeGroupInput): Partial<GroupOptions> {
  const { scaleDownUnneededTime, scaleDownUnreadyTime, maxNodeProvisionTime, ...sameNames } = options;
  return {
    ...sameNames,
    ...(scaleDownUnneededTime !== undefined && { scaleDownUnneededMs: scaleDownUnneededTime }),
    ...(scaleDownUnreadyTime !== undefined && { scaleDownUnreadyMs: scaleDownUnreadyTime }),
    ...(maxNodeProvisionTime !== undefined && { maxNodeProvisionMs: maxNodeProvisionTime }),
  };
}

export function checkSizeLimits(minSize: number, maxSize: number, place: Place): void {
  if (minSize > maxSize)
    place.at("minSize").error(`${minSize} is above maxSize, ${maxSize}. Lower one or raise the other.`);
}

function statedPrice({ input, place }: Entry<NodeInput | NodeGroupInput>, context: Context): Series | null {
  return input.pricePerHour === undefined ? null : context.series(input.pricePerHour, place.at("pricePerHour"));
}

function cataloguePrice(
  type: string | undefined,
  capacityType: CapacityType,
  place: Place,
  { prices }: Context,
): Series | null {
  const entry = type === undefined ? null : findEntry(type);
  const price = entry && prices.billed(entry, capacityType);
  if (!entry || price === null) return null;
  if (capacityType === "spot") prices.noteSpotUse(entry.provider, place);
  return constantSeries(price);
}

function checkSized({ allocatable }: Machine, { input, place }: Entry<NodeInput | NodeGroupInput>): void {
  if (input.instanceType !== undefined || "cpu" in allocatable || "memory" in allocatable) return;
  place.error("nothing says how big a node is. Give allocatable, such as { cpu: 4, memory: 16Gi }, or instanceType.");
}

/** The nodes that show what the group's machines are: those from a dump, or else, if it does not say, those listed. */
function modelsOf(
  { allocatable, instanceType }: NodeGroupInput,
  members: Entry<NodeInput>[],
  context: Context,
): Machine[] {
  const dumped = members.filter(({ id }) => context.imported.nodes.has(id));
  return (dumped.length > 0 || allocatable || instanceType ? dumped : members)
    .filter(({ input }) => input.allocatable?.cpu)
    .sort((first, second) => Number(first.input.ready === false) - Number(second.input.ready === false))
    .map(({ input, place }) => overMachine(NO_MACHINE, input, place));
}

export function buildGroup(entry: Entry<NodeGroupInput>, members: Entry<NodeInput>[], context: Context): NodeGroupSpec {
  const { id, input, place } = entry;
  const { minSize = 0, maxSize, size = Math.max(minSize, members.length) } = input;
  checkSizeLimits(minSize, maxSize, place);
  if (size < members.length)
    place
      .at("size")
      .error(`${size} is fewer than the ${members.length} nodes that are listed in the group. Remove it.`);
  const models = modelsOf(input, members, context);
  const machine = overMachine(machineLike(models), input, place);
  checkSized(machine, entry);
  const zones = new Set(models.flatMap(({ labels }) => labelValue(labels, ZONE_LABEL) ?? []));
  const capacityType = input.capacityType ?? (isLabelledSpot(machine.labels) ? "spot" : "on-demand");
  return {
    name: id,
    minSize,
    maxSize,
    size,
    machine,
    template: input.template ? believedMachine(machine, input.template, place) : machine,
    zones: input.zones ?? (labelValue(machine.labels, ZONE_LABEL) === undefined ? [...zones].sort() : []),
    provisionMs: input.provisionTime,
    startupMs: input.startupTime,
    startupTaints: input.startupTaints ?? [],
    devicePluginMs: input.devicePluginTime ?? 0,
    deletionMs: input.deletionTime,
    capacityType,
    pricePerHour:
      statedPrice(entry, context) ??
      cataloguePrice(input.instanceType ?? instanceTypeOf(machine.labels), capacityType, place, context),
    options: buildOptions(input),
    priority: context.imported.priorityOf?.(id) ?? null,
  };
}

export interface Membership {
  group: NodeGroupSpec;
  /** A price that the scenario gives the group wins over the catalogue's price for a node's own type. */
  statesPrice: boolean;
  /** Where the scenario gives the group one, it wins over a node's labels. */
  statedCapacityType: CapacityType | undefined;
  index: number;
}

export function buildNode(entry: Entry<NodeInput>, membership: Membership | undefined, context: Context): NodeSpec {
  const { id, input, place } = entry;
  const { group, statesPrice = false, statedCapacityType, index = 0 } = membership ?? {};
  // A Node from a dump is complete as it is.
  const model = context.imported.nodes.has(id) ? undefined : group;
  const machine = overMachine(model?.machine ?? NO_MACHINE, input, place);
  if (input.group === undefined) checkSized(machine, entry);
  const zone = model?.zones[index % model.zones.length];
  const labels = { [HOSTNAME_LABEL]: id, ...(zone !== undefined && { [ZONE_LABEL]: zone }), ...machine.labels };
  const capacityType = statedCapacityType ?? (isLabelledSpot(machine.labels) ? "spot" : "on-demand");
  const type = input.instanceType ?? (statesPrice ? undefined : instanceTypeOf(machine.labels));
  return {
    name: id,
    group: input.group ?? null,
    pool: input.group === undefined ? null : `nodeGroups.${input.group}`,
    machine: { ...machine, labels },
    annotations: input.annotations ?? {},
    unschedulable: input.unschedulable ?? false,
    ready: input.ready ?? true,
    ageMs: input.age ?? DEFAULT_AGE_MS,
    pricePerHour:
      statedPrice(entry, context) ?? cataloguePrice(type, capacityType, place, context) ?? group?.pricePerHour ?? null,
  };
}
