import { compose } from "./compose.js";
import { jobFileUses, seriesFileUses } from "./data-files.js";
import { defaultsOf, type Default } from "./defaults.js";
import { manifestEntries } from "./manifests/entries.js";
import type { Imported } from "../input/manifests/imported.js";
import type { Inventory } from "../input/manifests/objects.js";
import type { Place } from "../input/place.js";
import { resolve, type Resolution } from "./resolve.js";
import type { Override, Sources } from "../input/sources.js";
import { setAt } from "../input/tree/paths.js";
import { fromPlain, scalarTree, toPlain, type Tree } from "../input/tree/tree.js";

/** A resolved scenario, with an account of where it came from. */
export interface Inspection extends Resolution {
  /** Every file that it was made from. */
  files: string[];
  inventory: Inventory;
  defaults: Default[];
  /** The scenario as one file would hold it, with its defaults written out and file names relative to the working directory. */
  resolved(): unknown;
}

/** Whether the manifests hold anything that a scenario's own keys cannot say. */
function needsManifests(imported: Imported): boolean {
  const { nodes, pods, controllerKinds, loose, admission, storage, priorityOf, inventory } = imported;
  const lists = [...loose.values(), admission.quotas, admission.limitRanges, storage.claims, storage.classes];
  const counts = [nodes.size, pods.size, controllerKinds.size, ...lists.map(({ length }) => length)];
  return counts.some((count) => count > 0) || priorityOf !== null || inventory.read.has("PriorityClass");
}

/** Makes the same change wherever one of these trees is found. */
function replacing(tree: Tree, replacements: ReadonlyMap<Tree | undefined, Tree>): Tree {
  const replaced = replacements.get(tree);
  if (replaced || tree.kind === "scalar") return replaced ?? tree;
  if (tree.kind === "list") return { ...tree, items: tree.items.map((item) => replacing(item, replacements)) };
  return { ...tree, entries: new Map([...tree.entries].map(([key, value]) => [key, replacing(value, replacements)])) };
}

function flatten(root: Place, tree: Tree, imported: Imported, defaults: readonly Default[]): unknown {
  const manifests = manifestEntries(root).flatMap(({ place, pattern }) =>
    pattern === null ? [] : { place, file: pattern },
  );
  const names = [...seriesFileUses(root), ...jobFileUses(root), ...manifests].map(
    ({ place, file }) => [place.at("file").tree ?? place.tree, scalarTree(tree.at, file)] as const,
  );
  const filled = defaults.reduce(
    (whole, { keys, value }) => setAt(whole, keys, fromPlain(value, tree.at)),
    replacing(tree, new Map(names)),
  );
  if (filled.kind !== "map") return toPlain(filled);
  const dropped = needsManifests(imported) ? [] : ["manifests", "ignore"];
  const rank = ([, value]: [string, Tree]): number => Number(value.kind !== "scalar");
  const entries = [...filled.entries]
    .filter(([key]) => !dropped.includes(key))
    .sort((first, second) => rank(first) - rank(second));
  return toPlain({ ...filled, entries: new Map(entries) });
}

function filesOf(root: Place, sources: Sources): string[] {
  const manifests = manifestEntries(root).flatMap(({ pattern }) => {
    const reading = pattern === null ? undefined : sources.manifests.get(pattern);
    return reading && "value" in reading ? reading.value.map(({ name }) => name) : [];
  });
  const data = [...seriesFileUses(root), ...jobFileUses(root)].map(({ file }) => file);
  return [...new Set([...sources.layers.map(({ at }) => at.file).reverse(), ...manifests, ...data])];
}

/** As `resolve`, which it can throw like. */
export function inspect(sources: Sources, overrides: readonly Override[]): Inspection {
  const resolution = resolve(sources, overrides);
  const { root, imported } = compose(sources, overrides);
  const defaults = defaultsOf(root, resolution.scenario);
  return {
    ...resolution,
    files: filesOf(root, sources),
    inventory: imported.inventory,
    defaults,
    resolved: () => root.tree && flatten(root, root.tree, imported, defaults),
  };
}
