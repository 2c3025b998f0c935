import { valueIn } from "../../../../engine/collections.js";
import { instanceTypeOf } from "../../../../input/build/machines.js";
import type { ManifestContext } from "../../../../input/controller-input.js";
import { amountsOf } from "../../../../input/manifests/amounts.js";
import type { KubeObject, KubeObjects } from "../../../../input/manifests/objects.js";
import { listIn, textIn } from "../../../../input/manifests/plain.js";
import { reduceAnnotations } from "../../../../input/manifests/reduce-pod.js";
import { Place } from "../../../../input/place.js";
import {
  assumedTree,
  child,
  entriesAt,
  itemsAt,
  listTree,
  mapTree,
  type MapTree,
  scalarTree,
  textAt,
  type Tree,
  withEntries,
} from "../../../../input/tree/tree.js";
import { type Labels, labelValue, ZONE_LABEL } from "../../../../model/labels.js";
import { CAPACITY_TYPE_LABEL, NODE_POOL_LABEL } from "../../model/labels.js";

/** Karpenter takes its own taints off the nodes that it finds when it starts. */
const OWN_TAINTS = /^karpenter\.sh\/(disrupted|disruption|unregistered)$/;

/** What a NodeClaim says of its machine. */
export function reduceClaim(claim: unknown): unknown {
  const drifted = listIn(claim, "status", "conditions").find(
    (condition) => textIn(condition, "type") === "Drifted" && textIn(condition, "status") === "True",
  );
  return {
    metadata: {
      labels: valueIn(claim, "metadata", "labels"),
      annotations: reduceAnnotations(valueIn(claim, "metadata", "annotations")),
    },
    spec: valueIn(claim, "spec"),
    status: {
      nodeName: textIn(claim, "status", "nodeName"),
      capacity: valueIn(claim, "status", "capacity"),
      allocatable: valueIn(claim, "status", "allocatable"),
      drifted: drifted && (textIn(drifted, "reason") ?? "Drifted"),
    },
  };
}

export function labelsOfNode(node: Tree): Labels {
  return Object.fromEntries(entriesAt(node, "labels").map(([key, value]) => [key, textAt(value) ?? ""]));
}

function nodeOfClaim(claim: KubeObject, tree: Tree, name: string): MapTree {
  return mapTree(claim.at, {
    name: scalarTree(claim.at, name),
    allocatable: amountsOf(child(tree, "status", "allocatable")),
    capacity: amountsOf(child(tree, "status", "capacity")),
    labels: child(tree, "metadata", "labels"),
    annotations: child(tree, "metadata", "annotations"),
    taints: child(tree, "spec", "taints"),
  });
}

/** The dump's nodes with their claims' ages, and a node for each claim whose own is not in the files. */
function withClaims(nodes: ReadonlyMap<string, MapTree>, objects: KubeObjects): Map<string, MapTree> {
  const all = new Map(nodes);
  for (const claim of objects.ofKind("NodeClaim")) {
    const place = objects.placeOf(claim);
    const [name, drift] = ["nodeName", "drifted"].map((key) => textAt(place.tree, "status", key));
    if (name === undefined) {
      place.warn("has no node yet, and is left out. Its pods will get a new claim.", "claims without a node");
      continue;
    }
    if (drift !== undefined && drift !== "RequirementsDrifted")
      place.warn(`has drifted (${drift}), which the run does not know, so it is not replaced.`, "drifted claims");
    const node = all.get(name) ?? nodeOfClaim(claim, place.tree, name);
    const ageMs = objects.ageMs(claim);
    all.set(name, ageMs === undefined ? node : withEntries(node, { age: assumedTree(claim.at, ageMs / 1000) }));
  }
  return all;
}

function inPool(node: MapTree, place: Place): MapTree[] {
  const labels = labelsOfNode(node);
  const [pool, bought] = [NODE_POOL_LABEL, CAPACITY_TYPE_LABEL].map((key) => labelValue(labels, key));
  if (pool === undefined && labelValue(labels, "karpenter.sh/provisioner-name") !== undefined)
    place.warn("belongs to a Provisioner, which is not simulated, so it is never removed.", "nodes of Provisioners");
  if (pool === undefined) return [];
  if (bought === "reserved")
    place.warn("is reserved capacity, which is not simulated. It is priced on demand.", "reserved nodes");
  const assumed = (text: string | undefined): Tree | undefined => (text ? assumedTree(node.at, text) : undefined);
  const taints = itemsAt(node, "taints").filter((taint) => !OWN_TAINTS.test(textAt(taint, "key") ?? ""));
  return [
    withEntries(node, {
      pool: assumed(pool),
      instanceType: assumed(instanceTypeOf(labels)),
      zone: assumed(labelValue(labels, ZONE_LABEL)),
      capacityType: assumed(bought === "spot" ? bought : "on-demand"),
      taints: listTree(node.at, taints),
    }),
  ];
}

/** The entries of the dump's nodes that belong to pools. A node group's selector goes before Karpenter's label. */
export function importPoolNodes({ objects, nodes }: ManifestContext): Map<string, MapTree> {
  const members = [...withClaims(nodes, objects)].flatMap(([name, node]) => {
    if (child(node, "group")) return [];
    const place = Place.of(node, objects.diagnostics, `Node ${name}`);
    return inPool(node, place).map((entry) => [name, entry] as const);
  });
  return new Map(members);
}
