// Upstream: each provider's pkg/providers/instancetype, and karpenter-provider-aws/pkg/providers/amifamily
import {
  bracketedMemoryMiB,
  DEFAULT_MAX_PODS,
  eksReservedMemoryMiB,
  EVICTION_THRESHOLD_MIB,
  lessVmOverheadMiB,
  reservedMilliCpu,
} from "../../../../input/catalogue/reservations.js";
import type { CatalogueEntry } from "../../../../input/catalogue/table.js";
import { amountOf, type Resources } from "../../../../model/resources.js";
import type { InstanceTypeSpec } from "../../model/spec.js";
import type { NodeClassSpec, Threshold } from "../node-class-schema.js";
import type { NodeClassKind } from "./providers.js";

const [MIB, GIB, GB] = [2 ** 20, 2 ** 30, 1e9];
const STORAGE = "ephemeral-storage";
/** Graviton keeps this much for its contiguous memory allocator. */
const ARM_OVERHEAD_MIB = 64;

/** A machine by its provider's rules. The class's kubelet settings replace `reserved` and `keptFree`, key by key. */
interface Sizing {
  pods: number;
  memory: number;
  disk: number;
  reserved: Resources;
  keptFree: { memory: Threshold; disk: Threshold };
}

const KUBELET_THRESHOLDS = { memory: { bytes: EVICTION_THRESHOLD_MIB * MIB }, disk: { percent: 10 } };

export function isWindows({ amiFamily }: NodeClassSpec): boolean {
  return amiFamily?.startsWith("Windows") ?? false;
}

function podLimit({ vCpus }: CatalogueEntry, { kubelet = {}, amiFamily }: NodeClassSpec, usual: number): number {
  const perCore = (amiFamily !== "Bottlerocket" && kubelet.podsPerCore) || Infinity;
  return Math.min(kubelet.maxPods ?? usual, perCore * vCpus);
}

function ec2Disk({ traits }: CatalogueEntry, spec: NodeClassSpec): number {
  const { amiFamily, blockDeviceMappings: devices = [] } = spec;
  if (spec.instanceStorePolicy === "RAID0" && traits["local-nvme"]) return Number(traits["local-nvme"]) * GB;
  const usualDevice = amiFamily === "Bottlerocket" ? "/dev/xvdb" : "/dev/xvda";
  const dataDevice = isWindows(spec) || amiFamily === "Ubuntu" ? "/dev/sda1" : usualDevice;
  const data = amiFamily === "Custom" ? devices.at(-1) : devices.find(({ deviceName }) => deviceName === dataDevice);
  const root = devices.find(({ rootVolume }) => rootVolume);
  return root?.ebs?.volumeSize ?? data?.ebs?.volumeSize ?? (isWindows(spec) ? 50 : 20) * GIB;
}

function ec2(entry: CatalogueEntry, spec: NodeClassSpec): Sizing {
  const addressable = entry.addressablePods ?? DEFAULT_MAX_PODS;
  const pods = podLimit(entry, spec, isWindows(spec) ? DEFAULT_MAX_PODS : addressable);
  // The other images reserve for the pods that the network could address, whatever maxPods says.
  const reservedFor = isWindows(spec) || spec.amiFamily === "Bottlerocket" ? pods : addressable;
  return {
    pods,
    memory: lessVmOverheadMiB(entry.memoryMiB - (entry.architecture === "arm64" ? ARM_OVERHEAD_MIB : 0)) * MIB,
    disk: ec2Disk(entry, spec),
    reserved: { cpu: reservedMilliCpu(entry), memory: eksReservedMemoryMiB(reservedFor) * MIB, [STORAGE]: GIB },
    keptFree: KUBELET_THRESHOLDS,
  };
}

function autoMode(entry: CatalogueEntry, spec: NodeClassSpec): Sizing {
  const maxPods = Math.min(DEFAULT_MAX_PODS, entry.addressablePods ?? Infinity);
  const sizing = ec2(entry, { amiFamily: "Bottlerocket", kubelet: { maxPods, ...spec.kubelet } });
  return { ...sizing, disk: spec.ephemeralStorage?.size ?? 80 * GIB };
}

function aks(entry: CatalogueEntry, spec: NodeClassSpec): Sizing {
  return {
    pods: podLimit(entry, spec, spec.maxPods ?? 250),
    memory: entry.memoryMiB * 0.925 * MIB,
    disk: (spec.osDiskSizeGB ?? 128) * GB,
    reserved: { cpu: reservedMilliCpu(entry), memory: bracketedMemoryMiB(entry.memoryMiB) * MIB },
    keptFree: { memory: { bytes: 750 * MIB }, disk: { bytes: 0 } },
  };
}

function gce(entry: CatalogueEntry, spec: NodeClassSpec): Sizing {
  const disk = (spec.disks?.find(({ boot }) => boot)?.sizeGiB ?? 100) * GIB;
  return {
    pods: podLimit(entry, spec, DEFAULT_MAX_PODS),
    memory: entry.memoryMiB * 0.93 * MIB,
    disk,
    reserved: {
      cpu: reservedMilliCpu(entry) + 100,
      memory: bracketedMemoryMiB(entry.memoryMiB) * MIB,
      [STORAGE]: Math.min(disk / 2, 6 * GIB + 0.35 * disk, 100 * GIB),
    },
    keptFree: KUBELET_THRESHOLDS,
  };
}

const SIZINGS: Record<NodeClassKind, typeof ec2> = {
  EC2NodeClass: ec2,
  NodeClass: autoMode,
  AKSNodeClass: aks,
  GCENodeClass: gce,
};

/** To the kubelet, 100% turns a threshold off. */
function bytesOf(threshold: Threshold, capacity: number): number {
  if ("bytes" in threshold) return threshold.bytes;
  return threshold.percent === 100 ? 0 : Math.ceil((capacity * threshold.percent) / 100);
}

/** The size that Karpenter expects of a type, under a node class. */
export function sizeOf(
  entry: CatalogueEntry,
  kind: NodeClassKind,
  spec: NodeClassSpec,
): Pick<InstanceTypeSpec, "capacity" | "allocatable"> {
  const { pods, memory, disk, reserved, keptFree } = SIZINGS[kind](entry, spec);
  const { kubeReserved, systemReserved = {}, evictionHard = {} } = spec.kubelet ?? {};
  const forKubernetes = { ...reserved, ...kubeReserved };
  const left = (resource: string, whole: number): number =>
    Math.max(0, Math.floor(whole - amountOf(forKubernetes, resource) - amountOf(systemReserved, resource)));
  const cpu = entry.vCpus * 1000;
  const capacity = { cpu, memory: Math.floor(memory), [STORAGE]: disk, pods, ...entry.extendedResources };
  return {
    capacity,
    allocatable: {
      ...capacity,
      cpu: left("cpu", cpu),
      memory: left("memory", memory - bytesOf(evictionHard["memory.available"] ?? keptFree.memory, memory)),
      [STORAGE]: left(STORAGE, disk - bytesOf(evictionHard["nodefs.available"] ?? keptFree.disk, disk)),
    },
  };
}
