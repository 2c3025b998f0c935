import type { ManifestObject } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import { KINDS } from "../../scenario/manifests/kinds.js";

const OF_CONTROLLERS = /^(kube-.*|keda|karpenter|default)$/;

function targetOf({ body }: ManifestObject): string | undefined {
  return textIn(body, "spec", "scaleTargetRef", "name");
}

/**
 * The namespace that objects without one will be applied to, where the others give it away: `helm template -n` prints
 * it only where a template asks for it.
 */
export function releaseNamespace(objects: readonly ManifestObject[]): string | undefined {
  const namespaced = objects.filter(({ kind }) => !KINDS.get(kind)?.isClusterWide);
  const bare = namespaced.filter(({ namespace, doubt }) => namespace === undefined && doubt === undefined);
  const placed = namespaced.filter(({ namespace }) => namespace !== undefined);
  const [names, targets] = [new Set(bare.map(({ name }) => name)), new Set(bare.map(targetOf))];
  const scalersOrTargets = placed.filter((object) => names.has(targetOf(object) ?? "") || targets.has(object.name));
  const witnesses =
    scalersOrTargets.length > 0
      ? scalersOrTargets
      : placed.filter(({ namespace = "" }) => !OF_CONTROLLERS.test(namespace));
  const [only, ...others] = new Set(witnesses.map(({ namespace }) => namespace));
  const clashes = new Set(placed.flatMap(({ kind, name, namespace }) => (namespace === only ? `${kind} ${name}` : [])));
  const isClear =
    bare.length > 0 && others.length === 0 && !bare.some(({ kind, name }) => clashes.has(`${kind} ${name}`));
  return isClear && only !== "default" ? only : undefined;
}
