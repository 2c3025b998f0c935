import { findInstanceType, instanceTypesOf } from "../../input/catalogue/instance-types.js";
import type { ManifestObject } from "../../input/manifests/objects.js";
import { listIn, textIn } from "../../input/manifests/plain.js";
import { printWarnings } from "../streams.js";
import { comment, flow } from "../yaml-lines.js";

/** On AWS the first letter and the size of a type's name give its cores and, roughly, its memory. */
function lookalike(type: string): string | undefined {
  const [, letter, size] = /^([a-z])[a-z\d-]*(\.\w+)$/.exec(type) ?? [];
  if (letter === undefined || size === undefined || findInstanceType(type)) return undefined;
  return instanceTypesOf("aws").find(
    ({ name, architecture }) => architecture === "amd64" && name.startsWith(letter) && name.endsWith(size),
  )?.name;
}

/** Overlays for the eksctl groups whose type the catalogue lacks, without which the scenario would not run. */
export function standInLines(objects: readonly ManifestObject[]): string[] {
  const groups = objects
    .filter(({ kind }) => kind === "ClusterConfig")
    .flatMap(({ body }) => [...listIn(body, "nodeGroups"), ...listIn(body, "managedNodeGroups")]);
  const entries = groups.flatMap((group) => {
    const [name, type = ""] = [textIn(group, "name"), textIn(group, "instanceType")];
    const instanceType = lookalike(type);
    if (name === undefined || instanceType === undefined) return [];
    const message = `${type} is not in the built-in catalogue, so ${instanceType} stands in for it.`;
    printWarnings([{ position: null, message }]);
    return `  - ${flow({ name, instanceType })} # in place of ${type}`;
  });
  if (entries.length === 0) return [];
  const edit = "EDIT: these types are not built in. For the true ones, give allocatable and pricePerHour instead.";
  return [...comment(edit), "nodeGroups:", ...entries];
}
