import { ALL_INPUTS } from "../../controllers/inputs.js";
import { KubeObjects, type ManifestFile } from "../../input/manifests/objects.js";
import type { Place } from "../../input/place.js";
import { readingAt, type Sources } from "../../input/sources.js";
import { idOf } from "../../input/tree/layout.js";
import { child, itemsAt, textAt, toPlain, type Tree } from "../../input/tree/tree.js";
import { topLevelFields } from "../schema/scenario.js";
import { manifestEntries } from "./entries.js";
import { Reducer } from "./reduce.js";

function addInline(reducer: Reducer, tree: Tree, listKind?: string): void {
  const kind = textAt(tree, "kind") ?? listKind;
  if (child(tree, "items")?.kind === "list" && (kind ?? "List").endsWith("List")) {
    for (const item of itemsAt(tree, "items")) addInline(reducer, item, kind?.slice(0, -"List".length) || undefined);
    return;
  }
  const value = toPlain(tree);
  reducer.add(typeof value === "object" ? { ...value, kind } : value, { file: tree.at.file, source: tree, path: [] });
}

function inlineFile(place: Place): ManifestFile {
  const reducer = new Reducer(place.path);
  if (place.tree) addInline(reducer, place.tree);
  const { objects, skipped } = reducer.file;
  if (objects.length === 0 && skipped.size === 0 && !place.at("items").tree)
    place.at("kind").error("missing. Say what this object is, such as Deployment.");
  return reducer.file;
}

/** In lower case: the kinds that are ignored, and those that only serve them. */
function leftOut(ignored: readonly string[], scenario: Place): Set<string> {
  const kinds = new Set(ignored.map((kind) => kind.toLowerCase()));
  for (const [kind, { serves }] of ALL_INPUTS.flatMap((input) => Object.entries(input.kinds ?? {}))) {
    if (serves && kinds.has(serves.kind.toLowerCase()) && !scenario.at(serves.key).tree) kinds.add(kind.toLowerCase());
  }
  return kinds;
}

/** The objects under the scenario's `manifests`, and whether all of them could be read. */
export function gatherObjects(scenario: Place, sources: Sources): { objects: KubeObjects; isWhole: boolean } {
  const ignored = scenario.at("ignore").parse(topLevelFields().ignore) ?? [];
  const written = new Set(itemsAt(scenario.tree, "workloads").flatMap((entry) => idOf("workloads", entry) ?? []));
  const objects = new KubeObjects(scenario.diagnostics, leftOut(ignored, scenario), written);
  const seen = new Set<string>();
  let isWhole = true;
  for (const { place, pattern, namespace } of manifestEntries(scenario)) {
    const files = pattern === null ? [inlineFile(place)] : readingAt(sources.manifests.get(pattern), place);
    isWhole &&= files !== undefined;
    for (const file of files ?? []) {
      // A folder and a glob may both hold a file.
      if (!seen.has(`${namespace} ${file.identity}`)) objects.addFile(file, namespace);
      seen.add(`${namespace} ${file.identity}`);
    }
  }
  objects.warnOfDoubtful();
  const left = [...objects.inventory.ignored].filter(([kind]) => objects.ignores(kind));
  if (left.length > 0) {
    const kinds = left.map(([kind, count]) => `${count} ${kind}`).join(", ");
    scenario.at("ignore").warn(`the run leaves out ${kinds}.`);
  }
  return { objects, isWhole };
}
