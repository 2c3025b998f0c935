import { addTo } from "../../engine/collections.js";
import { qualifiedName } from "../tree/layout.js";
import type { KubeObject, KubeObjects } from "./objects.js";
import { textIn } from "./plain.js";
import type { Owner } from "./reduce.js";

/** All that belongs to one workload. */
export interface Family extends Owner {
  namespace: string;
  /** Undefined when it is known only from what it owns. */
  object: KubeObject | undefined;
  replicaSets: KubeObject[];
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

function ownerOfPod(pod: KubeObject, objects: KubeObjects): Owner {
  const { owner, namespace, name } = pod;
  if (owner?.kind !== "ReplicaSet") return owner ?? { kind: "Pod", name };
  return ownerOfReplicaSet(owner.name, objects.find(owner.kind, namespace, owner.name) ?? pod, objects) ?? owner;
}

export const POOL_KINDS = ["RunnerDeployment", "RunnerSet", "AutoscalingRunnerSet"];

/** A runner pool makes its own pods, so those of a dump would be counted twice. */
function runnerTest(objects: KubeObjects): (namespace: string, owner: Owner) => boolean {
  const pools = new Map<string, KubeObject[]>();
  for (const pool of objects.ofKind(...POOL_KINDS)) addTo(pools, pool.namespace, pool);
  const owns = (pool: KubeObject, { kind, name }: Owner): boolean =>
    name.startsWith(`${pool.name}-`) &&
    (pool.kind === "RunnerSet"
      ? kind === "StatefulSet" && (objects.find(kind, pool.namespace, name)?.owner?.kind ?? "RunnerSet") === "RunnerSet"
      : kind === "Runner" || kind === "EphemeralRunner");
  return (namespace, owner) => pools.get(namespace)?.some((pool) => owns(pool, owner)) ?? false;
}

/** Sorts workloads, ReplicaSets and Pods into one family for each workload, so that nothing is counted twice. */
export function findFamilies(objects: KubeObjects): Family[] {
  const families = new Map<string, Family>();
  const isRunner = runnerTest(objects);
  const familyOf = ({ kind, name }: Owner, namespace: string): Family | undefined => {
    if (objects.ignores(kind) || isRunner(namespace, { kind, name })) return undefined;
    const key = `${kind} ${qualifiedName(name, namespace)}`;
    const object = objects.find(kind, namespace, name);
    const family = families.get(key) ?? { kind, name, namespace, object, replicaSets: [], pods: [] };
    families.set(key, family);
    return family;
  };
  for (const object of objects.ofKind("Deployment", "StatefulSet", "DaemonSet", "Job", "Rollout"))
    familyOf(object, object.namespace);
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
