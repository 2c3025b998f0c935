import { idOf, isSeriesRoute, isTimeKey, SERIES_SOURCES, type Route, POD_OWNER_LISTS } from "./layout.js";
import {
  child,
  isNull,
  itemsAt,
  listTree,
  mapTree,
  scalarTree,
  textAt,
  withEntries,
  type ListTree,
  type MapTree,
  type Tree,
} from "./tree.js";

function isBareSteps(series: Tree): boolean {
  return series.kind === "map" && [...series.entries.keys()].some(isTimeKey);
}

export function statesSource(series: Tree): boolean {
  return series.kind !== "map" || isBareSteps(series) || SERIES_SOURCES.some((key) => child(series, key));
}

/** A constant or bare steps as `{ steps }`, which can take modifiers. */
export function asNamedSeries(series: Tree): Tree {
  if (series.kind === "scalar") return mapTree(series.at, { steps: mapTree(series.at, { "0s": series }) });
  return isBareSteps(series) ? mapTree(series.at, { steps: series }) : series;
}

function holdsPods(route: Route): boolean {
  return route.length === 2 && POD_OWNER_LISTS.includes(route[0] ?? "");
}

function hasShorthand(entry: Tree): boolean {
  return entry.kind === "map" && (entry.entries.has("requests") || entry.entries.has("limits"));
}

/**
 * Moves an entry's `requests` and `limits` into the container that they are short for: the only one, the one named as
 * the entry, or a runner pod's `runner`. Where there is no such container they stay, to be refused later.
 */
export function foldShorthand(entry: MapTree, containers = itemsAt(entry, "containers")): MapTree {
  const named = (name?: string): Tree | undefined => containers.find((item) => textAt(item, "name") === name);
  const target = containers.length === 1 ? containers[0] : (named(textAt(entry, "name")) ?? named("runner"));
  if (!target || !hasShorthand(entry)) return entry;
  const resources = mapTree(entry.at, { requests: entry.entries.get("requests"), limits: entry.entries.get("limits") });
  const folded = containers.map((item) =>
    item === target ? overlay(item, mapTree(item.at, { resources }), []) : item,
  );
  return withEntries(entry, { requests: undefined, limits: undefined, containers: listTree(entry.at, folded) });
}

/** An entry that lists no containers, with the one that its `requests` and `limits` are short for written out. */
export function withOwnContainer(entry: MapTree): MapTree {
  const only = mapTree(entry.at, { name: scalarTree(entry.at, textAt(entry, "name") ?? "") });
  return child(entry, "containers") ? foldShorthand(entry) : foldShorthand(entry, [only]);
}

function overlayPods(base: MapTree, over: MapTree, route: Route): MapTree {
  return foldShorthand(
    overlayMap(child(over, "containers") ? withOwnContainer(base) : foldShorthand(base), over, route),
  );
}

function overlayMap(base: MapTree, over: MapTree, route: Route): MapTree {
  const entries = new Map(base.entries);
  for (const [key, value] of over.entries) entries.set(key, overlay(entries.get(key), value, [...route, key]));
  return { kind: "map", at: over.at, entries };
}

function overlayList(base: ListTree, over: ListTree, route: Route): ListTree {
  const listKey = route.at(-1) ?? "";
  if (route.length === 1 && listKey === "expect") return listTree(over.at, [...base.items, ...over.items]);
  const indexes = new Map(base.items.map((item, index) => [idOf(listKey, item), index]));
  indexes.delete(undefined);
  const hasIds = indexes.size > 0 || (over.items.length > 0 && over.items.every((item) => idOf(listKey, item)));
  if (!hasIds) return over;
  const items = [...base.items];
  for (const item of over.items) {
    const id = idOf(listKey, item);
    const index = indexes.get(id) ?? items.length;
    // A second entry with this id stays apart, so that it is reported as a repeat.
    indexes.delete(id);
    items[index] = overlay(items[index], item, [...route, "*"]);
  }
  return listTree(over.at, items);
}

/** Merges `over` into `base`, where it wins. A null stays in the result, where it reads as absent. */
export function overlay(base: Tree | undefined, over: Tree, route: Route): Tree {
  if (!base || isNull(base)) return over;
  const isSeries = isSeriesRoute(route);
  if (isSeries && statesSource(over)) return over;
  const under = isSeries ? asNamedSeries(base) : base;
  if (under.kind === "list" && over.kind === "list") return overlayList(under, over, route);
  if (under.kind !== "map" || over.kind !== "map") return over;
  return holdsPods(route) ? overlayPods(under, over, route) : overlayMap(under, over, route);
}
