import { isRecord, valueIn } from "../../engine/collections.js";
import type { ManifestFile, ManifestObject, Owner } from "../../input/manifests/objects.js";
import { changing, keeping, listIn, textIn } from "../../input/manifests/plain.js";
import { reduceAnnotations, reducePod, reduceTemplate } from "../../input/manifests/reduce-pod.js";
import { DOUBTFUL_KINDS, UNSIMULATED_KINDS } from "../../input/manifests/unsimulated-kinds.js";
import { readEpochMs } from "../../input/schema/values.js";
import type { Origin } from "../../input/tree/tree.js";
import { isPassingHook } from "./hooks.js";
import { bearsOnScaling, guessKind, isKeptWhole, kindMeant, KINDS } from "./kinds.js";
import { helmFileOf, unseenPodsOf } from "./unseen-pods.js";

/** These kinds always say that they control what they own, so a reference that is silent was trimmed by hand. */
function isUnmarked(reference: unknown): boolean {
  const kinds = ["Deployment", "Rollout", "ReplicaSet", "StatefulSet", "DaemonSet"];
  return valueIn(reference, "controller") === undefined && kinds.includes(textIn(reference, "kind") ?? "");
}

function ownerOf(value: unknown): Owner | null {
  const references = listIn(value, "metadata", "ownerReferences");
  const owner =
    references.find((reference) => valueIn(reference, "controller") === true) ?? references.find(isUnmarked);
  const [kind, name] = [textIn(owner, "kind"), textIn(owner, "name")];
  // A static pod's mirror is owned by its Node, which recreates nothing.
  return kind === undefined || name === undefined || kind === "Node" ? null : { kind, name };
}

function conditionOf(value: unknown, type: string): string | undefined {
  const condition = listIn(value, "status", "conditions").find((each) => textIn(each, "type") === type);
  return condition === undefined ? undefined : String(valueIn(condition, "status")).toLowerCase();
}

/** RFC 3339 in UTC, as API servers write it, sorts as text. */
function newestTime(value: unknown): string {
  const conditions = listIn(value, "status", "conditions");
  const times = [
    textIn(value, "metadata", "creationTimestamp"),
    textIn(value, "status", "startTime"),
    ...conditions.flatMap((each) =>
      ["lastTransitionTime", "lastHeartbeatTime", "lastUpdateTime"].map((key) => textIn(each, key)),
    ),
  ];
  return times.reduce<string>((newest, time = "") => (time > newest ? time : newest), "");
}

function isGone(kind: string, value: unknown): boolean {
  if (kind === "Job") return conditionOf(value, "Complete") === "true" || conditionOf(value, "Failed") === "true";
  const isFinished = ["Succeeded", "Failed"].includes(textIn(value, "status", "phase") ?? "");
  return kind === "Pod" && (isFinished || valueIn(value, "metadata", "deletionTimestamp") !== undefined);
}

function stateOf(pod: unknown): ManifestObject["state"] {
  const node = textIn(pod, "spec", "nodeName") ?? null;
  const ready = conditionOf(pod, "Ready") ?? String((textIn(pod, "status", "phase") ?? "Running") === "Running");
  return { node, ready: node !== null && ready === "true" };
}

function reduceNode(node: unknown): unknown {
  return {
    metadata: {
      labels: valueIn(node, "metadata", "labels"),
      annotations: reduceAnnotations(valueIn(node, "metadata", "annotations")),
    },
    spec: keeping(valueIn(node, "spec"), (key) => key === "taints" || key === "unschedulable"),
    status: {
      allocatable: valueIn(node, "status", "allocatable"),
      capacity: valueIn(node, "status", "capacity"),
      ready: (conditionOf(node, "Ready") ?? "true") === "true",
    },
  };
}

function reduceBody(kind: string, value: Record<string, unknown>, isLive: boolean): unknown {
  if (kind === "Node") return reduceNode(value);
  const reduced = KINDS.get(kind)?.reduce?.(value);
  if (reduced) return reduced;
  if (UNSIMULATED_KINDS.has(kind) || DOUBTFUL_KINDS.has(kind)) return null;
  const annotations = keeping(valueIn(value, "metadata", "annotations"), (key) =>
    /^autoscaling\.alpha\.kubernetes\.io\/(metrics|behavior)$|\/is-default-class$|\.keda\.sh\//.test(key),
  );
  const labels = valueIn(value, "metadata", "labels");
  const body = {
    ...value,
    metadata: {
      name: valueIn(value, "metadata", "name"),
      labels,
      annotations,
      region: valueIn(value, "metadata", "region"),
      tags: valueIn(value, "metadata", "tags"),
    },
    status: kind === "Job" ? keeping(value.status, (key) => key === "succeeded") : undefined,
  };
  const withTemplate = (holder: unknown): unknown =>
    changing(holder, {
      spec: (spec) =>
        changing(spec, {
          template: (each) => reduceTemplate(each, isLive),
          jobTemplate: withTemplate,
          jobTargetRef: (job) => changing(job, { template: (each) => reduceTemplate(each, isLive) }),
        }),
    });
  return isKeptWhole(kind, value) ? body : withTemplate(body);
}

function identify(kind: string, value: unknown, at: Origin): Omit<ManifestObject, "body"> {
  const metadata = valueIn(value, "metadata");
  return {
    kind,
    name: textIn(metadata, "name") ?? textIn(metadata, "generateName")?.replace(/-$/, "") ?? "",
    namespace: KINDS.get(kind)?.isClusterWide ? "default" : textIn(metadata, "namespace"),
    at,
    isLive: valueIn(metadata, "uid") !== undefined || valueIn(metadata, "resourceVersion") !== undefined,
    createdEpochMs: readEpochMs(textIn(metadata, "creationTimestamp")),
    owner: ownerOf(value),
  };
}

/** Reduces a file's objects as they stream by, so that a dump never has to be in memory whole. */
export class Reducer {
  readonly file: ManifestFile;
  private readonly podBodies = new Map<string, unknown>();

  constructor(name: string, identity = name) {
    this.file = { name, identity, objects: [], warnings: [], skipped: new Map(), newestEpochMs: -Infinity };
  }

  add(value: unknown, at: Origin): void {
    const writtenKind = textIn(value, "kind") ?? "";
    const kind = writtenKind === "" ? guessKind(value, at.file) : (kindMeant(writtenKind, value) ?? writtenKind);
    if (!isRecord(value)) return;
    if (kind === undefined) {
      const helmFile = helmFileOf(at.file, value);
      if (helmFile) this.file.objects.push({ ...identify(helmFile.kind, value, at), ...helmFile, body: null });
      return;
    }
    if (!bearsOnScaling(kind, value)) {
      const doubt = unseenPodsOf(kind, value);
      if (doubt === undefined) this.skip(kind);
      else this.file.objects.push({ ...identify(kind, value, at), doubt, body: null });
      return;
    }
    this.file.newestEpochMs = Math.max(this.file.newestEpochMs, readEpochMs(newestTime(value)) ?? -Infinity);
    if (isGone(kind, value)) return this.skip(`finished ${kind}`);
    const identity = identify(kind, value, at);
    const { isLive, owner } = identity;
    this.file.objects.push({
      ...identity,
      ...(kind !== writtenKind && { writtenKind }),
      // A hook that a cluster holds has been made, and has not ended.
      ...(!isLive && isPassingHook(kind, value) && { isHook: true }),
      ...(kind === "Pod"
        ? { body: this.shared(reducePod(value, owner?.kind)), state: stateOf(value) }
        : { body: reduceBody(kind, value, isLive) }),
    });
  }

  private shared(body: unknown): unknown {
    const key = JSON.stringify(body);
    if (!this.podBodies.has(key)) this.podBodies.set(key, body);
    return this.podBodies.get(key);
  }

  skip(kind: string): void {
    this.file.skipped.set(kind, (this.file.skipped.get(kind) ?? 0) + 1);
  }
}
