import { checkTotal, entriesOf, type ClusterContext, type Share } from "../../input/build/context.js";
import type { BuildContext } from "../../input/controller-input.js";
import { Place } from "../../input/place.js";
import { LIMITS } from "../../model/limits.js";
import type { Machine, NodeGroupSpec } from "../../model/nodes.js";
import type { WorldSpec } from "../../model/scenario.js";
import type { PdbSpec, WorkloadSpec } from "../../model/workloads.js";
import { pdb, workload } from "../schema/workloads.js";
import { buildPdb, buildWorkload } from "./workloads.js";

/** The DaemonSet pods that are sure to exist at 0s: a DaemonSet that picks no nodes has one on each node with no taint. */
function daemonPodCount(workloads: readonly WorkloadSpec[], { nodeGroups, nodes }: WorldSpec): number {
  const everywhere = workloads.filter(
    ({ kind, template: { nodeSelector, nodeAffinity } }) =>
      kind === "DaemonSet" && Object.keys(nodeSelector).length + nodeAffinity.required.length === 0,
  );
  const isOpen = ({ machine }: { machine: Machine }): boolean => machine.taints.length === 0;
  const unlisted = ({ name, size }: NodeGroupSpec): number => size - nodes.filter(({ group }) => group === name).length;
  const listed = nodes.filter((node) => node.ready && isOpen(node)).length;
  return everywhere.length * nodeGroups.filter(isOpen).reduce((sum, group) => sum + unlisted(group), listed);
}

export function buildWorkloads(context: ClusterContext): Pick<BuildContext, "workloads"> & { pdbs: PdbSpec[] } {
  const { root, imported } = context;
  const pdbs: PdbSpec[] = [];
  const workloads = entriesOf(root.at("workloads"), workload).map((entry) => {
    const { id, input, place } = entry;
    const spec = buildWorkload(entry, context);
    const budget = input.pdb && { id: imported.pdbIds.get(id) ?? id, input: input.pdb, place: place.at("pdb") };
    if (budget) pdbs.push(buildPdb(budget, spec.template.namespace, spec.selector));
    return { spec, place };
  });
  for (const { id, namespace, label, spec } of imported.loose.get("pdb") ?? []) {
    const place = Place.of(spec, root.diagnostics, label);
    const input = place.parse(pdb());
    if (input) pdbs.push(buildPdb({ id, input, place }, namespace, null));
  }
  return { workloads, pdbs };
}

/** `shares` are what each owner is sure to want from 0s. */
export function checkPodLimit(shares: Iterable<Share>, world: WorldSpec, root: Place): void {
  const daemons = { amount: daemonPodCount(world.workloads, world), place: root.at("workloads") };
  checkTotal([...shares, daemons], LIMITS.pods, "pods at 0s", "Use fewer replicas, DaemonSets or nodes.");
}
