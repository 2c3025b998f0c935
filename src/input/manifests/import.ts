import type { InitialPod } from "../../model/workloads.js";
import type { PriorityClasses } from "../build/pod-template.js";
import type { Place } from "../place.js";
import type { Sources } from "../sources.js";
import { idOf } from "../tree/layout.js";
import { child, itemsAt, listTree, mapTree, withEntries, type MapTree, type Tree } from "../tree/tree.js";
import { importHpas, importPdbs, type Attachment } from "./attachments.js";
import { importFlags, importPriorities } from "./cluster-autoscaler.js";
import { importEksctlGroups } from "./eksctl.js";
import { importGroups } from "./groups.js";
import { importNodes } from "./nodes.js";
import { gatherObjects, type Inventory, type KubeObjects } from "./objects.js";
import { importPriorityClasses } from "./pods.js";
import { importRunnerPools } from "./runners.js";
import { importWorkloads, type ImportedWorkload } from "./workloads.js";

/** What a scenario's manifests come to. */
export interface Imported {
  /** All that a scenario could say itself, in a scenario's shape, for its files to be laid over. */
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
  looseHpas: readonly Attachment[];
  loosePdbs: readonly Attachment[];
  priorityClasses: PriorityClasses;
  /** Null without the priority expander's ConfigMap. */
  priorityOf: ((group: string) => number | null) | null;
}

function entriesById(scenario: Place, listKey: string): Map<string, Tree> {
  return new Map(itemsAt(scenario.tree, listKey).map((entry) => [idOf(listKey, entry) ?? "", entry]));
}

function controllerKindsOf(workloads: readonly ImportedWorkload[], objects: KubeObjects): Map<string, string> {
  const kinds = new Map(objects.ofKind("RunnerSet").map(({ id }) => [`runners.${id}`, "StatefulSet"]));
  for (const { id, controllerKind } of workloads)
    if (controllerKind !== null) kinds.set(`workloads.${id}`, controllerKind);
  return kinds;
}

/** `written` is the scenario without its manifests: its selectors sort the nodes, and its entries can be targets. */
export function importManifests(written: Place, sources: Sources): Imported {
  const { objects, isWhole } = gatherObjects(written, sources);
  const priorityClasses = importPriorityClasses(objects);
  const workloads = importWorkloads(objects, priorityClasses);
  const writtenWorkloads = entriesById(written, "workloads");
  const hpas = importHpas(objects, workloads, new Set(writtenWorkloads.keys()));
  const pdbs = importPdbs(objects, workloads);
  const entries = new Map(
    workloads.map(({ id, entry }) => [
      id,
      withEntries(entry, { hpa: hpas.attached.get(id)?.spec, pdb: pdbs.attached.get(id)?.spec }),
    ]),
  );
  const hpaHolders = [...hpas.attached].flatMap(([id, { spec }]) => {
    const own = entries.has(id) ? undefined : writtenWorkloads.get(id);
    return own ? mapTree(own.at, { name: child(own, "name"), namespace: child(own, "namespace"), hpa: spec }) : [];
  });
  const nodes = importNodes(objects, written.at("nodeGroups"));
  const flags = importFlags(objects);
  const writtenGroups = entriesById(written, "nodeGroups");
  const boundsFlag = child(written.tree, "clusterAutoscaler", "nodes") ?? child(flags, "nodes");
  const declared = importEksctlGroups(objects, writtenGroups);
  const at = { file: sources.file };
  const listed = (items: Tree[]): Tree | undefined => (items.length > 0 ? listTree(at, items) : undefined);
  return {
    layer: mapTree(at, {
      nodeGroups: listed(
        importGroups({ declared, nodes: nodes.values(), written: writtenGroups, boundsFlag }, written.findings),
      ),
      nodes: listed([...nodes.values()]),
      workloads: listed([...entries.values(), ...hpaHolders]),
      runners: listed([...importRunnerPools(objects, new Set(entriesById(written, "runners").keys())).values()]),
      clusterAutoscaler: flags,
    }),
    isWhole,
    inventory: objects.inventory,
    workloads: entries,
    nodes,
    pods: new Map(workloads.flatMap(({ id, pods }) => (pods.length > 0 ? [[id, pods]] : []))),
    controllerKinds: controllerKindsOf(workloads, objects),
    pdbIds: new Map([...pdbs.attached].map(([workload, { id }]) => [workload, id])),
    looseHpas: hpas.loose,
    loosePdbs: pdbs.loose,
    priorityClasses,
    priorityOf: importPriorities(objects),
  };
}
