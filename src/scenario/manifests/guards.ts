import type { Imported } from "../../input/manifests/imported.js";
import { describePosition, type Place } from "../../input/place.js";
import { readDurationMs } from "../../input/schema/values.js";
import { idOf, LISTS } from "../../input/tree/layout.js";
import { child, itemsAt, positionOf, sameValue, textAt, type Tree } from "../../input/tree/tree.js";
import { suggestion } from "../../model/names.js";
import { parseQuantity } from "../../model/quantity.js";

function isSame(first: Tree, second: Tree): boolean {
  const [one, other] = [textAt(first), textAt(second)];
  if (one === undefined || other === undefined) return sameValue(first, second);
  const isDuration = [one, other].some((text) => /\d[hs]$/.test(text));
  const read = isDuration ? readDurationMs : parseQuantity;
  return one === other || (read(one) !== null && read(one) === read(other));
}

/** Warns wherever the value at `place` is not the one that a manifest gave it. */
function warnOfHidden(base: Tree, place: Place): void {
  const { tree } = place;
  if (tree === base || !child(base) || (base.kind === "scalar" && base.assumed)) return;
  if (base.kind === "map" && tree?.kind === "map") {
    for (const [key, value] of base.entries) warnOfHidden(value, place.at(key));
  } else if (base.kind === "list" && tree?.kind === "list" && base.items.some((item) => idOf(place.key, item))) {
    // Entries with ids keep their places when others override them.
    base.items.forEach((item, index) => tree.items[index] !== item && warnOfHidden(item, place.at(index)));
  } else if (!tree || !isSame(base, tree)) {
    const hidden = textAt(base) ?? "what is";
    place.warn(
      `hides ${hidden} set at ${describePosition(positionOf(base.at))}, so a change there will not show here.`,
      "hidden values",
    );
  }
}

function guardEntries(list: Place, known: readonly string[], ownKeys: readonly string[]): void {
  if (known.length === 0) return;
  const ids = new Set(known);
  for (const entry of list.items()) {
    const id = entry.tree && idOf(list.key, entry.tree);
    if (id === undefined || ids.has(id) || ownKeys.some((key) => child(entry.tree, key))) continue;
    entry.error(
      `matches nothing in manifests. ${suggestion(id, ids)} To add a new one, give one of ${ownKeys.join(", ")}.`,
      "entry",
    );
  }
}

/** Keeps a renamed or changed manifest from slipping past a scenario that overrides it. */
export function guardOverlays(scenario: Place, { layer, workloads }: Imported): void {
  for (const [key, { ownKeys }] of LISTS) {
    const known =
      key === "workloads" ? [...workloads.keys()] : itemsAt(layer, key).flatMap((entry) => idOf(key, entry) ?? []);
    if (ownKeys) guardEntries(scenario.at(key), known, ownKeys);
  }
  warnOfHidden(layer, scenario);
}
