import { isRecord, valueIn } from "../../engine/collections.js";
import { nearestName } from "../../model/names.js";
import { isKnownAnnotation } from "../../model/well-known.js";
import { isLocalVolume } from "../build/pod-template.js";
import { podSpecFields } from "../schema/pod.js";
import { once } from "../schema/values.js";
import { changing, each, keeping, listIn, textIn } from "./plain.js";

const CONTAINER_KEYS = ["name", "resources", "ports", "restartPolicy"];
const podSpecKeys = once(() => Object.keys(podSpecFields()).filter((key) => key !== "annotations"));

export function reduceAnnotations(annotations: unknown): unknown {
  return keeping(annotations, isKnownAnnotation);
}

/** In an object that no API server has checked, a near miss is kept too, so that it is refused and not skipped. */
function wanted(keys: readonly string[], isLive: boolean): (key: string) => boolean {
  return (key) => keys.includes(key) || (!isLive && nearestName(key, keys) !== null);
}

function reduceContainer(container: unknown, isLive: boolean): unknown {
  const isWanted = wanted(CONTAINER_KEYS, isLive);
  return changing(
    keeping(container, (key) => isWanted(key) || key === "requests" || key === "limits"),
    {
      ports: each((port) => keeping(port, (key) => ["containerPort", "hostPort", "hostIP", "protocol"].includes(key))),
    },
  );
}

/** Only its name, the kind of its source, an emptyDir's medium, and its claim. */
function reduceVolume(volume: unknown): unknown {
  if (!isRecord(volume)) return volume;
  const reduced = Object.entries(volume).map(([key, part]) => [
    key,
    keeping(part ?? {}, (inner) => ["medium", "claimName", "volumeClaimTemplate"].includes(inner)),
  ]);
  return Object.fromEntries(reduced);
}

function reducePodSpec(spec: unknown, isLive: boolean): unknown {
  const containers = each((container) => reduceContainer(container, isLive));
  return changing(keeping(spec, wanted(podSpecKeys(), isLive)), {
    containers,
    initContainers: containers,
    volumes: each(reduceVolume),
  });
}

export function reduceTemplate(template: unknown, isLive: boolean): unknown {
  return changing(template, {
    metadata: (metadata) => ({
      labels: valueIn(metadata, "labels"),
      annotations: reduceAnnotations(valueIn(metadata, "annotations")),
    }),
    spec: (spec) => reducePodSpec(spec, isLive),
  });
}

/** The DaemonSet controller ties each pod to its node by an affinity that is no part of the DaemonSet. */
function withoutNodeTie(affinity: unknown): unknown {
  const required = "requiredDuringSchedulingIgnoredDuringExecution";
  return changing(affinity, { nodeAffinity: (nodeAffinity) => keeping(nodeAffinity, (key) => key !== required) });
}

function bearsOnPlacement(volume: unknown): boolean {
  return !isRecord(volume) || isLocalVolume(volume) || "persistentVolumeClaim" in volume || "ephemeral" in volume;
}

/** A Pod's labels, annotations and spec, less what differs between pods that are alike, such as a token's volume. */
export function reducePod(pod: unknown, ownerKind: string | undefined): unknown {
  const reduced = reduceTemplate(pod, textIn(pod, "metadata", "uid") !== undefined);
  const spec = keeping(valueIn(reduced, "spec"), (key) => key !== "nodeName");
  return {
    metadata: valueIn(reduced, "metadata"),
    spec: changing(spec, {
      volumes: () => listIn(spec, "volumes").filter(bearsOnPlacement),
      affinity: (affinity) => (ownerKind === "DaemonSet" ? withoutNodeTie(affinity) : affinity),
    }),
  };
}
