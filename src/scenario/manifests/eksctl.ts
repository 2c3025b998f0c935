import { instanceTypesOf } from "../../input/catalogue/instance-types.js";
import type { KubeObjects } from "../../input/manifests/objects.js";
import type { Fields } from "../../input/manifests/pod-fields.js";
import type { Place } from "../../input/place.js";
import {
  assumedTree,
  child,
  entriesAt,
  itemsAt,
  mapTree,
  textAt,
  withEntries,
  type MapTree,
  type Tree,
} from "../../input/tree/tree.js";
import { amountOf } from "../../model/resources.js";
import { sizeOfMachine, taintList, templateOfTags, zonesOf } from "./eksctl-machine.js";

const DEFAULT_TYPE = "m5.large";
const DEFAULT_SIZE = 2;

/** The cheapest machine in the catalogue that an instanceSelector could pick. */
function selectType(selector: Tree): string | undefined {
  const wanted = (key: string): number => parseFloat(textAt(selector, key) ?? "");
  const differs = (amount: number, key: string): boolean => !Number.isNaN(wanted(key)) && amount !== wanted(key);
  const architecture = textAt(selector, "cpuArchitecture") === "arm64" ? "arm64" : "amd64";
  const [cheapest] = instanceTypesOf("aws")
    .filter((type) => type.architecture === architecture)
    .filter(
      ({ capacity }) =>
        !differs(amountOf(capacity, "cpu") / 1000, "vCPUs") && !differs(amountOf(capacity, "nvidia.com/gpu"), "gpus"),
    )
    .filter(({ capacity }) => !(Math.abs(amountOf(capacity, "memory") / 2 ** 30 / wanted("memory") - 1) > 0.1));
  return cheapest?.name;
}

function instanceTypeOf(group: Place, tree: Tree, written: Tree | undefined): Tree | undefined {
  const single = child(tree, "instanceType");
  if (single && textAt(single) !== "mixed") return single;
  if (child(written, "instanceType") ?? child(written, "allocatable")) return undefined;
  const [first, second] = [
    ...itemsAt(tree, "instancesDistribution", "instanceTypes"),
    ...itemsAt(tree, "instanceTypes"),
  ];
  const selector = child(tree, "instanceSelector");
  const type = textAt(first) ?? (selector ? selectType(selector) : DEFAULT_TYPE);
  if (type !== undefined && (!first || second)) {
    const cause = first
      ? "has several instance types"
      : selector
        ? "has an instanceSelector"
        : "names no instance type";
    group.warn(
      `${cause}, and is simulated as ${type}. For another, give instanceType under nodeGroups.`,
      "groups with an assumed type",
    );
  }
  return type === undefined ? undefined : assumedTree((first ?? tree).at, type);
}

/** eksctl fills in whichever sizes are missing from those that are given. */
function sizeFields(tree: Tree): Fields {
  const [minSize, maxSize, desired] = ["minSize", "maxSize", "desiredCapacity"].map((key) => child(tree, key));
  const ceiling = Number(textAt(maxSize) ?? Infinity);
  const count = Number(textAt(desired ?? minSize) ?? Math.min(DEFAULT_SIZE, ceiling));
  const assumed = Number.isInteger(count) ? assumedTree(tree.at, count) : undefined;
  return { minSize: minSize ?? assumed, maxSize: maxSize ?? assumed, size: desired };
}

/** A group has one price, so a mix takes that of most of its nodes. */
function capacityTypeOf(group: Place, tree: Tree, written: Tree | undefined): Tree | undefined {
  if (textAt(tree, "spot") === "true") return assumedTree(tree.at, "spot");
  const percent = Number(textAt(tree, "instancesDistribution", "onDemandPercentageAboveBaseCapacity") ?? 100);
  if (!(percent < 100)) return undefined;
  const capacityType = percent < 50 ? "spot" : "on-demand";
  const isMixed = percent > 0 || Number(textAt(tree, "instancesDistribution", "onDemandBaseCapacity")) > 0;
  if (isMixed && !child(written, "pricePerHour") && !child(written, "capacityType")) {
    group.warn(
      `mixes on-demand and spot nodes, and all are priced as ${capacityType}. For a blend, give pricePerHour under nodeGroups.`,
      "groups that mix on-demand and spot",
    );
  }
  return assumedTree(tree.at, capacityType);
}

function groupEntry(group: Place, tree: Tree, cluster: Tree, written: Tree | undefined): MapTree {
  const { at } = tree;
  const isManaged = group.path.includes("managedNodeGroups");
  const name = assumedTree(at, textAt(tree, "name") ?? null);
  const stated = child(tree, "labels") ?? mapTree(at);
  const ofEks = {
    "eks.amazonaws.com/nodegroup": name,
    "eks.amazonaws.com/capacityType": assumedTree(at, textAt(tree, "spot") === "true" ? "SPOT" : "ON_DEMAND"),
  };
  const added = { "alpha.eksctl.io/nodegroup-name": name, ...(isManaged && ofEks) };
  const instanceType = instanceTypeOf(group, tree, written);
  const taints = child(tree, "taints");
  return mapTree(at, {
    name: child(tree, "name"),
    ...sizeFields(tree),
    instanceType,
    capacityType: capacityTypeOf(group, tree, written),
    ...sizeOfMachine(tree, textAt(child(written, "instanceType") ?? instanceType), isManaged),
    labels: stated.kind === "map" ? withEntries(stated, added) : stated,
    taints: taints?.kind === "map" ? taintList(entriesAt(taints), taints.at) : taints,
    template: isManaged ? undefined : templateOfTags(tree, cluster),
    zones: zonesOf(tree, cluster),
  });
}

/** The node groups of eksctl's files. `written` gives what the scenario itself says of a group. */
export function importEksctlGroups(objects: KubeObjects, written: ReadonlyMap<string, Tree>): MapTree[] {
  return objects.ofKind("ClusterConfig").flatMap((object) => {
    const cluster = objects.placeOf(object);
    const groups = [...cluster.at("nodeGroups").items(), ...cluster.at("managedNodeGroups").items()];
    return groups.flatMap((group) =>
      group.tree ? groupEntry(group, group.tree, cluster.tree, written.get(textAt(group.tree, "name") ?? "")) : [],
    );
  });
}
