import { ALL_INPUTS } from "../../controllers/inputs.js";
import type { KubeObject, KubeObjects, Owner } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import { qualifiedName } from "../../input/tree/layout.js";

/** All that belongs to one workload. */
export interface Family extends Owner {
  namespace: string;
  /** Undefined when it is known only from what it owns. */
  object: KubeObject | undefined;
  replicaSets: KubeObject[];
  /** The unfinished Jobs that it started. */
  jobs: KubeObject[];
  pods: KubeObject[];
}

const HASH_LABELS = [
  ["Rollout", "rollouts-pod-template-hash"],
  ["Deployment", "pod-template-hash"],
] as const;

/** The Deployment or Rollout that a ReplicaSet is part of. `labelled` is the ReplicaSet, or else one of its pods. */
function ownerOfReplicaSet(name: string, labelled: KubeObject, objects: KubeObjects): Owner | null {
  if (labelled.kind === "ReplicaSet" && labelled.owner) {
    return HASH_LABELS.some(([kind]) => kind === labelled.owner?.kind) ? labelled.owner : null;
  }
  // Both controllers name a ReplicaSet after themselves and the hash of its template.
  for (const [kind, label] of HASH_LABELS) {
    const hash = textIn(labelled.body, "metadata", "labels", label);
    if (hash !== undefined && name.endsWith(`-${hash}`)) return { kind, name: name.slice(0, -hash.length - 1) };
  }
  const stem = name.replace(/-[^-]+$/, "");
  const found = labelled.kind === "Pod" && HASH_LABELS.find(([kind]) => objects.find(kind, labelled.namespace, stem));
  return found ? { kind: found[0], name: stem } : null;
}

/** The CronJob or ScaledJob, if it is at hand, that started a Job. A Job that is missing is known by how its name ends. */
function starterOf(job: string, namespace: string, objects: KubeObjects): KubeObject | undefined {
  const found = objects.find("Job", namespace, job);
  const named = (kind: string, suffix: RegExp): KubeObject | undefined => {
    const name = found ? found.owner?.kind === kind && found.owner.name : suffix.test(job) && job.replace(suffix, "");
    return name ? objects.find(kind, namespace, name) : undefined;
  };
  return named("CronJob", /-\d{8,}$/) ?? named("ScaledJob", /-[a-z\d]{5}$/);
}

function ownerOfPod(pod: KubeObject, objects: KubeObjects): Owner {
  const { owner, namespace, name } = pod;
  if (owner?.kind === "Job") return starterOf(owner.name, namespace, objects) ?? owner;
  if (owner?.kind !== "ReplicaSet") return owner ?? { kind: "Pod", name };
  return ownerOfReplicaSet(owner.name, objects.find(owner.kind, namespace, owner.name) ?? pod, objects) ?? owner;
}

/** Sorts workloads, ReplicaSets and Pods into one family for each workload, so that nothing is counted twice. */
export function findFamilies(objects: KubeObjects): Family[] {
  const families = new Map<string, Family>();
  const controllerTests = ALL_INPUTS.flatMap((input) => input.ownsPods?.(objects) ?? []);
  const familyOf = ({ kind, name }: Owner, namespace: string): Family | undefined => {
    if (objects.ignores(kind) || controllerTests.some((owns) => owns(namespace, { kind, name }))) return undefined;
    const key = `${kind} ${qualifiedName(name, namespace)}`;
    const object = objects.find(kind, namespace, name);
    const family = families.get(key) ?? { kind, name, namespace, object, replicaSets: [], jobs: [], pods: [] };
    families.set(key, family);
    return family;
  };
  for (const object of objects.ofKind(
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "ScaledJob",
    "Rollout",
  )) {
    const starter = object.kind === "Job" && starterOf(object.name, object.namespace, objects);
    if (starter) familyOf(starter, object.namespace)?.jobs.push(object);
    else familyOf(object, object.namespace);
  }
  for (const set of objects.ofKind("ReplicaSet")) {
    familyOf(ownerOfReplicaSet(set.name, set, objects) ?? set, set.namespace)?.replicaSets.push(set);
  }
  for (const pod of objects.ofKind("Pod")) familyOf(ownerOfPod(pod, objects), pod.namespace)?.pods.push(pod);
  return [...families.values()];
}

export function newest(members: readonly KubeObject[]): KubeObject | undefined {
  const created = ({ createdEpochMs }: KubeObject): number => createdEpochMs ?? 0;
  return members.reduce((last, member) => (last && created(last) >= created(member) ? last : member), members[0]);
}
