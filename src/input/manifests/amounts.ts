import { isResourceName } from "../schema/structures.js";
import { entriesAt, type Tree } from "../tree/tree.js";

/** A node's capacity or allocatable, without the keys that are no resource of a pod's. */
export function amountsOf(tree: Tree | undefined): Tree | undefined {
  if (tree?.kind !== "map") return tree;
  const entries = new Map(entriesAt(tree).filter(([name]) => isResourceName(name)));
  return entries.size > 0 ? { ...tree, entries } : undefined;
}
