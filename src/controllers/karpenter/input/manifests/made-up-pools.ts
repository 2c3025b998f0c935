import { findEntry } from "../../../../input/catalogue/table.js";
import type { KubeObjects } from "../../../../input/manifests/objects.js";
import { Place } from "../../../../input/place.js";
import {
  assumedTree,
  fromPlain,
  itemsAt,
  type MapTree,
  picked,
  textAt,
  toPlain,
  type Tree,
} from "../../../../input/tree/tree.js";
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, labelValue, type Labels } from "../../../../model/labels.js";
import { isStateTaint } from "../../../../model/well-known.js";
import { CAPACITY_TYPE_LABEL, NODE_POOL_LABEL } from "../../model/labels.js";
import { findProvider, providerOfLabel } from "../catalogue/providers.js";
import { labelsOfNode } from "./nodes.js";

/** Labels that Kubernetes, Karpenter or a cloud puts on a node. Any other came from its pool. */
const MACHINE_LABEL =
  /^(?!node-role\.)([^/]*\.)?(kubernetes\.io|k8s\.io|karpenter\.sh|k8s\.aws|k8s\.gcp|aws\.com|amazonaws\.com|azure\.com|gke\.io)\//;

function requiring(key: string, values: readonly (string | undefined)[]): object[] {
  const distinct = [...new Set(values)];
  return distinct.includes(undefined) ? [] : [{ key, operator: "In", values: distinct }];
}

/** Any size of the families that its nodes have. */
function typeRequirements(members: readonly MapTree[], labels: readonly Labels[]): object[] {
  const names = members.map((node) => textAt(node, "instanceType"));
  const entries = names.map((name) => (name === undefined ? null : findEntry(name)));
  const provider =
    Object.keys(labels[0] ?? {}).flatMap((key) => providerOfLabel(key) ?? [])[0] ??
    findProvider(({ catalogue }) => catalogue === entries[0]?.provider);
  if (!provider || entries.includes(null)) return requiring(INSTANCE_TYPE_LABEL, names);
  const trait = provider.catalogue === "azure" ? "series" : "family";
  const families = entries.map((entry) => entry?.traits[trait]);
  return requiring(provider.labelPrefix + trait, families);
}

function sharedTaints([first, ...others]: readonly MapTree[]): unknown[] {
  const has = (node: Tree, key: string): boolean => itemsAt(node, "taints").some((each) => textAt(each, "key") === key);
  return itemsAt(first, "taints")
    .filter((taint) => {
      const key = textAt(taint, "key") ?? "";
      return !isStateTaint(key) && others.every((node) => has(node, key));
    })
    .map((taint) => toPlain(taint, true));
}

/** What a claim copied from its pool's template. */
function fromClaim(pool: string, objects: KubeObjects): Record<string, unknown> {
  const claim = objects
    .ofKind("NodeClaim")
    .map((object) => objects.placeOf(object))
    .find(({ tree }) => textAt(tree, "metadata", "labels", NODE_POOL_LABEL) === pool);
  const keys = ["nodeClassRef", "taints", "startupTaints", "expireAfter", "terminationGracePeriod"];
  const fields = Object.entries(picked(claim?.at("spec").tree, keys));
  return Object.fromEntries(fields.flatMap(([key, tree]) => (tree ? [[key, toPlain(tree)]] : [])));
}

/** A scenario may override a guess without a warning that it hides something. */
function allAssumed(tree: Tree): Tree {
  if (tree.kind === "scalar") return assumedTree(tree.at, tree.value);
  if (tree.kind === "list") return { ...tree, items: tree.items.map(allAssumed) };
  return { ...tree, entries: new Map([...tree.entries].map(([key, value]) => [key, allAssumed(value)])) };
}

/** A pool for nodes whose NodePool is not in the files. */
export function makeUpPool(name: string, members: readonly [MapTree, ...MapTree[]], objects: KubeObjects): Tree {
  const labels = members.map(labelsOfNode);
  const shared = Object.entries(labels[0] ?? {}).filter(
    ([key, value]) => !MACHINE_LABEL.test(key) && labels.every((each) => labelValue(each, key) === value),
  );
  const architectures = labels.map((each) => labelValue(each, ARCH_LABEL));
  const capacityTypes = members.map((node) => textAt(node, "capacityType"));
  const requirements = [
    ...typeRequirements(members, labels),
    ...requiring(ARCH_LABEL, architectures),
    ...requiring(CAPACITY_TYPE_LABEL, capacityTypes),
  ];
  const spec = { requirements, taints: sharedTaints(members), ...fromClaim(name, objects) };
  const entry = fromPlain(
    { name, template: { metadata: { labels: Object.fromEntries(shared) }, spec } },
    members[0].at,
  );
  Place.of(entry, objects.diagnostics, `nodePools.${name}`).warn(
    "is made up from its nodes: their instance families and capacity types, no limits, and the default disruption settings. For the real one, add `kubectl get nodepools -o yaml` to manifests.",
    "pools that are made up",
  );
  return allAssumed(entry);
}
