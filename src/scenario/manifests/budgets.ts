import { type Attachments, type ImportedWorkload, specOf } from "../../input/manifests/imported.js";
import type { KubeObjects } from "../../input/manifests/objects.js";
import { Diagnostics, Place } from "../../input/place.js";
import { anySelector } from "../../input/schema/selectors.js";
import { child, entriesAt, mapTree, textAt } from "../../input/tree/tree.js";
import { inNamespace, LabelIndex, withNamespace } from "../../model/label-index.js";

/** A budget over exactly one workload becomes that workload's `pdb`, where a scenario can change it. */
export function importPdbs(objects: KubeObjects, workloads: readonly ImportedWorkload[]): Attachments {
  const result: Attachments = { attached: new Map(), loose: [] };
  const index = new LabelIndex<{ id: string }>();
  for (const { id, namespace, entry } of workloads) {
    const labels = entriesAt(entry, "labels").map(([key, value]) => [key, textAt(value) ?? ""]);
    index.add({ id }, withNamespace({ namespace, labels: Object.fromEntries(labels) }));
  }
  for (const object of objects.ofKind("PodDisruptionBudget")) {
    const place = objects.placeOf(object);
    const spec = specOf(place);
    if (!spec) continue;
    // An empty selector meant no pod before policy/v1, and means every pod since.
    const isEmpty = textAt(place.tree, "apiVersion") === "policy/v1beta1" && entriesAt(spec, "selector").length === 0;
    const pdb = {
      id: object.id,
      namespace: object.namespace,
      label: place.at("spec").path,
      spec: isEmpty ? mapTree(spec.at) : spec,
    };
    const written = child(pdb.spec, "selector");
    // Its errors are reported when the whole budget is parsed.
    const selector = (written && Place.of(written, new Diagnostics()).parse(anySelector())) ?? null;
    const [only, ...others] = index.selectedBy(inNamespace(object.namespace, selector));
    if (only && others.length === 0 && !result.attached.has(only.id)) result.attached.set(only.id, pdb);
    else result.loose.push(pdb);
  }
  return result;
}
