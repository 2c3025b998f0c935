import { valueIn } from "../../engine/collections.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import { nodeTerm } from "../../input/schema/affinity.js";
import { claimRequestOf } from "../../input/schema/claims.js";
import { list, object, optional, required } from "../../input/schema/structures.js";
import { name, once, oneOf, text } from "../../input/schema/values.js";
import { qualifiedName } from "../../input/tree/layout.js";
import { ZONE_LABEL, type Requirement } from "../../model/labels.js";
import type { NodeSelectorTerm } from "../../model/pod-template.js";
import {
  inZones,
  type ClaimSpec,
  type StorageClassSpec,
  type StorageSpec,
  type VolumeRule,
} from "../../model/storage.js";

const BETA_ZONE_LABEL = "failure-domain.beta.kubernetes.io/zone";
/** Each disk driver copies the zone to a label of its own, which the nodes of a group would otherwise lack. */
const ZONE_KEY = /^(failure-domain\.beta\.kubernetes\.io|topology\.[\w.-]+)\/zone$/;
const REGION_KEY = /^(failure-domain\.beta|topology)\.kubernetes\.io\/region$/;
const ANY_NODE: NodeSelectorTerm = { labels: [], fields: [{ key: "metadata.name", operator: "Exists", values: [] }] };
const WITHOUT_ZONE: NodeSelectorTerm = {
  labels: [{ key: ZONE_LABEL, operator: "DoesNotExist", values: [] }],
  fields: [],
};

const nodeTerms = once(() => list(nodeTerm()));
const bindingMode = once(() => optional(oneOf("Immediate", "WaitForFirstConsumer"), "When a volume is made."));

const allowedTopologies = once(() => {
  const requirement = object({ key: required(name(), "A node label."), values: required(list(text()), "Its values.") });
  const term = object({ matchLabelExpressions: required(list(requirement), "Labels that must all match.") });
  return optional(list(term), "Where a volume can be made.");
});

/** A cluster is in one region, and an empty zone is Azure's word for none. */
function withStandardKeys({ labels, fields }: NodeSelectorTerm): NodeSelectorTerm {
  const standard = labels.flatMap((requirement): Requirement[] => {
    if (!ZONE_KEY.test(requirement.key)) return REGION_KEY.test(requirement.key) ? [] : [requirement];
    return requirement.values.includes("") ? [] : [{ ...requirement, key: ZONE_LABEL }];
  });
  return labels.length > 0 && standard.length + fields.length === 0 ? ANY_NODE : { labels: standard, fields };
}

function volumeRules(volume: KubeObject, objects: KubeObjects): VolumeRule[] {
  const affinity = objects.placeOf(volume).at("spec", "nodeAffinity", "required", "nodeSelectorTerms");
  const terms = (affinity.tree && affinity.parse(nodeTerms())) ?? [];
  const rules: VolumeRule[] = terms.length > 0 ? [{ source: "affinity", terms: terms.map(withStandardKeys) }] : [];
  const labels = valueIn(volume.body, "metadata", "labels");
  const zones = textIn(labels, ZONE_LABEL) ?? textIn(labels, BETA_ZONE_LABEL);
  // The scheduler lets a node that has no zone pass the label's check.
  if (zones !== undefined) rules.push({ source: "zone-label", terms: [inZones(zones.split("__")), WITHOUT_ZONE] });
  return rules;
}

function importClass(storageClass: KubeObject, objects: KubeObjects): StorageClassSpec {
  const place = objects.placeOf(storageClass);
  const terms = (place.at("allowedTopologies").parse(allowedTopologies()) ?? []).map(({ matchLabelExpressions }) => ({
    labels: matchLabelExpressions.map((requirement): Requirement => ({ ...requirement, operator: "In" })),
    fields: [],
  }));
  if (textIn(storageClass.body, "provisioner") === "kubernetes.io/no-provisioner") {
    const message =
      "matching claims to free volumes is not simulated: an unbound claim gets a new one in its pod's zone.";
    place.at("provisioner").warn(message, "classes without a provisioner");
  }
  return {
    name: storageClass.name,
    isDefault:
      String(valueIn(storageClass.body, "metadata", "annotations", "storageclass.kubernetes.io/is-default-class")) ===
      "true",
    waitsForFirstConsumer: place.at("volumeBindingMode").parse(bindingMode()) === "WaitForFirstConsumer",
    allowedTopologies: terms.map(withStandardKeys),
  };
}

export function importStorage(objects: KubeObjects): StorageSpec {
  const reserved = new Map<string, KubeObject>();
  for (const volume of objects.ofKind("PersistentVolume")) {
    const claim = textIn(volume.body, "spec", "claimRef", "name");
    if (claim !== undefined)
      reserved.set(qualifiedName(claim, textIn(volume.body, "spec", "claimRef", "namespace")), volume);
  }
  const claims = objects.ofKind("PersistentVolumeClaim").map((claim): ClaimSpec => {
    const volumeName = textIn(claim.body, "spec", "volumeName");
    const volume =
      volumeName === undefined ? reserved.get(claim.id) : objects.find("PersistentVolume", "default", volumeName);
    const request = claimRequestOf(claim.body);
    if (volumeName !== undefined && !volume && !request.isShared) {
      const message =
        "this volume is not in manifests, so it is taken to be in the zone of its first pod. Add the PersistentVolumes.";
      objects.placeOf(claim).at("spec", "volumeName").warn(message, "claims whose volume is missing");
    }
    return {
      namespace: claim.namespace,
      name: claim.name,
      ...request,
      rules: volume ? volumeRules(volume, objects) : null,
    };
  });
  return { claims, classes: objects.ofKind("StorageClass").map((each) => importClass(each, objects)) };
}
