import { nameMatcher, suggestion } from "../../model/names.js";
import { nodeName } from "../../model/nodes.js";
import { readDurationMs } from "../schema/values.js";
import {
  CONTAINER_LISTS,
  idOf,
  isPartRoute,
  isSeriesRoute,
  isTimeKey,
  LISTS,
  POD_OWNER_LISTS,
  type Route,
} from "./layout.js";
import { asNamedSeries, foldShorthand, overlay, statesSource, withOwnContainer } from "./overlay.js";
import {
  child,
  isNull,
  itemsAt,
  type Key,
  listTree,
  type ListTree,
  mapTree,
  type MapTree,
  type Origin,
  scalarTree,
  textAt,
  type Tree,
  withEntries,
} from "./tree.js";

/** Maps whose keys are users' own names with plain values, so all that is left of a path is one key. */
const NAME_MAPS = new Set([
  ...["labels", "podLabels", "annotate", "matchLabels", "annotations", "nodeSelector", "placement"],
  ...["requests", "limits", "allocatable", "capacity", "overhead", "steps", "ramp", "set"],
]);

/** A path that passes through an entry that does not exist. */
export class PathError extends Error {}

function begins(path: string, name: string): boolean {
  return path.startsWith(name) && (path.length === name.length || path[name.length] === ".");
}

function longestStart(path: string, names: Iterable<string>): string | undefined {
  let longest: string | undefined;
  for (const name of names) if (begins(path, name) && name.length > (longest?.length ?? -1)) longest = name;
  return longest;
}

function firstWord(path: string): string {
  return path.split(".", 1)[0] ?? "";
}

function stepInList(list: ListTree, route: Route, path: string): { key: number; written: string } {
  const ids = entryIds(list, route);
  const written = longestStart(path, ids) ?? firstWord(path);
  const key = ids.includes(written) || !/^\d+$/.test(written) ? ids.indexOf(written) : Number(written);
  if (key < 0 || key >= ids.length) {
    throw new PathError(`${route.at(-1)} has no entry "${written}". ${suggestion(written, ids)}`);
  }
  return { key, written };
}

/** A signal's name is one key, dots and all. */
function newExpectationKey(path: string): string {
  return firstWord(path) === "except" ? "except" : path.replace(/\.(min|max|oneOf|not)$/, "");
}

function stepInMap(tree: Tree | undefined, route: Route, path: string): string {
  const mapKey = route.at(-1) ?? "";
  const isNameMap = NAME_MAPS.has(mapKey) || (mapKey === "selector" && !path.startsWith("match"));
  if (route.length > 1 && (isNameMap || (isSeriesRoute(route) && isTimeKey(path)))) return path;
  if (!tree && route.length > 1 && (/^\d+(\.|$)/.test(path) || CONTAINER_LISTS.includes(mapKey))) {
    throw new PathError(`${mapKey} has no entry ${firstWord(path)}, as the scenario lists none. Set the whole list.`);
  }
  const keys = tree?.kind === "map" ? [...tree.entries.keys()] : [];
  const key = longestStart(path, keys) ?? (route.join() === "expect,*" ? newExpectationKey(path) : firstWord(path));
  if (route.length === 1 && mapKey === "series" && key !== path && !keys.includes(key)) {
    throw new PathError(`series has no entry "${key}". ${suggestion(key, keys)}`);
  }
  return key;
}

/** The start of a path that stands for several ids: `shop/*` in `shop/*.hpa`. An id that is written out wins. */
function globAt(tree: Tree | undefined, route: Route, path: string): string | undefined {
  const glob = /^[^*]*\*[^.]*/s.exec(path)?.[0];
  if (glob === undefined) return undefined;
  if (!tree && firstWord(path) === "*" && !NAME_MAPS.has(route.at(-1) ?? "")) return glob;
  if (tree?.kind !== "list" && route.join() !== "series") return undefined;
  const ids = entryIds(tree, route);
  if (longestStart(path, ids) !== undefined) return undefined;
  return glob === firstWord(path) || ids.some(nameMatcher([glob])) ? glob : undefined;
}

/** Of a list's entries, or of the named series. */
function entryIds(tree: Tree | undefined, route: Route): string[] {
  if (tree?.kind === "map") return [...tree.entries.keys()];
  return itemsAt(tree).map((item, index) => idOf(route.at(-1) ?? "", item) ?? String(index));
}

interface Walk {
  keys: Key[];
  route: Route;
  /** Where it stopped short, and the path after that. */
  glob?: { text: string; rest: string };
}

/** Follows a path from `root`, which stands at `start`, to its end or, if asked, to its first `*`. */
function walk(root: Tree, start: Route, path: string, takesGlobs: boolean): Walk {
  const keys: Key[] = [];
  const route = [...start];
  let tree: Tree | undefined = root;
  for (let rest = path; rest !== "";) {
    if (!tree && route.length === 1 && LISTS.has(route[0] ?? "")) tree = listTree(root.at, []);
    const text = takesGlobs ? globAt(tree, route, rest) : undefined;
    if (text !== undefined) return { keys, route, glob: { text, rest: rest.slice(text.length + 1) } };
    const step: { key: Key; written?: string } =
      tree?.kind === "list" ? stepInList(tree, route, rest) : { key: stepInMap(tree, route, rest) };
    keys.push(step.key);
    route.push(typeof step.key === "number" ? "*" : step.key);
    tree = child(tree, step.key);
    rest = rest.slice((step.written ?? String(step.key)).length + 1);
  }
  return { keys, route };
}

/** Splits a dotted path into keys and list indexes. Ids may hold dots: the longest that matches wins. */
export function parsePath(root: Tree, path: string): Key[] {
  return walk(root, [], path, false).keys;
}

/** The series in the form that has a place for `key`. */
function seriesHolding(series: Tree, key: string): Tree {
  if (!isTimeKey(key)) return asNamedSeries(series);
  return series.kind === "scalar" ? mapTree(series.at, { "0s": series }) : series;
}

/** `300s` names the point that is written `5m`. */
function asWrittenTime(points: MapTree, key: string): string {
  const timeMs = readDurationMs(key);
  return (timeMs === null ? key : [...points.entries.keys()].find((each) => readDurationMs(each) === timeMs)) ?? key;
}

/** A copy of `tree`, which stands at `route`, with `value` at `keys`. Maps on the way are made as needed. */
export function setAt(tree: Tree | undefined, [key, ...rest]: readonly Key[], value: Tree, route: Route = []): Tree {
  const isSeries = isSeriesRoute(route);
  if (key === undefined) return isSeries && !statesSource(value) ? overlay(tree, value, route) : value;
  if (typeof key === "number") {
    const items = itemsAt(tree);
    const set = rest.length === 0 && isNull(value) ? [] : [setAt(items[key], rest, value, [...route, "*"])];
    return listTree(tree?.at ?? value.at, items.toSpliced(key, 1, ...set));
  }
  if (isSeries && !isTimeKey(key) && rest.length === 0) {
    const change = mapTree(value.at, { [key]: value });
    // Another file is read with the same options; any other new source starts afresh.
    if (statesSource(change) && !child(tree, key)) return change;
  }
  const holder = tree && isSeries ? seriesHolding(tree, key) : tree;
  const map = holder?.kind === "map" ? holder : mapTree(value.at);
  const written = isSeries || isSeriesRoute(route.slice(0, -1)) ? asWrittenTime(map, key) : key;
  const changed = withEntries(map, { [written]: setAt(child(map, written), rest, value, [...route, key]) });
  return route.length === 2 ? foldShorthand(changed) : changed;
}

/** `nodes.GROUP-7.…` may name a node that a group would make; it is then listed. */
function withCreatableNode(root: Tree, path: string, at: Origin): Tree {
  const nodes = itemsAt(root, "nodes");
  if (!path.startsWith("nodes.") || nodes.some((node) => begins(path, `nodes.${textAt(node, "name")}`))) return root;
  for (const group of itemsAt(root, "nodeGroups").flatMap((entry) => textAt(entry, "name") ?? [])) {
    const prefix = `nodes.${nodeName(group, "")}`;
    const number = path.startsWith(prefix) ? firstWord(path.slice(prefix.length)) : "";
    if (!/^[1-9]\d*$/.test(number)) continue;
    const node = mapTree(at, { name: scalarTree(at, nodeName(group, number)), group: scalarTree(at, group) });
    return setAt(root, ["nodes"], listTree(at, [...nodes, node]));
  }
  return root;
}

/** A path into `containers` may name the one that a workload has without listing it. */
function withImpliedContainer(root: Tree, path: string): Tree {
  const ownerPath = POD_OWNER_LISTS.includes(firstWord(path))
    ? /^([^*]+\.[^*]+)\.containers\./.exec(path)?.[1]
    : undefined;
  const keys = ownerPath === undefined ? [] : parsePath(root, ownerPath);
  const owner = keys.length === 2 ? child(root, ...keys) : undefined;
  return owner?.kind === "map" ? setAt(root, keys, withOwnContainer(owner)) : root;
}

/** One entry that a `*` matched, with the value set; null if it lacks a part or a container that the path runs through. */
function setInMatch(entry: Tree, start: Route, path: string, value: Tree): Tree | null {
  const ownsPods = start.length === 2 && POD_OWNER_LISTS.includes(start[0] ?? "");
  const tree = ownsPods && entry.kind === "map" && begins(path, "containers") ? withOwnContainer(entry) : entry;
  const [first = "", name = "*"] = path.split(".");
  const isAbsentContainer =
    CONTAINER_LISTS.includes(first) && !/^\d+$|\*/.test(name) && !entryIds(child(tree, first), [first]).includes(name);
  if (isAbsentContainer || (isPartRoute([...start, first]) && first !== path && !child(tree, first))) return null;
  const found = walk(tree, start, path, true);
  const lacksPart = found.keys
    .slice(0, -1)
    .some(
      (_, depth) =>
        isPartRoute(found.route.slice(0, start.length + depth + 1)) && !child(tree, ...found.keys.slice(0, depth + 1)),
    );
  return lacksPart ? null : setAlong(tree, start, found, value);
}

/** Null if the walk ended at a `*` that reaches nothing. */
function setAlong(tree: Tree, start: Route, { keys, route, glob }: Walk, value: Tree): Tree | null {
  if (!glob) return setAt(tree, keys, value, start);
  const holder = child(tree, ...keys);
  if (!holder) return null;
  const [ids, matches] = [entryIds(holder, route), nameMatcher([glob.text])];
  const entries = holder.kind === "map" ? [...holder.entries.values()] : itemsAt(holder);
  const changed = entries.map((entry, index) =>
    matches(ids[index] ?? "") ? setInMatch(entry, [...route, "*"], glob.rest, value) : null,
  );
  if (!changed.some(Boolean)) return null;
  const after = entries.map((entry, index) => changed[index] ?? entry);
  const whole =
    holder.kind === "map"
      ? mapTree(holder.at, Object.fromEntries(ids.map((id, index) => [id, after[index]])))
      : listTree(
          holder.at,
          after.filter((entry) => !isNull(entry)),
        );
  return setAt(tree, keys, whole, start);
}

/** A `*` in an id stands for any text, and the value is set in every entry that matches. */
export function setPath(root: Tree, path: string, value: Tree): Tree {
  if (path === "" || path.split(".").includes("")) throw new PathError("a path is keys with single dots between them.");
  const scenario = withImpliedContainer(withCreatableNode(root, path, value.at), path);
  const found = walk(scenario, [], path, true);
  const changed = setAlong(scenario, [], found, value);
  if (changed) return changed;
  const [list, text = ""] = [found.route.at(-1), found.glob?.text];
  const ids = entryIds(child(scenario, ...found.keys), found.route);
  throw new PathError(
    ids.some(nameMatcher([text]))
      ? `no entry of ${list} that matches "${text}" has what the path runs through. Name one entry to add that to it.`
      : `${list} has no entry that matches "${text}". ${suggestion(text, ids)}`,
  );
}
