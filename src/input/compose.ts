import { importManifests, type Imported } from "./manifests/import.js";
import { guardOverlays } from "./manifests/guards.js";
import { applyOverrides } from "./overrides.js";
import { Findings, Place } from "./place.js";
import type { Override, Sources } from "./sources.js";
import { layOver } from "./tree/lay-over.js";
import { mapTree, type Tree } from "./tree/tree.js";

export interface Composition {
  /** The whole scenario as if one file held it, not yet checked. */
  root: Place;
  imported: Imported;
}

/** These decide which entries the manifests give, and so must be known before the manifests are turned into entries. */
const SHAPING_PATH = /^(manifests|ignore)(\.|$)|^(nodeGroups|workloads|runners)$|^nodeGroups\..*\.selector(\.|$)/;

export function shapesManifests({ path }: Override): boolean {
  return SHAPING_PATH.test(path);
}

function stack(base: Tree, layers: readonly Tree[]): Tree {
  return layers.reduce((under, layer) => layOver(under, layer, []), base);
}

/** What the scenario's own files say, without the manifests. */
export function writtenScenario({ file, layers }: Sources, overrides: readonly Override[]): Tree {
  return applyOverrides(stack(mapTree({ file }), layers), overrides.filter(shapesManifests), new Findings());
}

interface Stacked {
  key: string;
  tree: Tree;
  imported: Imported;
  findings: Findings;
}

const lastStacked = new WeakMap<Sources, Stacked>();

function stackOnManifests(sources: Sources, overrides: readonly Override[]): Stacked {
  const key = JSON.stringify(overrides.filter(shapesManifests));
  const last = lastStacked.get(sources);
  if (last?.key === key) return last;
  const findings = new Findings();
  const written = Place.of(writtenScenario(sources, overrides), findings);
  const imported = importManifests(written, sources);
  const tree = stack(imported.layer, sources.layers);
  guardOverlays(Place.of(tree, findings), imported);
  const stacked = { key, tree, imported, findings };
  lastStacked.set(sources, stacked);
  return stacked;
}

/** Lays the scenario's files over its manifests, and the overrides over both. */
export function compose(sources: Sources, overrides: readonly Override[]): Composition {
  const stacked = stackOnManifests(sources, overrides);
  const findings = new Findings();
  findings.add(stacked.findings.errors, stacked.findings.warnings);
  return { root: Place.of(applyOverrides(stacked.tree, overrides, findings), findings), imported: stacked.imported };
}
