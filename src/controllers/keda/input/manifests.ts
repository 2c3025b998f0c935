import type { ManifestContext } from "../../../input/controller-input.js";
import { type Attachment, type Attachments, isOnlyScaler, specOf } from "../../../input/manifests/imported.js";
import type { KubeObject, KubeObjects } from "../../../input/manifests/objects.js";
import { textIn } from "../../../input/manifests/plain.js";
import type { Fields } from "../../../input/manifests/pod-fields.js";
import { ScaleTargets } from "../../../input/manifests/scale-targets.js";
import type { Place } from "../../../input/place.js";
import { name } from "../../../input/schema/values.js";
import { qualifiedName } from "../../../input/tree/layout.js";
import { child, scalarTree, textAt, withEntries } from "../../../input/tree/tree.js";
import { NEVER_READY, REFUSED } from "./metadata.js";

const ANNOTATIONS = {
  paused: "paused",
  pausedReplicas: "paused-replicas",
  pausedScaleIn: "paused-scale-in",
  pausedScaleOut: "paused-scale-out",
  forceActivation: "force-activation",
};
const LONGEST_HPA_NAME = 63;

function annotationFields(object: Place, keys: readonly string[]): Fields {
  const fields = Object.entries(ANNOTATIONS).flatMap(([key, suffix]) => {
    const tree = child(object.tree, "metadata", "annotations", `autoscaling.keda.sh/${suffix}`);
    if (!tree || !keys.includes(key)) return [];
    const written = textAt(tree) ?? "";
    if (key !== "pausedReplicas") return [[key, scalarTree(tree.at, !/^(false|False|FALSE|f|F|0)$/.test(written))]];
    if (/^\d+$/.test(written)) return [[key, scalarTree(tree.at, Number(written))]];
    object
      .at("metadata", "annotations", `autoscaling.keda.sh/${suffix}`)
      .error(`"${written}" is not a number, ${NEVER_READY} Give a count.`);
    return [];
  });
  return Object.fromEntries(fields);
}

/** What the short form forgives, and the API server does not. */
function checkAsApiServer(spec: Place): void {
  const refuse = (place: Place, cause: string, fix: string): void =>
    place.error(`${cause}, so the API server refuses the object. ${fix}`);
  const typeOf = ({ tree }: Place): string => (tree?.kind === "scalar" ? typeof tree.value : "");
  const texts = [
    ["triggers", "*", "metadata", "*"],
    ["scalingStrategy", "customScalingRunningJobPercentage"],
    ["advanced", "scalingModifiers", "*"],
  ];
  for (const place of texts.flatMap((route) => spec.along(route))) {
    if (["number", "boolean"].includes(typeOf(place))) refuse(place, "must be of type string", "Put it in quotes.");
  }
  for (const place of ["pollingInterval", "cooldownPeriod", "initialCooldownPeriod"].map((key) => spec.at(key))) {
    if (typeOf(place) === "string") refuse(place, "must be of type integer", "Write the seconds as a bare number.");
  }
  for (const place of spec.at("triggers").items()) {
    if (!place.at("metadata").tree) refuse(place.at("metadata"), "missing", "Give the scaler's settings.");
  }
}

function hpaNameOf({ body, name }: KubeObject): string {
  return textIn(body, "spec", "advanced", "horizontalPodAutoscalerConfig", "name") ?? `keda-hpa-${name}`;
}

/** The HPAs that KEDA writes: those that a ScaledObject at hand owns, or takes over. */
export function ownedHpas(objects: KubeObjects): KubeObject[] {
  const owned = objects
    .ofKind("HorizontalPodAutoscaler")
    .filter(
      ({ owner, namespace }) => owner?.kind === "ScaledObject" && objects.find(owner.kind, namespace, owner.name),
    );
  const named = objects.ofKind("ScaledObject").flatMap((object) => {
    const transfers =
      textIn(object.body, "metadata", "annotations", "scaledobject.keda.sh/transfer-hpa-ownership") === "true";
    const hpa = objects.find("HorizontalPodAutoscaler", object.namespace, hpaNameOf(object));
    return hpa && (transfers || hpa.name === `keda-hpa-${object.name}`) ? hpa : [];
  });
  return [...owned, ...named];
}

function attachmentOf(object: KubeObject, place: Place, id: string): Attachment | undefined {
  const spec = specOf(place);
  if (!spec) return undefined;
  checkAsApiServer(place.at("spec"));
  const isJob = object.kind === "ScaledJob";
  const entries = new Map([...spec.entries].filter(([key]) => key !== (isJob ? "jobTargetRef" : "scaleTargetRef")));
  const annotations = annotationFields(place, isJob ? ["paused"] : Object.keys(ANNOTATIONS));
  return {
    id,
    namespace: object.namespace,
    label: place.at("spec").path,
    spec: withEntries({ ...spec, entries }, annotations),
  };
}

export function importScalers({ objects, workloads, writtenIds }: ManifestContext): Attachments {
  const result: Attachments = { attached: new Map(), loose: [] };
  const targets = new ScaleTargets(workloads, writtenIds("workloads"));
  const scalers = new Map<string, KubeObject>();
  for (const object of objects.ofKind("ScaledObject", "ScaledJob")) {
    const place = objects.placeOf(object);
    const reference = place.at("spec", "scaleTargetRef");
    const isJob = object.kind === "ScaledJob";
    const targetName = isJob ? object.name : reference.at("name").parse(name());
    if (targetName === undefined) continue;
    const [kind, target] = [
      isJob ? object.kind : (textAt(reference.tree, "kind") ?? "Deployment"),
      qualifiedName(targetName, object.namespace),
    ];
    const found = targets.find(kind, target);
    if (!isJob && hpaNameOf(object).length > LONGEST_HPA_NAME) {
      place.error(
        `its HPA's name would be longer than ${LONGEST_HPA_NAME} characters, ${REFUSED} Give a shorter one in advanced.horizontalPodAutoscalerConfig.name.`,
      );
    }
    const attachment =
      isOnlyScaler(found ?? `${kind} ${target}`, object, place, scalers) &&
      attachmentOf(object, place, found ?? target);
    if (!attachment) continue;
    if (found !== null) {
      result.attached.set(found, attachment);
      continue;
    }
    result.loose.push(attachment);
    const fix = targets.fixForMissing(target);
    reference.warn(
      `there is no ${kind} ${target}, so this ScaledObject scales nothing. ${fix}`,
      "ScaledObjects whose target is missing",
    );
  }
  return result;
}
