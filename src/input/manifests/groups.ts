import { addTo } from "../../engine/collections.js";
import { Place, type Findings } from "../place.js";
import { readGroupBounds } from "../schema/flags.js";
import {
  assumedTree,
  child,
  itemsAt,
  mapTree,
  scalarTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../tree/tree.js";

interface GroupSources {
  /** From eksctl's files. */
  declared: readonly MapTree[];
  nodes: Iterable<MapTree>;
  /** The scenario's own entries, by name. */
  written: ReadonlyMap<string, Tree>;
  /** The value of the autoscaler's `--nodes`. */
  boundsFlag: Tree | undefined;
}

/** Room enough that the guess seldom decides anything. */
function guessedMaxSize(nodeCount: number): number {
  return Math.max(2 * nodeCount, nodeCount + 10);
}

function statedBounds(flag: Tree | undefined): Map<string, Record<"minSize" | "maxSize", Tree>> {
  const values = flag?.kind === "scalar" ? [flag] : itemsAt(flag);
  const bounds = values.flatMap((value) => {
    const { group, min = 0, max = 0 } = readGroupBounds(textAt(value)) ?? {};
    return group === undefined
      ? []
      : [[group, { minSize: scalarTree(value.at, min), maxSize: scalarTree(value.at, max) }] as const];
  });
  return new Map(bounds);
}

function inferGroup(
  name: string,
  [first, ...others]: [Tree, ...Tree[]],
  written: Tree | undefined,
  findings: Findings,
): MapTree {
  const { at } = first;
  const floor = Math.max(others.length + 1, ...["minSize", "size"].map((key) => Number(textAt(written, key)) || 0));
  const entry = mapTree(at, { name: scalarTree(at, name), maxSize: assumedTree(at, guessedMaxSize(floor)) });
  if (!child(written, "maxSize")) {
    const limits = `${textAt(written, "minSize") ?? 0} to ${guessedMaxSize(floor)}`;
    const message = `its size limits are guesses (${limits}), since a Node does not show them. Give minSize and maxSize under nodeGroups.`;
    Place.of(entry, findings, `nodeGroups.${name}`).warn(message, "groups whose size limits are guesses");
  }
  return entry;
}

/** The node groups that the manifests give: eksctl's, and those that a dump's nodes are in, with `--nodes` applied. */
export function importGroups({ declared, nodes, written, boundsFlag }: GroupSources, findings: Findings): MapTree[] {
  const members = new Map<string, Tree[]>();
  for (const node of nodes) addTo(members, textAt(node, "group") ?? "", node);
  members.delete("");
  const bounds = statedBounds(boundsFlag);
  const groups = declared.map((entry) => {
    const name = textAt(entry, "name") ?? "";
    // The dump's nodes are the group as it is now.
    return withEntries(entry, { ...bounds.get(name), ...(members.has(name) && { size: undefined }) });
  });
  const names = new Set(groups.map((entry) => textAt(entry, "name")));
  for (const name of new Set([...members.keys(), ...written.keys()])) {
    const [stated, [first, ...others] = []] = [bounds.get(name), members.get(name)];
    if (names.has(name)) continue;
    if (stated) groups.push(mapTree(stated.maxSize.at, { name: scalarTree(stated.maxSize.at, name), ...stated }));
    else if (first) groups.push(inferGroup(name, [first, ...others], written.get(name), findings));
  }
  return groups;
}
