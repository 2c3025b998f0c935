import { findInstanceType } from "../../input/catalogue/instance-types.js";
import type { Fields } from "../../input/manifests/pod-fields.js";
import {
  assumedTree,
  child,
  entriesAt,
  fromPlain,
  itemsAt,
  listTree,
  mapTree,
  textAt,
  type Origin,
  type Tree,
} from "../../input/tree/tree.js";
import { amountOf } from "../../model/resources.js";

// What eksctl and EKS make of a group's machines, and what Cluster Autoscaler can learn of them while it has none.

const DEFAULT_VOLUME_GIB = 80;
const TEMPLATE_TAG = "k8s.io/cluster-autoscaler/node-template/";
const STORAGE = "ephemeral-storage";

/** A managed group's nodes take at most 110 pods below 30 vCPUs, and 250 from there on. */
function managedPodCap(typeName: string | undefined): number | undefined {
  const type = findInstanceType(typeName ?? "");
  const cap = type && (type.vCpus < 30 ? 110 : 250);
  return type && cap && amountOf(type.allocatable, "pods") > cap ? cap : undefined;
}

/** The kubelet keeps a tenth of the disk free and reserves 1Gi. */
export function sizeOfMachine(group: Tree, typeName: string | undefined, isManaged: boolean): Fields {
  const { at } = group;
  const gib = Number(textAt(group, "volumeSize")) || DEFAULT_VOLUME_GIB;
  const cap = isManaged ? managedPodCap(typeName) : undefined;
  const stated = textAt(group, "maxPodsPerNode") === "0" ? undefined : child(group, "maxPodsPerNode");
  const pods = stated ?? (cap === undefined ? undefined : assumedTree(at, cap));
  return {
    allocatable: mapTree(at, {
      pods,
      [STORAGE]: assumedTree(at, `${Math.max(0, Math.floor((gib * 0.9 - 1) * 1024))}Mi`),
    }),
    capacity: mapTree(at, { [STORAGE]: assumedTree(at, `${gib}Gi`) }),
  };
}

/** From `key: value:Effect`, as tags and older files write them. */
export function taintList(taints: readonly [string, Tree][], at: Origin): Tree {
  const items = taints.map(([key, tree]) => {
    const parts = (textAt(tree) ?? "").split(":");
    return fromPlain({ key, effect: parts.pop(), value: parts.join(":") }, tree.at);
  });
  return listTree(at, items);
}

/** A self-managed group is known only by its tags, which `propagateASGTags` makes of its labels and taints. */
export function templateOfTags(group: Tree, cluster: Tree): Tree {
  const { at } = group;
  const tags = [...entriesAt(cluster, "metadata", "tags"), ...entriesAt(group, "tags")];
  const tagged = (part: string): [string, Tree][] => {
    const prefix = `${TEMPLATE_TAG}${part}/`;
    return tags.flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : []));
  };
  const allocatable = mapTree(at, { [STORAGE]: assumedTree(at, 0), ...Object.fromEntries(tagged("resources")) });
  if (textAt(group, "propagateASGTags") === "true") return mapTree(at, { allocatable });
  return mapTree(at, {
    allocatable,
    labels: mapTree(at, Object.fromEntries(tagged("label"))),
    taints: taintList(tagged("taint"), at),
  });
}

/** Where the file names none, eksctl picks three of the region's. */
export function zonesOf(group: Tree, cluster: Tree): Tree | undefined {
  const stated = child(group, "availabilityZones") ?? child(cluster, "availabilityZones");
  if (stated) return stated;
  const subnets = ["private", "public"].flatMap((kind) => entriesAt(cluster, "vpc", "subnets", kind));
  const named = itemsAt(group, "subnets").map((subnet) => textAt(subnet));
  const used = subnets.filter(
    ([key, subnet]) => named.length === 0 || named.includes(key) || named.includes(textAt(subnet, "id")),
  );
  const ofSubnets = used
    .map(([key, subnet]) => textAt(subnet, "az") ?? key)
    .filter((zone) => /^[a-z-]+-\d[a-z]$/.test(zone));
  const region = textAt(cluster, "metadata", "region") ?? "us-west-2";
  const zones = ofSubnets.length > 0 ? [...new Set(ofSubnets)] : ["a", "b", "c"].map((letter) => region + letter);
  return listTree(
    group.at,
    zones.map((zone) => assumedTree(group.at, zone)),
  );
}
