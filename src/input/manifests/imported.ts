import type { AdmissionSpec } from "../../model/admission.js";
import type { StorageSpec } from "../../model/storage.js";
import type { InitialPod } from "../../model/workloads.js";
import type { PriorityClasses } from "../build/pod-template.js";
import { describePosition, Place } from "../place.js";
import { mismatch } from "../schema/values.js";
import { child, positionOf, toPlain, type MapTree, type Tree, listTree } from "../tree/tree.js";
import type { Inventory, KubeObject } from "./objects.js";

/** What a scenario's manifests come to. */
export interface Imported {
  /** All that a scenario could say itself, in a scenario's shape, for its files to override. */
  layer: MapTree;
  /** False when a file could not be read, and so anything may be missing. */
  isWhole: boolean;
  inventory: Inventory;
  /** The layer's entries by id. */
  workloads: ReadonlyMap<string, Tree>;
  nodes: ReadonlyMap<string, Tree>;
  /** By workload. */
  pods: ReadonlyMap<string, readonly InitialPod[]>;
  /** By path, such as `runners.ci`, where the kind is not the usual one. */
  controllerKinds: ReadonlyMap<string, string>;
  /** By workload: the id of the budget that became its `pdb`. */
  pdbIds: ReadonlyMap<string, string>;
  /** The objects that belong to no one workload, by the key under which one would hold them. */
  loose: ReadonlyMap<string, readonly Attachment[]>;
  priorityClasses: PriorityClasses;
  admission: AdmissionSpec;
  storage: StorageSpec;
  /** Null without the priority expander's ConfigMap. */
  priorityOf: ((group: string) => number | null) | null;
}

/** An HPA or a budget from a manifest. `id` is an HPA's target's, and a budget's own. */
export interface Attachment {
  id: string;
  namespace: string;
  /** How messages name its spec. */
  label: string;
  spec: Tree;
}

/** Those that belong to one workload, by its id, and the rest. */
export interface Attachments {
  attached: Map<string, Attachment>;
  loose: Attachment[];
}

export function specOf(object: Place): MapTree | undefined {
  const spec = child(object.tree, "spec");
  if (spec?.kind !== "map") object.at("spec").error(mismatch(spec && toPlain(spec), "a map"));
  return spec?.kind === "map" ? spec : undefined;
}

/** Whether `object` is the first autoscaler of its target; an error if it is not. */
export function isOnlyScaler(
  target: string,
  object: KubeObject,
  place: Place,
  scalers: Map<string, KubeObject>,
): boolean {
  const first = scalers.get(target);
  if (first)
    place.error(
      `scales ${target}, as does ${first.name} at ${describePosition(positionOf(first.at))}. The two would fight: keep one.`,
    );
  else scalers.set(target, object);
  return !first;
}

export interface ImportedWorkload {
  id: string;
  /** Its kind in Kubernetes, and its id before any renaming: what an HPA's scaleTargetRef says. */
  reference: string;
  namespace: string;
  entry: MapTree;
  pods: InitialPod[];
  /** Only where its pods' controller is not the usual one of the workload's kind. */
  controllerKind: string | null;
}

/** A top-level list for the manifests' layer; nothing if it would be empty. */
export function listIfAny(scenario: Place, items: Tree[]): Tree | undefined {
  return items.length > 0 ? listTree({ file: scenario.position.file }, items) : undefined;
}
