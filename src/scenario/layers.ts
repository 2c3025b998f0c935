import { realpath } from "node:fs/promises";
import { gatherInputs } from "../controllers/inputs.js";
import { readText } from "../input/data/chunks.js";
import { Diagnostics, Place } from "../input/place.js";
import { anchored, fileNamed } from "../input/sources.js";
import { POD_OWNER_LISTS } from "../input/tree/layout.js";
import { foldShorthand } from "../input/tree/overlay.js";
import { parseYaml } from "../input/tree/parse-yaml.js";
import {
  child,
  itemsAt,
  listTree,
  positionOf,
  scalarTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../input/tree/tree.js";
import { InputError } from "../model/diagnostics.js";
import { LIMITS } from "../model/limits.js";
import { topLevelFields } from "./schema/scenario.js";

/** The parser that keeps every position needs about a second and 100 MB for this many characters. */
const MOST_PARSED_WITH_POSITIONS = 1_000_000;
/** Both parsers read JSON alike, so the fast one takes over as soon as it is worth loading. */
const MOST_JSON_PARSED_WITH_POSITIONS = 50_000;
const MOST_LAYERS = 1000;
const NORMALIZERS = new Map(Object.entries(gatherInputs(({ normalizers }) => normalizers)));

function refuse(file: string, message: string, tree?: Tree): never {
  throw new InputError([{ position: tree ? positionOf(tree.at) : { file }, message }]);
}

async function parseScenario(text: string, file: string): Promise<Tree | null> {
  const most = /^\{\s*"/.test(text) ? MOST_JSON_PARSED_WITH_POSITIONS : MOST_PARSED_WITH_POSITIONS;
  if (text.length <= most) return parseYaml(text, file);
  return (await import("../input/tree/parse-large.js")).parseLarge(text, file);
}

/** `name: shop/web` is short for a name and a namespace. */
function splitNamespace(entry: Tree): Tree {
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(textAt(entry, "name") ?? "") ?? [];
  if (entry.kind !== "map" || !namespace || !name || child(entry, "namespace")) return entry;
  const at = child(entry, "name")?.at ?? entry.at;
  return withEntries(entry, { name: scalarTree(at, name), namespace: scalarTree(at, namespace) });
}

function normalizePodOwner(entry: Tree): Tree {
  return splitNamespace(entry.kind === "map" ? foldShorthand(entry) : entry);
}

/** Brings the several spellings of a top-level value to one, so that layers merge. */
export function normalizeSection(key: string, tree: Tree): Tree {
  const normalize = NORMALIZERS.get(key);
  if (normalize) return normalize(tree);
  if (!child(tree)) return tree;
  if (key === "manifests" && tree.kind !== "list") return listTree(tree.at, [tree]);
  const isNamespaced = POD_OWNER_LISTS.includes(key) && tree.kind === "list";
  return isNamespaced ? listTree(tree.at, itemsAt(tree).map(normalizePodOwner)) : tree;
}

async function readLayer(file: string, text?: string): Promise<MapTree> {
  const tree = await parseScenario(text ?? (await readText(file)), file);
  if (!tree) refuse(file, "the scenario is empty. `simulate init` prints one to start from.");
  if (tree.kind !== "map") refuse(file, "a scenario is a map of keys such as duration and workloads.", tree);
  if (child(tree, "apiVersion") && child(tree, "kind")) {
    const fix = `List it under \`manifests\` in a scenario; \`simulate init ${file}\` prints one.`;
    refuse(file, `this is a Kubernetes manifest, not a scenario. ${fix}`, tree);
  }
  const kept = [...tree.entries].filter(([key]) => !key.startsWith("x-") && key !== "$schema");
  return { ...tree, entries: new Map(kept.map(([key, value]) => [key, normalizeSection(key, value)])) };
}

interface Link {
  file: string;
  identity: string;
}

async function linkTo(file: string): Promise<Link> {
  return { file, identity: await realpath(file).catch(() => file) };
}

/** `done` holds the files that are already laid: one that is reached twice counts once, at its first place. */
async function layersOf(
  layer: MapTree,
  chain: Link[],
  done: Set<string>,
  diagnostics: Diagnostics,
): Promise<MapTree[]> {
  const top = Place.of(layer, diagnostics);
  // A file of a later format would give a flood of errors that all have this one cause.
  if (top.at("version").tree && top.at("version").parse(topLevelFields().version) === undefined) return [];
  const place = top.at("extends");
  const layers: MapTree[] = [];
  for (const [index, name] of (place.parse(topLevelFields().extends) ?? []).entries()) {
    const link = await linkTo(fileNamed(name, place.tree ?? layer));
    const mention = place.tree?.kind === "list" ? place.at(index) : place;
    if (chain.some(({ identity }) => identity === link.identity)) {
      const cycle = [...chain, link].map(({ file }) => file).join(" → ");
      mention.error(`these files extend one another: ${cycle}. Remove one of the links.`);
    } else if (chain.length > LIMITS.extendsDepth || done.size > MOST_LAYERS) {
      mention.error(`extends goes beyond the limit of ${LIMITS.extendsDepth} files deep or ${MOST_LAYERS} in all.`);
    } else if (!done.has(link.identity)) {
      done.add(link.identity);
      try {
        layers.push(...(await layersOf(await readLayer(link.file), [...chain, link], done, diagnostics)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        diagnostics.add(anchored(error.diagnostics, mention));
      }
    }
  }
  return [...layers, withEntries(layer, { extends: undefined })];
}

/** A scenario file and all that it extends, lowest first. `bases` replaces its own `extends`. */
export async function readLayers(file: string, bases?: Tree, text?: string): Promise<MapTree[]> {
  const diagnostics = new Diagnostics();
  const top = await readLayer(file, text);
  const layer = bases ? withEntries(top, { extends: bases }) : top;
  const layers = await layersOf(layer, [await linkTo(file)], new Set(), diagnostics);
  if (diagnostics.errors.length > 0) throw new InputError(diagnostics.errors);
  return layers;
}
