import { NODE_POOL_LABEL } from "../../controllers/karpenter/model/labels.js";
import { valueIn } from "../../engine/collections.js";
import { amountsOf } from "../../input/manifests/amounts.js";
import type { KubeObject, KubeObjects } from "../../input/manifests/objects.js";
import { textIn } from "../../input/manifests/plain.js";
import type { Place } from "../../input/place.js";
import { anySelector } from "../../input/schema/selectors.js";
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
} from "../../input/tree/tree.js";
import { type Selector, selects } from "../../model/labels.js";
import { NODE_GROUP_LABELS, NOT_READY, UNREACHABLE, UNSCHEDULABLE } from "../../model/well-known.js";

const CONTROL_PLANE_LABELS = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

/** `ready` and `unschedulable` bring these back. */
const DERIVED_TAINTS = [NOT_READY, UNREACHABLE, UNSCHEDULABLE];

function labelOf({ body }: KubeObject, key: string): string | undefined {
  return textIn(body, "metadata", "labels", key);
}

/** The label by which a provider says which pool a node is in. No autoscaler manages the control plane's. */
export function poolLabelOf(node: KubeObject): { key: string; value: string } | undefined {
  if (CONTROL_PLANE_LABELS.some((key) => valueIn(node.body, "metadata", "labels", key) !== undefined)) return undefined;
  // AKS gives the nodes of Karpenter's pools an agent pool label too.
  if (labelOf(node, NODE_POOL_LABEL) !== undefined) return undefined;
  return NODE_GROUP_LABELS.flatMap((key) => {
    const value = labelOf(node, key);
    return value === undefined ? [] : { key, value };
  })[0];
}

function allocatableOf(node: Place & { tree: Tree }): Tree {
  const amounts =
    amountsOf(child(node.tree, "status", "allocatable")) ?? amountsOf(child(node.tree, "status", "capacity"));
  if (amounts) return amounts;
  node.warn("states no allocatable, so no pod that requests anything fits on it.", "nodes without allocatable");
  return mapTree(node.tree.at, { cpu: assumedTree(node.tree.at, 0), memory: assumedTree(node.tree.at, 0) });
}

function nodeEntry(
  node: KubeObject,
  place: Place & { tree: Tree },
  group: string | undefined,
  ageMs: number | undefined,
): MapTree {
  const { at, name } = node;
  const taints = itemsAt(place.tree, "spec", "taints").filter(
    (taint) => !DERIVED_TAINTS.includes(textAt(taint, "key") ?? ""),
  );
  return mapTree(at, {
    name: scalarTree(at, name),
    group: group === undefined ? undefined : assumedTree(at, group),
    allocatable: allocatableOf(place),
    capacity: amountsOf(child(place.tree, "status", "capacity")),
    labels: child(place.tree, "metadata", "labels"),
    annotations: child(place.tree, "metadata", "annotations"),
    taints: taints.length > 0 ? listTree(at, taints) : undefined,
    unschedulable: child(place.tree, "spec", "unschedulable"),
    ready: child(place.tree, "status", "ready"),
    age: ageMs === undefined ? undefined : assumedTree(at, ageMs / 1000),
  });
}

interface Claim {
  group: string;
  selector: Selector;
  place: Place;
}

function claimsOf(groups: Place): Claim[] {
  return groups.items().flatMap((entry) => {
    const place = entry.at("selector");
    const selector = place.tree && place.parse(anySelector());
    return selector ? { group: entry.key, selector, place } : [];
  });
}

/** The entries of a dump's nodes by name, each in the group whose selector it matches, or else in its provider's pool. */
export function importNodes(objects: KubeObjects, writtenGroups: Place): Map<string, MapTree> {
  const claims = claimsOf(writtenGroups);
  const unused = new Set(claims);
  const nodes = objects.ofKind("Node").map((node) => {
    const place = objects.placeOf(node);
    const labels = Object.fromEntries(
      entriesAt(place.tree, "metadata", "labels").map(([key, value]) => [key, textAt(value) ?? ""]),
    );
    const [claim, rival] = claims.filter(({ selector }) => selects(selector, labels));
    if (claim && rival)
      rival.place.warn(
        `matches ${node.name}, which ${claim.group} has already taken.`,
        "nodes that two selectors match",
      );
    if (claim) unused.delete(claim);
    const group = claim?.group ?? poolLabelOf(node)?.value;

    return [node.name, nodeEntry(node, place, group, objects.ageMs(node))] as const;
  });
  for (const { place } of unused) place.warn("takes no Node from manifests.");
  return new Map(nodes);
}
