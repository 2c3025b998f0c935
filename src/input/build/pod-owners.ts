import type { HpaControllerSpec, HpaSpec } from "../../model/hpa/spec.js";
import { LIMITS } from "../../model/limits.js";
import type { Machine, NodeGroupSpec } from "../../model/nodes.js";
import type { RunnerPoolSpec } from "../../model/runners/spec.js";
import type { Series } from "../../model/series.js";
import type { PdbSpec, WorkloadSpec } from "../../model/workloads.js";
import { Place } from "../place.js";
import { hpa } from "../schema/hpa.js";
import { runnerPool } from "../schema/runners.js";
import { pdb, workload } from "../schema/workloads.js";
import { entriesOf, type ClusterContext } from "./context.js";
import type { Fleet } from "./fleet.js";
import { buildHpa } from "./hpa.js";
import { checkTotal, type Share } from "./limits.js";
import { buildRunnerPool } from "./runners.js";
import { buildPdb, buildWorkload } from "./workloads.js";

interface Workloads {
  workloads: WorkloadSpec[];
  hpas: { spec: HpaSpec; place: Place }[];
  pdbs: PdbSpec[];
}

/** The pods that an owner is sure to want from 0s: the larger of its replicas and its autoscaler's minimum. */
function podShare(replicas: Series | null, place: Place, minimum: number, ...minimumPath: string[]): Share {
  const amount = replicas?.source.kind === "constant" ? replicas.source.value : 0;
  return minimum > amount
    ? { amount: minimum, place: place.at(...minimumPath) }
    : { amount, place: place.at("replicas") };
}

/** The DaemonSet pods that are sure to exist at 0s: a DaemonSet that picks no nodes has one on each node with no taint. */
function daemonPodCount(workloads: readonly WorkloadSpec[], { nodeGroups, nodes }: Fleet): number {
  const everywhere = workloads.filter(
    ({ kind, template: { nodeSelector, nodeAffinity } }) =>
      kind === "DaemonSet" && Object.keys(nodeSelector).length + nodeAffinity.required.length === 0,
  );
  const isOpen = ({ machine }: { machine: Machine }): boolean => machine.taints.length === 0;
  const unlisted = ({ name, size }: NodeGroupSpec): number => size - nodes.filter(({ group }) => group === name).length;
  const listed = nodes.filter((node) => node.ready && isOpen(node)).length;
  return everywhere.length * nodeGroups.filter(isOpen).reduce((sum, group) => sum + unlisted(group), listed);
}

function buildWorkloads(context: ClusterContext, controller: HpaControllerSpec, shares: Share[]): Workloads {
  const built: Workloads = { workloads: [], hpas: [], pdbs: [] };
  for (const entry of entriesOf(context.root.at("workloads"), workload)) {
    const { id, input, place } = entry;
    const spec = buildWorkload(entry, context);
    built.workloads.push(spec);
    if (input.hpa)
      built.hpas.push({ spec: buildHpa(input.hpa, place.at("hpa"), id, controller), place: place.at("hpa") });
    if (input.pdb) {
      const budget = { id: context.imported.pdbIds.get(id) ?? id, input: input.pdb, place: place.at("pdb") };
      built.pdbs.push(buildPdb(budget, spec.template.namespace, spec.selector));
    }
    shares.push(podShare(spec.replicas, place, input.hpa?.minReplicas ?? 0, "hpa", "minReplicas"));
  }
  return built;
}

/** Adds the HPAs and budgets from manifests that belong to no one workload. */
function addLoose({ hpas, pdbs }: Workloads, { imported, root }: ClusterContext, controller: HpaControllerSpec): void {
  for (const { id, label, spec } of imported.looseHpas) {
    const place = Place.of(spec, root.findings, label);
    const input = place.parse(hpa());
    if (input) hpas.push({ spec: buildHpa(input, place, id, controller), place });
  }
  for (const { id, namespace, label, spec } of imported.loosePdbs) {
    const place = Place.of(spec, root.findings, label);
    const input = place.parse(pdb());
    if (input) pdbs.push(buildPdb({ id, input, place }, namespace, null));
  }
}

export function buildPodOwners(
  context: ClusterContext,
  controller: HpaControllerSpec,
  fleet: Fleet,
): Workloads & { runners: RunnerPoolSpec[] } {
  const shares: Share[] = [];
  const built = buildWorkloads(context, controller, shares);
  addLoose(built, context, controller);
  const runners = entriesOf(context.root.at("runners"), runnerPool).map((entry) => {
    const pool = buildRunnerPool(entry, context);
    const minimum = pool.scaleSet?.minRunners ?? pool.autoscaler?.minReplicas ?? 0;
    const path = pool.scaleSet ? ["scaleSet", "minRunners"] : ["autoscaler", "minReplicas"];
    shares.push(podShare(pool.replicas, entry.place, minimum, ...path));
    return pool;
  });
  shares.push({ amount: daemonPodCount(built.workloads, fleet), place: context.root.at("workloads") });
  checkTotal(shares, LIMITS.pods, "pods at 0s", "Use fewer replicas, DaemonSets or nodes.");
  return { ...built, runners };
}
