import type { InitialPod } from "../../model/workloads.js";
import { BUILT_IN_PRIORITY_CLASSES, type PriorityClasses } from "../build/pod-template.js";
import type { Place } from "../place.js";
import type { Sources } from "../sources.js";
import type { Tree } from "../tree/tree.js";

export interface LooseSpec { id: string; namespace: string; label: string; spec: Tree }
export interface Imported {
  workloads: ReadonlyMap<string, Tree>;
  nodes: ReadonlyMap<string, Tree>;
  pods: ReadonlyMap<string, readonly InitialPod[]>;
  controllerKinds: ReadonlyMap<string, string>;
  pdbIds: ReadonlyMap<string, string>;
  looseHpas: readonly LooseSpec[];
  loosePdbs: readonly LooseSpec[];
  priorityClasses: PriorityClasses;
  priorityOf: ((group: string) => number | null) | null;
}
export function importManifests(written: Place, _sources: Sources): Imported {
  if (written.at("manifests").tree) written.at("manifests").error("not built yet.");
  return { workloads: new Map(), nodes: new Map(), pods: new Map(), controllerKinds: new Map(), pdbIds: new Map(), looseHpas: [], loosePdbs: [], priorityClasses: BUILT_IN_PRIORITY_CLASSES, priorityOf: null };
}
