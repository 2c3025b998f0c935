// The catalogue's machines as nodes of a node group: with the defaults of EKS, GKE or AKS.
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, type Labels } from "../../model/labels.js";
import type { Resources } from "../../model/resources.js";
import {
  bracketedMemoryMiB,
  DEFAULT_MAX_PODS,
  eksReservedMemoryMiB,
  EVICTION_THRESHOLD_MIB,
  lessVmOverheadMiB,
  reservedMilliCpu,
} from "./reservations.js";
import { type CatalogueEntry, entriesOfProvider, findEntry, type Provider } from "./table.js";

export interface InstanceType extends CatalogueEntry {
  /** The machine's nominal size. */
  capacity: Resources;
  /** What is left for pods on the provider's managed Kubernetes. */
  allocatable: Resources;
  labels: Labels;
}

/** The provider's default boot disk, and about what it leaves for pods. Without it, no pod that asks for disk would fit. */
const DISK_GIB = { aws: { size: 20, free: 17 }, gcp: { size: 100, free: 43 }, azure: { size: 128, free: 111 } };

function unreservedMemoryMiB({ provider, memoryMiB }: CatalogueEntry, pods: number): number {
  switch (provider) {
    case "aws":
      return lessVmOverheadMiB(memoryMiB) - eksReservedMemoryMiB(pods);
    case "gcp":
      return memoryMiB - bracketedMemoryMiB(memoryMiB);
    case "azure":
      return memoryMiB - Math.min(20 * pods + 50, memoryMiB / 4);
  }
}

function asNode(entry: CatalogueEntry): InstanceType {
  const pods = entry.addressablePods ?? DEFAULT_MAX_PODS;
  const disk = DISK_GIB[entry.provider];
  // Network devices appear only where their plug-in is turned on.
  const accelerators = Object.entries(entry.extendedResources).filter(([name]) => !name.startsWith("vpc."));
  const whole = { pods, ...Object.fromEntries(accelerators) };
  return {
    ...entry,
    capacity: {
      cpu: entry.vCpus * 1000,
      memory: entry.memoryMiB * 2 ** 20,
      "ephemeral-storage": disk.size * 2 ** 30,
      ...whole,
    },
    allocatable: {
      cpu: entry.vCpus * 1000 - reservedMilliCpu(entry),
      memory: Math.floor(unreservedMemoryMiB(entry, pods) - EVICTION_THRESHOLD_MIB) * 2 ** 20,
      "ephemeral-storage": disk.free * 2 ** 30,
      ...whole,
    },
    labels: {
      [INSTANCE_TYPE_LABEL]: entry.name,
      [ARCH_LABEL]: entry.architecture,
      [OS_LABEL]: "linux",
    },
  };
}

export function findInstanceType(name: string): InstanceType | null {
  const entry = findEntry(name);
  return entry && asNode(entry);
}

/** The provider's types that have a price, from the cheapest. */
export function instanceTypesOf(provider: Provider): (InstanceType & { pricePerHour: number })[] {
  return entriesOfProvider(provider)
    .flatMap((entry) => (entry.pricePerHour === null ? [] : { ...asNode(entry), pricePerHour: entry.pricePerHour }))
    .sort((first, second) => first.pricePerHour - second.pricePerHour);
}
