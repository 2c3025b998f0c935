import { list, object, optional, required, resources } from "../../../input/schema/structures.js";
import {
  amount,
  boolean,
  count,
  name,
  once,
  oneOf,
  type Parsed,
  quantity,
  readQuantity,
  scalar,
  text,
} from "../../../input/schema/values.js";
import { NODE_CLASS_KINDS } from "./catalogue/providers.js";

export const AMI_FAMILIES = [
  "AL2023",
  "AL2",
  "Bottlerocket",
  "Ubuntu",
  "Windows2019",
  "Windows2022",
  "Windows2025",
  "Custom",
] as const;

export type Threshold = { percent: number } | { bytes: number };

const threshold = once(() =>
  scalar<Threshold>("a quantity such as 500Mi, or a percentage", { type: ["string", "number"] }, (value) => {
    const percent = Number(/^([\d.]+)%$/.exec(String(value))?.[1]);
    if (percent <= 100) return { percent };
    const bytes = readQuantity(value);
    return bytes !== null && bytes >= 0 ? { bytes } : null;
  }),
);

export const evictionFields = once(() => ({
  "memory.available": optional(threshold(), "Memory that is kept free. Default: 100Mi."),
  "nodefs.available": optional(threshold(), "Disk that is kept free. Default: 10%."),
}));

export const kubeletFields = once(() => ({
  maxPods: optional(count(), "The most pods on a node. Default on AWS: what its network interfaces can address."),
  podsPerCore: optional(count(), "Lowers that limit on small machines."),
  kubeReserved: optional(resources(), "Replaces the provider's reservation, key by key."),
  systemReserved: optional(resources(), "A further reservation."),
  evictionHard: optional(object(evictionFields()), "The kubelet's eviction thresholds."),
}));

export const kubelet = once(() => object(kubeletFields()));

const blockDevice = once(() =>
  object({
    deviceName: optional(text(), "Such as /dev/xvda."),
    rootVolume: optional(boolean(), "Whether pods' ephemeral storage is on it."),
    ebs: optional(object({ volumeSize: optional(quantity(), "Its size.") }), "The volume."),
  }),
);

const nodeClassSpecFields = once(() => ({
  kubelet: optional(kubelet(), "The kubelet's settings that decide what pods can use."),
  amiFamily: optional(oneOf(...AMI_FAMILIES), "Of an EC2NodeClass. Default: AL2023."),
  blockDeviceMappings: optional(list(blockDevice()), "The disks of an EC2NodeClass."),
  instanceStorePolicy: optional(oneOf("RAID0"), "With RAID0, ephemeral storage is on the local disks."),
  ephemeralStorage: optional(
    object({ size: optional(quantity(), "Default: 80Gi.") }),
    "The disk of Auto Mode's NodeClass.",
  ),
  osDiskSizeGB: optional(amount(), "The disk of an AKSNodeClass. Default: 128."),
  maxPods: optional(count(), "Of an AKSNodeClass. Default: 250."),
  disks: optional(
    list(object({ boot: optional(boolean(), "Pods use the boot disk."), sizeGiB: optional(amount(), "Its size.") })),
    "The disks of a GCENodeClass. Default: 100 GiB.",
  ),
}));

export const nodeClass = once(() =>
  object({
    name: required(name(), "What a pool's nodeClassRef calls it."),
    id: optional(name(), "Tells apart two classes of one name. Default: its name."),
    kind: optional(oneOf(...NODE_CLASS_KINDS), "It tells the provider. Default: EC2NodeClass."),
    ...nodeClassSpecFields(),
  }),
);

export type NodeClassInput = Parsed<typeof nodeClass>;
/** All that decides a machine's size for pods. */
export type NodeClassSpec = Omit<NodeClassInput, "name" | "id" | "kind">;
