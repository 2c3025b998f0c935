import type { Imported } from "../input/manifests/imported.js";
import { Diagnostics, Place } from "../input/place.js";
import type { Override, Sources } from "../input/sources.js";
import { POD_OWNER_LISTS } from "../input/tree/layout.js";
import { overlay } from "../input/tree/overlay.js";
import { mapTree, type Tree } from "../input/tree/tree.js";
import { guardOverlays } from "./manifests/guards.js";
import { importManifests } from "./manifests/import.js";
import { applyOverrides } from "./overrides.js";

export interface Composition {
  /** The whole scenario as if one file held it, not yet checked. */
  root: Place;
  imported: Imported;
}

/** These decide which entries the manifests give, and so must be known before the manifests are turned into entries. */
const SHAPING_PATH = /^(manifests|ignore)(\.|$)|^nodeGroups($|\..*\.selector(\.|$))/;

export function shapesManifests({ path }: Override): boolean {
  return SHAPING_PATH.test(path) || POD_OWNER_LISTS.includes(path);
}

function stack(base: Tree, layers: readonly Tree[]): Tree {
  return layers.reduce((under, layer) => overlay(under, layer, []), base);
}

/** What the scenario's own files say, without the manifests. */
export function writtenScenario({ file, layers }: Sources, overrides: readonly Override[]): Tree {
  return applyOverrides(stack(mapTree({ file }), layers), overrides.filter(shapesManifests), new Diagnostics());
}

interface Stacked {
  key: string;
  tree: Tree;
  imported: Imported;
  diagnostics: Diagnostics;
}

const lastStacked = new WeakMap<Sources, Stacked>();

function stackOnManifests(sources: Sources, overrides: readonly Override[]): Stacked {
  const key = JSON.stringify(overrides.filter(shapesManifests));
  const last = lastStacked.get(sources);
  if (last?.key === key) return last;
  const diagnostics = new Diagnostics();
  const written = Place.of(writtenScenario(sources, overrides), diagnostics);
  const imported = importManifests(written, sources);
  const tree = stack(imported.layer, sources.layers);
  guardOverlays(Place.of(tree, diagnostics), imported);
  const stacked = { key, tree, imported, diagnostics };
  lastStacked.set(sources, stacked);
  return stacked;
}

/** Merges the manifests, then the scenario's files, then the overrides; the later wins. */
export function compose(sources: Sources, overrides: readonly Override[]): Composition {
  const stacked = stackOnManifests(sources, overrides);
  const diagnostics = new Diagnostics();
  diagnostics.add(stacked.diagnostics.errors, stacked.diagnostics.warnings);
  return {
    root: Place.of(applyOverrides(stacked.tree, overrides, diagnostics), diagnostics),
    imported: stacked.imported,
  };
}
