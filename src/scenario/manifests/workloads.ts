import type { PriorityClasses } from "../../input/build/pod-template.js";
import type { ImportedWorkload } from "../../input/manifests/imported.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import { nameFields } from "../../input/manifests/pod-fields.js";
import { describePosition } from "../../input/place.js";
import { qualifiedName } from "../../input/tree/layout.js";
import { assumedTree, mapTree, positionOf, scalarTree } from "../../input/tree/tree.js";
import { madeUpFields } from "./made-up-owners.js";
import { type Family, findFamilies } from "./owners.js";
import { podImporter } from "./pods.js";
import { objectFields, referencedBy } from "./workload-fields.js";

const OWN_KINDS = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "ScaledJob", "Pod"];

function witnessOf({ object, replicaSets, pods }: Family): KubeObject | undefined {
  return object ?? replicaSets[0] ?? pods[0];
}

/**
 * A Rollout takes over from the Deployment that it refers to. That one is left out where the Rollout scales it down or
 * has its name; otherwise it runs beside the Rollout, as in a cluster.
 */
function withoutLenders(families: readonly Family[], objects: KubeObjects): Family[] {
  const replaced = objects.ofKind("Rollout").flatMap((rollout) => {
    const lender = referencedBy(rollout, objects);
    const scalesDown = (textIn(rollout.body, "spec", "workloadRef", "scaleDown") ?? "never") !== "never";
    return lender && (scalesDown || lender.name === rollout.name || textIn(lender.body, "spec", "replicas") === "0")
      ? lender
      : [];
  });
  return families.filter(({ object, pods }) => !object || pods.length > 0 || !replaced.includes(object));
}

/** Kubernetes lets two kinds share a name. Here an id names one workload, so the second is renamed. */
function freeName(
  family: Family,
  witness: KubeObject,
  taken: ReadonlyMap<string, KubeObject>,
  objects: KubeObjects,
): string {
  const first = taken.get(qualifiedName(family.name, family.namespace));
  if (!first) return family.name;
  const clash = `has the same id as the ${first.kind} at ${describePosition(positionOf(first.at))}`;
  const name = `${family.name}.${family.kind.toLowerCase()}`;
  objects.placeOf(witness).warn(`${clash}, so its workload is named ${name}.`, "renamed workloads");
  return name;
}

export function importWorkloads(objects: KubeObjects, classes: PriorityClasses): ImportedWorkload[] {
  const initialPods = podImporter(objects, classes);
  const taken = new Map<string, KubeObject>();
  return withoutLenders(findFamilies(objects), objects).flatMap((family) => {
    const { kind, namespace, object } = family;
    const witness = witnessOf(family);
    if (!witness) return [];
    const name = freeName(family, witness, taken, objects);
    const id = qualifiedName(name, namespace);
    taken.set(id, witness);
    const { at } = witness;
    const entry = mapTree(at, {
      ...nameFields({ at, name, namespace }),
      kind: OWN_KINDS.includes(kind) ? scalarTree(at, kind) : assumedTree(at, "Deployment"),
      ...(object && kind !== "Pod" ? objectFields(object, family, objects) : madeUpFields(family, objects)),
    });
    const controllerKind = [...OWN_KINDS, "Rollout", "ReplicaSet"].includes(kind) ? null : kind;
    const reference = `${kind} ${qualifiedName(family.name, namespace)}`;
    return { id, reference, namespace, entry, pods: initialPods(family), controllerKind };
  });
}
