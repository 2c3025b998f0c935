import {
  type CloudProvider,
  findProvider,
  providerOfLabel,
} from "../../controllers/karpenter/input/catalogue/providers.js";
import { hasAccelerator } from "../../controllers/karpenter/input/instance-types.js";
import {
  CAPACITY_TYPE_LABEL,
  isReservedLabel,
  LABEL_ALIASES,
  WELL_KNOWN_LABELS,
} from "../../controllers/karpenter/model/labels.js";
import { groupedBy, highest } from "../../engine/collections.js";
import { instanceTypeOf } from "../../input/build/machines.js";
import { findEntry } from "../../input/catalogue/table.js";
import { formatDuration } from "../../model/duration.js";
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, labelValue, OS_LABEL, ZONE_LABEL } from "../../model/labels.js";
import { type Machine, type NodeGroupSpec, nodeName } from "../../model/nodes.js";
import { counted } from "../../model/numbers.js";
import { amountOf, inUnits, type Resources } from "../../model/resources.js";
import type { Scenario } from "../../model/scenario.js";
import { priceAt } from "../../model/series-reader.js";
import type { Taint } from "../../model/taints.js";
import { PER_MACHINE_LABELS } from "../../model/well-known.js";
import { flow, type Value } from "../yaml-lines.js";

export interface Freedom {
  anyType?: boolean;
  spot?: boolean;
}

/** A node group, with what its pool needs to know of it. */
export interface Group {
  spec: NodeGroupSpec;
  /** Its listed nodes, and those that its `size` adds. */
  nodes: { name: string; type: string; zone: string | undefined; isListed: boolean }[];
  /** The group's name stands in for a machine that has no type's. */
  type: string;
  zones: string[];
}

/** The trait that tells a provider's machines for general use, and its values for those. */
const GENERAL_USE = {
  aws: ["category", ["c", "m", "r"]],
  azure: ["family", ["D", "E", "F"]],
  gcp: ["family", ["e2", "n2", "n2d", "n4", "t2d", "t2a", "c4a"]],
} as const;

const OF_THE_MACHINE = [...WELL_KNOWN_LABELS, ...LABEL_ALIASES.keys(), ...PER_MACHINE_LABELS];

export function groupsOf({ nodeGroups, nodes }: Scenario, usesCatalogue: boolean): Group[] {
  const taken = new Set(nodes.map(({ name }) => name));
  return nodeGroups.map((spec) => {
    const typeOf = ({ labels }: Machine): string | undefined => (usesCatalogue ? instanceTypeOf(labels) : undefined);
    const type = typeOf(spec.machine) ?? instanceTypeOf(spec.machine.labels) ?? spec.name;
    const own: Group["nodes"] = nodes
      .filter(({ group }) => group === spec.name)
      .map(({ name, machine }) => ({
        name,
        type: typeOf(machine) ?? type,
        zone: labelValue(machine.labels, ZONE_LABEL),
        isListed: true,
      }));
    const labelled = [spec.machine.labels[ZONE_LABEL], ...own.map(({ zone }) => zone)].filter(
      (zone) => zone !== undefined,
    );
    const zones = [...new Set([...spec.zones, ...labelled])];
    const emptiestZone = (): string | undefined =>
      highest(zones, (zone) => -own.filter((node) => node.zone === zone).length);
    for (const node of own) node.zone ??= emptiestZone();
    for (let number = 1; own.length < spec.size; number++) {
      const name = nodeName(spec.name, number);
      if (!taken.has(name)) own.push({ name, type, zone: emptiestZone(), isListed: false });
    }
    return { spec, nodes: own, type, zones };
  });
}

export function providerOfGroup({ type }: Group): CloudProvider | undefined {
  return findProvider(({ catalogue }) => catalogue === findEntry(type)?.provider);
}

function among(key: string, values: Iterable<string>): Value {
  return { key, operator: "In", values: [...new Set(values)] };
}

/** The types that its nodes have stay allowed, or those would drift. */
function typeRequirements(group: Group, { anyType }: Freedom): Value[] {
  const types = [group.type, ...group.nodes.map(({ type }) => type)];
  const entries = types.flatMap((type) => findEntry(type) ?? []);
  const provider = providerOfGroup(group);
  if (!anyType || !provider || entries.length < types.length) return [among(INSTANCE_TYPE_LABEL, types)];
  const isSpecial = entries.some(({ extendedResources }) => hasAccelerator(extendedResources));
  const [trait, usual] = isSpecial
    ? [provider.catalogue === "azure" ? "series" : "family", []]
    : GENERAL_USE[provider.catalogue];
  return [
    among(
      ARCH_LABEL,
      entries.map(({ architecture }) => architecture),
    ),
    among(provider.labelPrefix + trait, [...usual, ...entries.map(({ traits }) => traits[trait] ?? "")]),
  ];
}

function spelledTaints(taints: readonly Taint[]): Value {
  return taints.length > 0
    ? taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect }))
    : undefined;
}

function field(indent: number, key: string, value: Value): string[] {
  return value === undefined ? [] : [`${" ".repeat(indent)}${key}: ${flow(value)}`];
}

export function poolLines(group: Group, scenario: Scenario, freedom: Freedom, usesCatalogue: boolean): string[] {
  const { name, machine, capacityType, maxSize, options, priority, startupTaints } = group.spec;
  const labels = Object.entries(machine.labels).filter(
    ([key]) => !OF_THE_MACHINE.includes(key) && !isReservedLabel(key) && !providerOfLabel(key),
  );
  const capacityTypes = freedom.spot ? ["spot", "on-demand"] : [capacityType];
  const requirements = [...typeRequirements(group, freedom), among(CAPACITY_TYPE_LABEL, capacityTypes)];
  const unneededMs = options.scaleDownUnneededMs ?? scenario.clusterAutoscaler?.["scale-down-unneeded-time"] ?? 0;
  const priorities = [...new Set(scenario.nodeGroups.flatMap((each) => each.priority ?? []))].sort((a, b) => a - b);
  const kind = usesCatalogue ? providerOfGroup(group)?.kind : undefined;
  return [
    `  - name: ${flow(name)}`,
    "    template:",
    ...field(6, "metadata", labels.length > 0 ? { labels: Object.fromEntries(labels) } : undefined),
    "      spec:",
    "        requirements:",
    ...requirements.map((requirement) => `          - ${flow(requirement)}`),
    ...field(8, "taints", spelledTaints(machine.taints)),
    ...field(8, "startupTaints", spelledTaints(startupTaints.map(({ taint }) => taint))),
    ...field(8, "nodeClassRef", kind && { kind, name: kind.toLowerCase() }),
    "        expireAfter: Never # as in a node group; Karpenter's default is 720h",
    `    limits: ${flow({ cpu: (maxSize * amountOf(machine.capacity, "cpu")) / 1000 })} # ${counted(maxSize, "node")}, the group's maxSize`,
    `    disruption: ${flow({ consolidateAfter: formatDuration(unneededMs) })} # the group's scale-down-unneeded-time`,
    ...field(4, "weight", priority === null ? undefined : Math.min(100, priorities.indexOf(priority) + 1)),
    ...field(4, "zones", group.zones.length > 0 ? group.zones : undefined),
    ...field(4, "provisionTime", formatDuration(group.spec.provisionMs)),
    ...field(
      4,
      "startupTime",
      formatDuration(group.spec.startupMs + Math.max(0, ...startupTaints.map(({ forMs }) => forMs))),
    ),
    ...field(4, "deletionTime", formatDuration(group.spec.deletionMs)),
  ];
}

function spelledResources(resources: Resources): Value {
  return Object.fromEntries(Object.entries(resources).map(([name, amount]) => [name, inUnits(name, amount)]));
}

/** For groups that state their own size or price. Groups of one type share the first one's. */
export function typeLines(groups: readonly Group[], { seed }: Scenario): string[] {
  return [...groupedBy(groups, ({ type }) => type)].flatMap(([name, alike]) => {
    const { machine } = alike[0].spec;
    const offerings = alike.flatMap(({ spec: { capacityType, pricePerHour: price }, zones }) => {
      const pricePerHour = price ? priceAt(price, seed, 0) : 0;
      return (zones.length > 0 ? zones : ["zone-a"]).map(
        (zone) => [`${zone} ${capacityType}`, { zone, capacityType, pricePerHour }] as const,
      );
    });
    const labels = Object.entries(machine.labels).filter(([key]) => key === ARCH_LABEL || key === OS_LABEL);
    return [
      `  - name: ${flow(name)}`,
      ...field(4, "capacity", spelledResources({ ...machine.allocatable, ...machine.capacity })),
      ...field(4, "allocatable", spelledResources(machine.allocatable)),
      ...field(4, "labels", labels.length > 0 ? Object.fromEntries(labels) : undefined),
      ...field(4, "offerings", [...new Map(offerings).values()]),
    ];
  });
}

export function nodeLines({ spec: { name: pool, capacityType }, nodes }: Group): string[] {
  return nodes.map(
    ({ name, type: instanceType, zone, isListed }) =>
      `  - ${flow({ name, group: isListed ? null : undefined, pool, instanceType, zone, capacityType })}`,
  );
}
