import { ALL_INPUTS } from "../../controllers/inputs.js";
import { type Imported, listIfAny } from "../../input/manifests/imported.js";
import type { Fields } from "../../input/manifests/pod-fields.js";
import type { Place } from "../../input/place.js";
import type { Sources } from "../../input/sources.js";
import { idOf } from "../../input/tree/layout.js";
import { child, itemsAt, mapTree, type Tree, withEntries } from "../../input/tree/tree.js";
import { importAdmission } from "./admission.js";
import { importPdbs } from "./budgets.js";
import { importEksctlGroups } from "./eksctl.js";
import { gatherObjects } from "./gather.js";
import { importGroups } from "./groups.js";
import { importNodes } from "./nodes.js";
import { importPriorityClasses } from "./pods.js";
import { importStorage } from "./storage.js";
import { importWorkloads } from "./workloads.js";

function entriesById(scenario: Place, listKey: string): Map<string, Tree> {
  return new Map(itemsAt(scenario.tree, listKey).map((entry) => [idOf(listKey, entry) ?? "", entry]));
}

/** `written` is the scenario without its manifests: its selectors sort the nodes, and its entries can be targets. */
export function importManifests(written: Place, sources: Sources): Imported {
  const { objects, isWhole } = gatherObjects(written, sources);
  const priorityClasses = importPriorityClasses(objects);
  const workloads = importWorkloads(objects, priorityClasses);
  const writtenIds = (listKey: string): Set<string> => new Set(entriesById(written, listKey).keys());
  const owned = new Set(ALL_INPUTS.flatMap((input) => input.ownedObjects?.(objects) ?? []));
  const nodes = importNodes(objects, written.at("nodeGroups"));
  const parts = ALL_INPUTS.map(
    (input) => input.importManifests?.({ objects, written, workloads, nodes, owned, writtenIds }) ?? {},
  );
  const pdbs = importPdbs(objects, workloads);
  const attachments = [...parts.flatMap((part) => Object.entries(part.attachments ?? {})), ["pdb", pdbs] as const];
  const attachedTo = (id: string): Fields =>
    Object.fromEntries(attachments.map(([key, { attached }]) => [key, attached.get(id)?.spec]));
  const entries = new Map(workloads.map(({ id, entry }) => [id, withEntries(entry, attachedTo(id))]));
  // An autoscaler in the manifests may scale a workload that only the scenario lists.
  const holders = [...entriesById(written, "workloads")]
    .filter(([id]) => !entries.has(id) && attachments.some(([, { attached }]) => attached.has(id)))
    .map(([id, own]) =>
      mapTree(own.at, { name: child(own, "name"), namespace: child(own, "namespace"), ...attachedTo(id) }),
    );

  for (const [name, entry] of parts.flatMap((part) => [...(part.nodes ?? [])])) nodes.set(name, entry);
  const writtenGroups = entriesById(written, "nodeGroups");
  const declared = importEksctlGroups(objects, writtenGroups);
  const bounds = new Map(parts.flatMap((part) => [...(part.groupBounds ?? [])]));
  const groups = importGroups({ declared, nodes: nodes.values(), written: writtenGroups, bounds }, written.diagnostics);
  return {
    layer: mapTree(
      { file: sources.file },
      {
        nodeGroups: listIfAny(written, groups),
        nodes: listIfAny(written, [...nodes.values()]),
        workloads: listIfAny(written, [...entries.values(), ...holders]),
        ...Object.fromEntries(parts.flatMap((part) => Object.entries(part.sections ?? {}))),
      },
    ),
    isWhole,
    inventory: objects.inventory,
    workloads: entries,
    nodes,
    pods: new Map(workloads.flatMap(({ id, pods }) => (pods.length > 0 ? [[id, pods]] : []))),
    controllerKinds: new Map([
      ...parts.flatMap((part) => part.controllerKinds ?? []),
      ...workloads.flatMap(({ id, controllerKind: kind }) =>
        kind === null ? [] : [[`workloads.${id}`, kind] as const],
      ),
    ]),
    pdbIds: new Map([...pdbs.attached].map(([workload, { id }]) => [workload, id])),
    loose: new Map(attachments.map(([key, { loose }]) => [key, loose])),
    priorityClasses,
    admission: importAdmission(objects),
    storage: importStorage(objects),
    priorityOf: parts.find((part) => part.priorityOf)?.priorityOf ?? null,
  };
}
