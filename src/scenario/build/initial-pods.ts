import type { ClusterContext, Entry } from "../../input/build/context.js";
import { podSpecFields } from "../../input/schema/pod.js";
import { child, sameValue } from "../../input/tree/tree.js";
import type { InitialPod } from "../../model/workloads.js";
import type { WorkloadInput } from "../schema/workloads.js";

/** The pods that a dump holds of a workload. Those on nodes that the scenario lacks are left to the scheduler. */
export function buildInitialPods(
  { id, input, place }: Entry<WorkloadInput>,
  context: ClusterContext,
): readonly InitialPod[] {
  const pods = context.imported.pods.get(id);
  if (!pods) return [];
  const asImported = context.imported.workloads.get(id);
  const changed = [...Object.keys(podSpecFields()), "labels"].find(
    (key) => !sameValue(child(place.tree, key), child(asImported, key)),
  );
  if (changed !== undefined) {
    const fix = changed === "annotations" ? " To annotate them too, write `annotate`." : "";
    const message = `this applies to new pods only: those in the dump keep their own spec until a \`rollout\` event.${fix}`;
    place.at(changed).warn(message, "changes that dumped pods do not take");
  }
  if (input.placement)
    place.at("placement").error("the dump already says where this workload's pods are. Remove this.");
  const nodes = context.nodeNames();
  const unplaced = pods.find(({ node }) => node !== null && !nodes.has(node));
  if (!unplaced) return pods;
  if (nodes.size > 0) {
    const message = `its pod ${unplaced.name} is on ${unplaced.node}, a node that the scenario lacks, and is placed anew.`;
    place.warn(message, "workloads with pods on unknown nodes");
  }
  // A DaemonSet's pod belongs to its node, and has no other place.
  if (input.kind === "DaemonSet") return pods.filter(({ node }) => node !== null && nodes.has(node));
  return pods.map((pod) => (pod.node === null || nodes.has(pod.node) ? pod : { ...pod, node: null }));
}
