import type { KubeObject, KubeObjects } from "../../../../input/manifests/objects.js";
import type { Fields } from "../../../../input/manifests/pod-fields.js";
import type { Place } from "../../../../input/place.js";
import {
  child,
  entriesAt,
  itemsAt,
  mapTree,
  type MapTree,
  picked,
  scalarTree,
  textAt,
  type Tree,
  withEntries,
} from "../../../../input/tree/tree.js";
import { nearestName } from "../../../../model/names.js";
import { NODE_CLASS_KINDS } from "../catalogue/providers.js";
import { AMI_FAMILIES, evictionFields, kubeletFields } from "../node-class-schema.js";

const RESERVABLE = ["cpu", "memory", "ephemeral-storage"];

/** Real keys that look like those that are read. */
const OF_NO_BEARING = /^(evictionSoft|imagefs\.|pid$|pid\.|nodefs\.inodesFree)/;

/** A map with only these keys. A near miss stays too, so that it is refused and not skipped. */
function only(tree: Tree | undefined, keys: readonly string[], changes: Fields = {}): Tree | undefined {
  if (tree?.kind !== "map") return tree;
  const entries = new Map(
    entriesAt(tree).filter(
      ([key]) => keys.includes(key) || (!OF_NO_BEARING.test(key) && nearestName(key, keys) !== null),
    ),
  );
  return withEntries({ ...tree, entries }, changes);
}

function eachOf(tree: Tree | undefined, change: (item: Tree) => Tree | undefined): Tree | undefined {
  return tree?.kind === "list" ? { ...tree, items: tree.items.flatMap((item) => change(item) ?? []) } : tree;
}

/** The settings that bear on a node's size. */
export function reduceKubelet(kubelet: Tree | undefined): Tree | undefined {
  return only(kubelet, Object.keys(kubeletFields()), {
    kubeReserved: only(child(kubelet, "kubeReserved"), RESERVABLE),
    systemReserved: only(child(kubelet, "systemReserved"), RESERVABLE),
    evictionHard: only(child(kubelet, "evictionHard"), Object.keys(evictionFields())),
  });
}

/** An alias such as al2023@latest names the family, where `amiFamily` does not. */
function amiFamilyOf(spec: Tree | undefined): Tree | undefined {
  const alias = itemsAt(spec, "amiSelectorTerms").flatMap((term) => child(term, "alias") ?? [])[0];
  const [written = ""] = textAt(alias)?.split("@") ?? [];
  const family = AMI_FAMILIES.find((each) => each.toLowerCase() === written) ?? written;
  return child(spec, "amiFamily") ?? (alias && scalarTree(alias.at, family));
}

function warnOfUnsimulated(spec: Place): void {
  const [reservations, userData] = [spec.at("capacityReservationSelectorTerms"), spec.at("userData")];
  if (itemsAt(reservations.tree).length > 0)
    reservations.warn("reserved capacity is not simulated, so every machine is bought as spot or on demand.");
  if (/max-?pods|(kube|system)-?reserved/i.test(textAt(userData.tree) ?? ""))
    userData.warn("is not read, so a pod limit or reservation in it does not count. State those under kubelet.");
}

function classEntry({ at, name, kind }: KubeObject, place: Place): MapTree {
  const spec = child(place.tree, "spec");
  warnOfUnsimulated(place.at("spec"));
  return mapTree(at, {
    name: scalarTree(at, name),
    kind: scalarTree(at, kind),
    ...picked(spec, ["instanceStorePolicy", "osDiskSizeGB", "maxPods"]),
    kubelet: reduceKubelet(child(spec, "kubelet") ?? child(spec, "kubeletConfiguration")),
    amiFamily: amiFamilyOf(spec),
    blockDeviceMappings: eachOf(child(spec, "blockDeviceMappings"), (device) =>
      only(device, ["deviceName", "rootVolume"], {
        ebs: mapTree(device.at, picked(child(device, "ebs"), ["volumeSize"])),
      }),
    ),
    ephemeralStorage: only(child(spec, "ephemeralStorage"), ["size"]),
    disks: eachOf(child(spec, "disks"), (disk) => only(disk, ["boot", "sizeGiB"])),
  });
}

export function importNodeClasses(objects: KubeObjects): MapTree[] {
  const names = new Set<string>();
  return objects.ofKind(...NODE_CLASS_KINDS).map((object) => {
    const { at, kind, name } = object;
    // A cluster on its way to Auto Mode has two classes called default.
    const id = names.has(name) ? scalarTree(at, `${kind}:${name}`) : undefined;
    names.add(name);
    return withEntries(classEntry(object, objects.placeOf(object)), { id });
  });
}
