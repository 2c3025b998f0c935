import { suggestion } from "../../model/names.js";
import { classOf, isZonal, type ClaimRequest, type ClaimSpec, type StorageSpec } from "../../model/storage.js";
import { textIn } from "../manifests/plain.js";
import type { Place } from "../place.js";
import type { PodOwnerInput } from "../schema/pod.js";

const claimIndexes = new WeakMap<StorageSpec, Map<string, ClaimSpec>>();

function findClaim(storage: StorageSpec, namespace: string, name: string): ClaimSpec | undefined {
  const index =
    claimIndexes.get(storage) ?? new Map(storage.claims.map((claim) => [`${claim.namespace}/${claim.name}`, claim]));
  claimIndexes.set(storage, index);
  return index.get(`${namespace}/${name}`);
}

/** Under `Immediate` the provisioner picks a zone before the scheduler looks, and which one cannot be known. */
export function warnOfImmediateBinding(request: ClaimRequest, storage: StorageSpec, place: Place): void {
  const storageClass = classOf(request, storage);
  if (!storageClass || storageClass.waitsForFirstConsumer || !isZonal(request, storage)) return;
  const message = `the class ${storageClass.name} binds volumes at once, in any zone. Here a new one is in the zone of its first pod.`;
  place.warn(message, "claims of a class that binds at once");
}

export function checkClaims(
  { volumes = [], namespace = "default" }: PodOwnerInput,
  place: Place,
  storage: StorageSpec,
): void {
  volumes.forEach((volume, index) => {
    if (!("persistentVolumeClaim" in volume)) return;
    const at = place.at("volumes", index, "persistentVolumeClaim");
    const name = textIn(volume, "persistentVolumeClaim", "claimName");
    const claim = name === undefined ? undefined : findClaim(storage, namespace, name);
    if (claim) {
      if (claim.rules === null) warnOfImmediateBinding(claim, storage, at);
    } else if (storage.claims.length === 0 || name === undefined) {
      const message = "manifests hold no such claim, so no zone holds these pods back. Add the claim and its volume.";
      at.warn(message, "workloads with unknown claims");
    } else {
      const known = storage.claims.filter((each) => each.namespace === namespace).map((each) => each.name);
      const message = `the claim "${name}" is not among those in manifests, so new pods stay pending. ${suggestion(name, known)}`;
      at.at("claimName").warn(message, "workloads with missing claims");
    }
  });
}
