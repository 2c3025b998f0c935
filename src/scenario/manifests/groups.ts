import { addTo } from "../../engine/collections.js";
import type { ManifestImport } from "../../input/controller-input.js";
import { Place, type Diagnostics } from "../../input/place.js";
import {
  assumedTree,
  child,
  mapTree,
  scalarTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../../input/tree/tree.js";

interface GroupSources {
  /** From eksctl's files. */
  declared: readonly MapTree[];
  nodes: Iterable<MapTree>;
  /** The scenario's own entries, by name. */
  written: ReadonlyMap<string, Tree>;
  /** From an autoscaler's flags. */
  bounds: NonNullable<ManifestImport["groupBounds"]>;
}

/** Room enough that the guess seldom decides anything. */
function guessedMaxSize(nodeCount: number): number {
  return Math.max(2 * nodeCount, nodeCount + 10);
}

function inferGroup(
  name: string,
  [first, ...others]: [Tree, ...Tree[]],
  written: Tree | undefined,
  diagnostics: Diagnostics,
): MapTree {
  const { at } = first;
  const floor = Math.max(others.length + 1, ...["minSize", "size"].map((key) => Number(textAt(written, key)) || 0));
  const entry = mapTree(at, { name: scalarTree(at, name), maxSize: assumedTree(at, guessedMaxSize(floor)) });
  if (!child(written, "maxSize")) {
    const limits = `${textAt(written, "minSize") ?? 0} to ${guessedMaxSize(floor)}`;
    const message = `its size limits are guesses (${limits}), since a Node does not show them. Give minSize and maxSize under nodeGroups.`;
    Place.of(entry, diagnostics, `nodeGroups.${name}`).warn(message, "groups whose size limits are guesses");
  }
  return entry;
}

/** The node groups that the manifests give: eksctl's, and those that a dump's nodes are in, with `--nodes` applied. */
export function importGroups({ declared, nodes, written, bounds }: GroupSources, diagnostics: Diagnostics): MapTree[] {
  const members = new Map<string, Tree[]>();
  for (const node of nodes) addTo(members, textAt(node, "group") ?? "", node);
  members.delete("");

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
    else if (first) groups.push(inferGroup(name, [first, ...others], written.get(name), diagnostics));
  }
  return groups;
}
