import { addTo } from "../../engine/collections.js";
import {
  checkTotal,
  entriesOf,
  given,
  refersTo,
  refuseKeys,
  type Context,
  type Entry,
} from "../../input/build/context.js";
import type { Place } from "../../input/place.js";
import { LIMITS } from "../../model/limits.js";
import { type NodeGroupSpec, type NodeSpec, nodeName } from "../../model/nodes.js";
import { node, nodeGroup, type NodeInput } from "../schema/nodes.js";
import { buildGroup, buildNode, type Membership } from "./nodes.js";

export interface Fleet {
  nodeGroups: NodeGroupSpec[];
  nodes: NodeSpec[];
}

interface Placed<Spec> {
  spec: Spec;
  place: Place;
}

/** A scenario that prices nothing and holds no dump is not about cost, and needs no warning. */
function warnOfMissingPrices(groups: Placed<NodeGroupSpec>[], nodes: Placed<NodeSpec>[], isDump: boolean): void {
  if (!isDump && [...groups, ...nodes].every(({ spec }) => spec.pricePerHour === null)) return;
  for (const { place } of groups.filter(({ spec }) => spec.pricePerHour === null)) {
    place.warn("has no price, so cost is null once it has a node. Give pricePerHour.", "groups without a price");
  }
  for (const { place } of nodes.filter(({ spec }) => spec.group === null && spec.pricePerHour === null)) {
    place.warn("has no price, and is left out of the cost. Give pricePerHour.", "nodes without a price");
  }
}

function checkMembership({ input, place }: Entry<NodeInput>): void {
  if (input.pool !== undefined) refuseKeys(given(input, "group"), place, "the node has a pool too. Remove one.");
  else refuseKeys(given(input, "zone", "capacityType"), place, "is for a node of a pool. Give pool, or use labels.");
}

/** The nodes of a controller's pools are left for it to build. */
export function buildFleet(context: Context): Fleet & { pooled: Entry<NodeInput>[] } {
  const listed = entriesOf(context.root.at("nodes"), node);
  listed.forEach(checkMembership);
  const pooled = listed.filter(({ input }) => input.pool !== undefined);
  const nodeEntries = listed.filter(({ input }) => input.pool === undefined);
  const members = new Map<string | undefined, Entry<NodeInput>[]>();
  for (const entry of nodeEntries) {
    const { group } = entry.input;
    if (group !== undefined) refersTo("node group", group, context.ids("nodeGroups"), entry.place.at("group"));
    addTo(members, group, entry);
  }
  const memberships = new Map<string, Membership>();
  const groups = entriesOf(context.root.at("nodeGroups"), nodeGroup).map((entry) => {
    const group = buildGroup(entry, members.get(entry.id) ?? [], context);
    const statesPrice = entry.input.pricePerHour !== undefined;
    members
      .get(entry.id)
      ?.forEach(({ id }, index) =>
        memberships.set(id, { group, statesPrice, statedCapacityType: entry.input.capacityType, index }),
      );
    return { spec: group, place: entry.place };
  });
  const nodes = nodeEntries.map((entry) => ({
    spec: buildNode(entry, memberships.get(entry.id), context),
    place: entry.place,
  }));
  const sizes = groups.map(({ spec, place }) => ({
    amount: spec.size,
    place: place.at(place.at("size").tree ? "size" : "minSize"),
  }));
  const loose = { amount: (members.get(undefined)?.length ?? 0) + pooled.length, place: context.root.at("nodes") };
  checkTotal([...sizes, loose], LIMITS.nodes, "nodes at 0s", "Start with fewer.");
  warnOfMissingPrices(groups, nodes, context.imported.nodes.size > 0);
  return { nodeGroups: groups.map(({ spec }) => spec), nodes: nodes.map(({ spec }) => spec), pooled };
}

/** The nodes that exist at 0s: those listed, and those that make each group up to its size. */
export function initialNodeNames({ nodeGroups, nodes }: Fleet, listed: ReadonlySet<string>): Set<string> {
  const names = new Set(listed);
  for (const { name, size } of nodeGroups) {
    let missing = Math.min(size, LIMITS.nodes) - nodes.filter(({ group }) => group === name).length;
    for (let number = 1; missing > 0; number++) {
      if (!names.has(nodeName(name, number))) missing--;
      names.add(nodeName(name, number));
    }
  }
  return names;
}
