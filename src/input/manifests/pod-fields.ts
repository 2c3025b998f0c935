import type { Place } from "../place.js";
import { describeUnknownResource, isResourceName } from "../schema/structures.js";
import { setAt } from "../tree/paths.js";
import { child, entriesAt, fromPlain, scalarTree, toPlain, withEntries, type Tree } from "../tree/tree.js";
import type { KubeObject } from "./objects.js";
import { reduceTemplate } from "./reduce-pod.js";

export type Fields = Record<string, Tree | undefined>;

export function nameFields({ at, name, namespace }: Pick<KubeObject, "at" | "name" | "namespace">): Fields {
  return { name: scalarTree(at, name), namespace: namespace === "default" ? undefined : scalarTree(at, namespace) };
}

const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

/** A custom resource's template is not checked when it is applied, and a preference decides too little to stop for. */
function withoutMalformedPreferences(affinity: Place): Tree | undefined {
  let { tree } = affinity;
  for (const [key, part] of entriesAt(tree)) {
    if (tree?.kind !== "map" || part.kind !== "map" || child(part, PREFERRED)?.kind !== "map") continue;
    affinity.at(key, PREFERRED).warn("is not a list, and is left out. Start each term with a dash.");
    tree = withEntries(tree, { [key]: withEntries(part, { [PREFERRED]: undefined }) });
  }
  return tree;
}

/** A resource with no valid name is left out, so that one odd object does not keep a whole dump from being read. */
function withoutUnknownResources(containers: Place): Tree | undefined {
  let { tree } = containers;
  for (const [index, container] of containers.items().entries()) {
    for (const key of ["requests", "limits"]) {
      for (const [name, amount] of entriesAt(container.tree, "resources", key)) {
        if (isResourceName(name)) continue;
        container.at("resources", key, name).warn(`left out: ${describeUnknownResource(name)}`, "unknown resources");
        tree = setAt(tree, [index, "resources", key, name], scalarTree(amount.at, null));
      }
    }
  }
  return tree;
}

/** A reduced pod template, or Pod, as the keys of a workload. `labelsKey` is where its labels go. */
export function podFields(template: Place, labelsKey = "labels"): Fields {
  const labels = child(template.tree, "metadata", "labels");
  const annotations = child(template.tree, "metadata", "annotations");
  return {
    ...Object.fromEntries(entriesAt(template.tree, "spec")),
    containers: withoutUnknownResources(template.at("spec", "containers")),
    initContainers: withoutUnknownResources(template.at("spec", "initContainers")),
    affinity: withoutMalformedPreferences(template.at("spec", "affinity")),
    [labelsKey]: entriesAt(labels).length > 0 || labels?.kind !== "map" ? labels : undefined,
    annotations: entriesAt(annotations).length > 0 ? annotations : undefined,
  };
}

/** For a template that was kept whole when its file was read. */
export function reduced(template: Place): Place {
  const { tree } = template;
  return tree ? template.holding(fromPlain(reduceTemplate(toPlain(tree), true), tree.at)) : template;
}
