import type { ManifestContext } from "../../../input/controller-input.js";
import { type Attachments, isOnlyScaler, specOf } from "../../../input/manifests/imported.js";
import type { KubeObject } from "../../../input/manifests/objects.js";
import { ScaleTargets } from "../../../input/manifests/scale-targets.js";
import type { Place } from "../../../input/place.js";
import { name } from "../../../input/schema/values.js";
import { qualifiedName } from "../../../input/tree/layout.js";
import { textAt } from "../../../input/tree/tree.js";
import { specAsV2 } from "./versions.js";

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

export function importHpas({ objects, workloads, owned, writtenIds }: ManifestContext): Attachments {
  const result: Attachments = { attached: new Map(), loose: [] };
  const targets = new ScaleTargets(workloads, writtenIds("workloads"));
  const scalers = new Map<string, KubeObject>();
  for (const object of objects.ofKind("HorizontalPodAutoscaler")) {
    if (owned.has(object)) continue;
    const place = objects.placeOf(object);
    const written = specOf(place);
    const target = written && targetOf(object, place);
    if (!written || !target) continue;
    const found = targets.find(target.kind, target.id);
    // A workload of another kind may have the missing target's name, and must not be scaled in its stead.
    const id = found ?? (targets.isImported(target.id) ? `${target.id}.${target.kind.toLowerCase()}` : target.id);
    if (!isOnlyScaler(id, object, place, scalers)) continue;
    const hpa = { id, namespace: object.namespace, label: place.at("spec").path, spec: specAsV2(place, written) };
    if (found !== null) {
      result.attached.set(id, hpa);
      continue;
    }
    result.loose.push(hpa);
    const fix = targets.fixForMissing(target.id);
    const message = `there is no ${target.kind} ${target.id}, so this HPA only reports FailedGetScale. ${fix}`;
    place.at("spec", "scaleTargetRef").warn(message, "HPAs whose target is missing");
  }
  return result;
}
