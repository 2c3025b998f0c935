import type { BuildContext } from "../../../../input/controller-input.js";
import type { Place } from "../../../../input/place.js";
import { entriesAt, itemsAt, textAt, type Tree } from "../../../../input/tree/tree.js";
import { ZONE_LABEL } from "../../../../model/labels.js";
import { zonesNamed } from "../../../../model/storage.js";
import { normalizedKey } from "../../model/labels.js";

function texts(trees: readonly (Tree | undefined)[]): string[] {
  return trees.flatMap((tree) => textAt(tree) ?? []);
}

function labelled(labels: [string, Tree][], key: string): string[] {
  return texts(labels.filter(([each]) => normalizedKey(each) === key).map(([, value]) => value));
}

/** The values that the scenario's pools ask for under a key. */
export function askedByPools(root: Place, key: string): string[] {
  return itemsAt(root.tree, "nodePools").flatMap((pool) => [
    ...labelled(entriesAt(pool, "template", "metadata", "labels"), key),
    ...itemsAt(pool, "template", "spec", "requirements")
      .filter((each) => normalizedKey(textAt(each, "key") ?? "") === key && textAt(each, "operator") === "In")
      .flatMap((each) => texts(itemsAt(each, "values"))),
  ]);
}

/** The zones that the scenario's nodes, groups, pools and volumes name. */
export function namedZones({ root, world }: BuildContext): string[] {
  const ofVolumes = zonesNamed(world.storage.claims.flatMap(({ rules }) => rules ?? []));
  const holders = ["nodes", "nodeGroups", "nodePools"].flatMap((list) => itemsAt(root.tree, list));
  const zones = holders.flatMap((entry) => [
    ...texts(itemsAt(entry, "zones")),
    ...labelled(entriesAt(entry, "labels"), ZONE_LABEL),
    textAt(entry, "zone") ?? "",
  ]);
  // Azure labels a machine outside any zone "0".
  return [...new Set([...zones, ...ofVolumes, ...askedByPools(root, ZONE_LABEL)])]
    .filter((zone) => zone !== "" && zone !== "0")
    .sort();
}
