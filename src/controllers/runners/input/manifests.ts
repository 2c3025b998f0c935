import { addTo } from "../../../engine/collections.js";
import { isOnlyScaler, specOf } from "../../../input/manifests/imported.js";
import type { KubeObject, KubeObjects, Owner } from "../../../input/manifests/objects.js";
import { nameFields, podFields, reduced, type Fields } from "../../../input/manifests/pod-fields.js";
import { describePosition, type Place } from "../../../input/place.js";
import { name } from "../../../input/schema/values.js";
import { qualifiedName } from "../../../input/tree/layout.js";
import {
  child,
  mapTree,
  picked,
  positionOf,
  scalarTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../../../input/tree/tree.js";
import { suggestion } from "../../../model/names.js";
import { gracefulStopTimeout, workflowPodOf } from "./runner-env.js";
import { runnerDeploymentPod, runnerSetPod } from "./runner-pod.js";

/** The controller's own types write an unset text as "". */
function runnerFields(spec: Tree | undefined): Fields {
  const scopes = ["repository", "organization", "enterprise"].filter((key) => textAt(spec, key) !== "");
  return picked(spec, [...scopes, "labels", "ephemeral"]);
}

/** The last parts of the URL say whom a scale set serves: `owner`, `owner/repository` or `enterprises/name`. */
function scopeOfUrl(url: Tree | undefined): Fields {
  const [first, second] = (textAt(url) ?? "").split("/").slice(3).filter(Boolean);
  if (!url || first === undefined) return {};
  if (second === undefined) return { organization: scalarTree(url.at, first) };
  return first === "enterprises"
    ? { enterprise: scalarTree(url.at, second) }
    : { repository: scalarTree(url.at, `${first}/${second}`) };
}

function poolFields({ kind, at }: KubeObject, spec: Place): Fields {
  const { tree } = spec;
  const replicas = child(tree, "replicas");
  const pod = child(tree, "template", "spec");
  const older = { replicas, gracefulStopTimeout: gracefulStopTimeout(pod, at) };
  if (kind === "RunnerDeployment") return { ...runnerDeploymentPod(spec, at), ...runnerFields(pod), ...older };
  if (kind === "RunnerSet") return { ...runnerSetPod(spec, at), ...runnerFields(tree), ...older };
  const scaleSet = mapTree(tree?.at ?? at, {
    ...picked(tree, ["minRunners", "maxRunners", "runnerScaleSetName"]),
    scaleSetLabels: child(tree, "runnerScaleSetLabels"),
  });
  return {
    ...podFields(reduced(spec.at("template")), "podLabels"),
    ...scopeOfUrl(child(tree, "githubConfigUrl")),
    scaleSet,
  };
}

function attachAutoscalers(objects: KubeObjects, pools: Map<string, MapTree>, writtenIds: ReadonlySet<string>): void {
  const scalers = new Map<string, KubeObject>();
  for (const object of objects.ofKind("HorizontalRunnerAutoscaler")) {
    const place = objects.placeOf(object);
    const spec = specOf(place);
    const target = spec && place.at("spec", "scaleTargetRef", "name").parse(name());
    if (!spec || target === undefined) continue;
    const id = qualifiedName(target, object.namespace);
    const pool =
      pools.get(id) ?? (writtenIds.has(id) ? mapTree(object.at, nameFields({ ...object, name: target })) : null);
    const kind = textAt(spec, "scaleTargetRef", "kind") || "RunnerDeployment";
    const other = POOL_KINDS.find((each) => each !== kind && objects.find(each, object.namespace, target));
    if (other) {
      const fix = other === "AutoscalingRunnerSet" ? "A scale set sizes itself." : `Write kind: ${other}.`;
      place.at("spec", "scaleTargetRef").warn(`there is no ${kind} ${id}, so this autoscaler does nothing. ${fix}`);
    } else if (!pool) {
      const fix = pools.size === 0 ? "Add it to manifests." : suggestion(id, pools.keys());
      place.at("spec", "scaleTargetRef").warn(`there is no runner pool ${id}, so this autoscaler does nothing. ${fix}`);
    } else if (isOnlyScaler(id, object, place, scalers)) {
      pools.set(id, withEntries(pool, { autoscaler: withEntries(spec, { scaleTargetRef: undefined }) }));
    }
  }
}

/** Runner pools by id. `writtenIds` are those that the scenario itself lists, which an autoscaler may scale too. */
export function importRunnerPools(
  objects: KubeObjects,
  written: Place,
  writtenIds: ReadonlySet<string>,
): Map<string, MapTree> {
  const pools = new Map<string, MapTree>();
  for (const object of objects.ofKind(...POOL_KINDS)) {
    const place = objects.placeOf(object);
    const first = pools.get(object.id);
    const isSized = written.items().some((own) => own.key === object.id && own.at("workflowPod").tree);
    const fields = { ...poolFields(object, place.at("spec")), workflowPod: workflowPodOf(object, objects, isSized) };
    if (first) place.error(`has the same id as the pool at ${describePosition(positionOf(first.at))}. Rename one.`);
    else pools.set(object.id, mapTree(object.at, { ...nameFields(object), ...fields }));
  }
  attachAutoscalers(objects, pools, writtenIds);
  return pools;
}

export const POOL_KINDS = ["RunnerDeployment", "RunnerSet", "AutoscalingRunnerSet"];

/** A runner pool makes its own pods, so those of a dump would be counted twice. */
export function runnerTest(objects: KubeObjects): (namespace: string, owner: Owner) => boolean {
  const pools = new Map<string, KubeObject[]>();
  for (const pool of objects.ofKind(...POOL_KINDS)) addTo(pools, pool.namespace, pool);
  const owns = (pool: KubeObject, { kind, name }: Owner): boolean =>
    name.startsWith(`${pool.name}-`) &&
    (pool.kind === "RunnerSet"
      ? kind === "StatefulSet" && (objects.find(kind, pool.namespace, name)?.owner?.kind ?? "RunnerSet") === "RunnerSet"
      : kind === "Runner" || kind === "EphemeralRunner");
  return (namespace, owner) => pools.get(namespace)?.some((pool) => owns(pool, owner)) ?? false;
}
