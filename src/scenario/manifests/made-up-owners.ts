import { valueIn } from "../../engine/collections.js";
import { HOSTNAME_LABEL } from "../../model/labels.js";
import { setAt } from "../../input/tree/paths.js";
import { assumedTree, entriesAt, fromPlain, itemsAt, listTree, textAt, type Tree } from "../../input/tree/tree.js";
import { poolLabelOf } from "./nodes.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import { newest, type Family } from "./owners.js";
import { textIn } from "../../input/manifests/plain.js";
import { podFields, type Fields } from "../../input/manifests/pod-fields.js";

/** Controllers add these to tell their pods, or their revisions, apart. */
const STAMPS =
  /^(rollouts-)?pod-template-(hash|generation)$|^controller-revision-hash$|\/(pod-name|pod-index|job-completion-index)$/;

function labelsOfAll(labels: Tree | undefined, pods: readonly KubeObject[]): Tree | undefined {
  const shared = entriesAt(labels).filter(
    ([key, value]) =>
      !STAMPS.test(key) &&
      pods.every(({ body }) => textIn(body, "metadata", "labels", key) === (textAt(value) || undefined)),
  );
  return labels && shared.length > 0 ? { kind: "map", at: labels.at, entries: new Map(shared) } : undefined;
}

/** A pod does not show which nodes its DaemonSet wants, so it is kept to the pools, and the lone nodes, that have one. */
function confined(
  affinity: Tree | undefined,
  { pods }: Family,
  model: KubeObject,
  objects: KubeObjects,
): Tree | undefined {
  const hosts = pods.flatMap(({ state }) => objects.find("Node", "default", state?.node ?? "") ?? []);
  if (hosts.length === 0 || hosts.length === objects.ofKind("Node").length) return affinity;
  const values = new Map<string, Set<string>>();
  for (const host of hosts) {
    const { key, value } = poolLabelOf(host) ?? {
      key: HOSTNAME_LABEL,
      value: textIn(host.body, "metadata", "labels", HOSTNAME_LABEL),
    };
    values.set(key, (values.get(key) ?? new Set<string>()).add(value ?? host.name));
  }
  const terms = [...values].map(([key, names]) => ({
    matchExpressions: [{ key, operator: "In", values: [...names] }],
  }));
  const path = ["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];
  return setAt(affinity, path, fromPlain(terms, model.at), ["affinity", "*", "*"]);
}

/** A StatefulSet's pod mounts each of the set's claim templates as the claim `VOLUME-POD`, which is no other pod's. */
function withClaimTemplates(fields: Fields, pod: KubeObject): Fields {
  const volumes = itemsAt(fields.volumes);
  const own = volumes.filter(
    (volume) => textAt(volume, "persistentVolumeClaim", "claimName") === `${textAt(volume, "name")}-${pod.name}`,
  );
  if (own.length === 0) return fields;
  const templates = own.map((volume) => ({ metadata: { name: textAt(volume, "name") } }));
  const others = volumes.filter((volume) => !own.includes(volume));
  return { ...fields, volumes: listTree(pod.at, others), volumeClaimTemplates: fromPlain(templates, pod.at) };
}

function wantedBy(set: KubeObject): number {
  const replicas = valueIn(set.body, "spec", "replicas") ?? 1;
  return typeof replicas === "number" ? replicas : 0;
}

/** The keys of a workload whose own object is missing, from its newest ReplicaSet or Pod. */
export function madeUpFields(family: Family, objects: KubeObjects): Fields {
  const { kind, pods, replicaSets } = family;
  const active = replicaSets.filter((set) => wantedBy(set) > 0);
  const model = newest(active) ?? newest(pods) ?? newest(replicaSets);
  if (!model) return {};
  const place = objects.placeOf(model);
  const fields = podFields(model.kind === "Pod" ? place : place.at("spec", "template"));
  if (kind === "Pod") return fields;
  const labels = labelsOfAll(fields.labels, pods);
  if (kind === "DaemonSet") return { ...fields, labels, affinity: confined(fields.affinity, family, model, objects) };
  const replicas = model.kind === "Pod" ? pods.length : active.reduce((sum, set) => sum + wantedBy(set), 0);
  return {
    ...(kind === "StatefulSet" ? withClaimTemplates(fields, model) : fields),
    labels,
    replicas: assumedTree(model.at, replicas),
  };
}
