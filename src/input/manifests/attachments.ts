import { addTo } from "../../engine/collections.js";
import { selects } from "../../model/labels.js";
import { suggestion } from "../../model/names.js";
import { describePosition, Findings, Place } from "../place.js";
import { anySelector } from "../schema/selectors.js";
import { mismatch, name } from "../schema/values.js";
import { qualifiedName } from "../tree/layout.js";
import { child, entriesAt, mapTree, positionOf, textAt, toPlain, type MapTree, type Tree } from "../tree/tree.js";
import { specAsV2 } from "./hpa-versions.js";
import type { KubeObject, KubeObjects } from "./objects.js";
import type { ImportedWorkload } from "./workloads.js";

/** An HPA or a budget from a manifest. `id` is an HPA's target's, and a budget's own. */
export interface Attachment {
  id: string;
  namespace: string;
  /** How messages name its spec. */
  label: string;
  spec: Tree;
}

/** Those that belong to one workload, by its id, and the rest. */
interface Attachments {
  attached: Map<string, Attachment>;
  loose: Attachment[];
}

export function specOf(object: Place): MapTree | undefined {
  const spec = child(object.tree, "spec");
  if (spec?.kind !== "map") object.at("spec").error(mismatch(spec && toPlain(spec), "a map"));
  return spec?.kind === "map" ? spec : undefined;
}

/** Whether `object` is the first autoscaler of its target; an error if it is not. */
export function isOnlyScaler(
  target: string,
  object: KubeObject,
  place: Place,
  scalers: Map<string, KubeObject>,
): boolean {
  const first = scalers.get(target);
  if (first)
    place.error(
      `scales ${target}, as does ${first.name} at ${describePosition(positionOf(first.at))}. The two would fight: keep one.`,
    );
  else scalers.set(target, object);
  return !first;
}

function targetOf({ namespace, isLive }: KubeObject, place: Place): { kind: string; id: string } | null {
  const reference = place.at("spec", "scaleTargetRef");
  const [kind, targetName] = [reference.at("kind").parse(name()), reference.at("name").parse(name())];
  if (kind === undefined || targetName === undefined) return null;
  const isServed = /\/v[12]$/.test(textAt(place.tree, "apiVersion") ?? "");
  if (isServed && !isLive && kind !== "ReplicationController" && !textAt(reference.tree, "apiVersion")?.includes("/")) {
    reference.at("apiVersion").error("apiVersion must specify API group, as in apps/v1.");
  }
  return { kind, id: qualifiedName(targetName, namespace) };
}

/** `writtenIds` are the workloads that the scenario itself lists, which an HPA may scale too. */
export function importHpas(
  objects: KubeObjects,
  workloads: readonly ImportedWorkload[],
  writtenIds: ReadonlySet<string>,
): Attachments {
  const result: Attachments = { attached: new Map(), loose: [] };
  const byReference = new Map(workloads.map(({ reference, id }) => [reference, id]));
  const ids = new Set(byReference.values());
  const scalers = new Map<string, KubeObject>();
  for (const object of objects.ofKind("HorizontalPodAutoscaler")) {
    const place = objects.placeOf(object);
    const written = specOf(place);
    const target = written && targetOf(object, place);
    if (!written || !target) continue;
    const found =
      byReference.get(`${target.kind} ${target.id}`) ??
      (writtenIds.has(target.id) && !ids.has(target.id) ? target.id : null);
    // A workload of another kind may have the missing target's name, and must not be scaled in its stead.
    const id = found ?? (ids.has(target.id) ? `${target.id}.${target.kind.toLowerCase()}` : target.id);
    if (!isOnlyScaler(id, object, place, scalers)) continue;
    const hpa = { id, namespace: object.namespace, label: place.at("spec").path, spec: specAsV2(place, written) };
    if (found !== null) {
      result.attached.set(id, hpa);
      continue;
    }
    result.loose.push(hpa);
    const mend = ids.has(target.id)
      ? "Check its kind."
      : ids.size === 0
        ? "Add it to manifests."
        : suggestion(target.id, ids);
    const message = `there is no ${target.kind} ${target.id}, so this HPA only reports FailedGetScale. ${mend}`;
    place.at("spec", "scaleTargetRef").warn(message, "HPAs whose target is missing");
  }
  return result;
}

/** A budget over exactly one workload becomes that workload's `pdb`, where a scenario can change it. */
export function importPdbs(objects: KubeObjects, workloads: readonly ImportedWorkload[]): Attachments {
  const result: Attachments = { attached: new Map(), loose: [] };
  const byNamespace = new Map<string, { id: string; labels: Record<string, string> }[]>();
  for (const { id, namespace, entry } of workloads) {
    const labels = entriesAt(entry, "labels").map(([key, value]) => [key, textAt(value) ?? ""]);
    addTo(byNamespace, namespace, { id, labels: Object.fromEntries(labels) });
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
    const selector = (written && Place.of(written, new Findings()).parse(anySelector())) ?? null;
    const [only, ...others] = (byNamespace.get(object.namespace) ?? []).filter(({ labels }) =>
      selects(selector, labels),
    );
    if (only && others.length === 0 && !result.attached.has(only.id)) result.attached.set(only.id, pdb);
    else result.loose.push(pdb);
  }
  return result;
}
