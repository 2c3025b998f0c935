import { groupedBy } from "../engine/collections.js";
import { listed } from "../model/names.js";
import type { Scenario } from "../model/scenario.js";
import { scopeOf, subjectName } from "../model/subject.js";
import { type Change, type Edit, united } from "./changes.js";

/** What takes one of a node's blockers away. */
export interface Lift {
  /** The subject to change, or null for a flag. */
  owner: string | null;
  edits: readonly Edit[];
  caution?: string;
}

const EVICTS_PODS = "Its pods will be evicted now and then; the run cannot tell whether they bear that.";

/** A null value removes the annotation. Null for a runner pool, whose pods a drain would take from their jobs. */
export function annotation(
  { workloads }: Scenario,
  owner: string,
  key: string,
  value: string | null,
  caution = EVICTS_PODS,
): Lift | null {
  const workload = workloads.find(({ id }) => `workloads.${id}` === owner);
  if (!workload) return null;
  const object = `${workload.kind} ${workload.id}${workload.kind === "Pod" ? "" : ", pod template"}`;
  const what = value === null ? `${object}: remove the annotation ${key}` : `${object}: annotate ${key}: "${value}"`;
  const isDumped = workload.initialPods.length > 0;
  const path = `${owner}.${isDumped ? "annotate" : "annotations"}.${key}`;
  return { owner, edits: [{ path, value: isDumped ? (value ?? "-") : value, what }], caution };
}

/** Lets one pod go at a time. */
export function looserBudget({ pdbs }: Scenario, owner: string, id: string | null): Lift {
  const rule = pdbs.find((pdb) => pdb.id === id)?.rule;
  const what =
    id === null
      ? `a new PodDisruptionBudget over ${subjectName(owner)}, with maxUnavailable: 1`
      : `PodDisruptionBudget ${id}: maxUnavailable: 1${rule && "minAvailable" in rule ? ", in place of minAvailable" : ""}`;
  const removal = rule && "minAvailable" in rule ? [{ path: `${owner}.pdb.minAvailable`, value: null, what: "" }] : [];
  return { owner, edits: [...removal, { path: `${owner}.pdb.maxUnavailable`, value: 1, what }] };
}

const MOST_SETS = 12;

function changeOf(lifts: readonly Lift[], nodes: readonly string[]): Change {
  const byOwner = groupedBy(lifts, ({ owner }) => owner);
  const owners = [...byOwner.keys()].flatMap((owner) =>
    owner === null || scopeOf(owner) === "nodes" ? [] : subjectName(owner),
  );
  const together = united([...byOwner.values()].flat());
  const paths = together.edits.map(({ path }) => path).sort();
  const title = `Lift the blockers of ${nodes.length === 1 ? `node ${nodes[0]}` : `${nodes.length} nodes`}${owners.length > 0 ? `: ${listed(owners, 4)}` : ""}`;
  return { lever: `lift ${paths.join()}`, subject: null, title, aim: "save", ...together };
}

/** A node goes only once all of its blockers do. Nodes that need the same lifts share a change, and one more has them all. */
export function liftingChanges(liftsByNode: ReadonlyMap<string, readonly (Lift | null)[]>): Change[] {
  const freeable = [...liftsByNode].flatMap(([node, lifts]) =>
    lifts.length > 0 && lifts.every((lift) => lift !== null) ? { node: subjectName(node), lifts } : [],
  );
  const sets = [...groupedBy(freeable, ({ lifts }) => changeOf(lifts, []).lever).values()].sort(
    (a, b) => b.length - a.length,
  );
  const tried = [...sets.slice(0, MOST_SETS), ...(sets.length > 1 ? [freeable] : [])];
  return tried.map((alike) =>
    changeOf(
      alike.flatMap(({ lifts }) => lifts),
      alike.map(({ node }) => node),
    ),
  );
}
