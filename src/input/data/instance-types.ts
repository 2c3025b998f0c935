import type { Labels } from "../../model/labels.js";
import type { Resources } from "../../model/resources.js";
import TABLE from "./instance-types.json" with { type: "json" };

type Provider = "aws" | "gcp" | "azure";

export interface InstanceType {
  name: string;
  provider: Provider;
  /** The machine's nominal size. */
  capacity: Resources;
  /** What is left for pods on the provider's managed Kubernetes. */
  allocatable: Resources;
  /** On demand, in US dollars. docs/data-files.md gives the regions, dates and sources. */
  pricePerHour: number;
  labels: Labels;
}

interface Row {
  name: string;
  cpu: number;
  memoryMiB: number;
  gpus?: number;
  maxPods?: number;
  pricePerHour: number;
}

/** Each rate applies to the next `size` units. */
type Tiers = readonly (readonly [size: number, rate: number])[];

const PROVIDERS: readonly Provider[] = ["aws", "gcp", "azure"];
const DEFAULT_MAX_PODS = 110;
const EVICTION_THRESHOLD_MIB = 100;
/** The provider's default boot disk, and about what it leaves for pods. Without it, no pod that asks for disk would fit. */
const DISK_GIB = { aws: { size: 20, free: 17 }, gcp: { size: 100, free: 43 }, azure: { size: 128, free: 111 } };
const ARM_NAME = /^[a-z]\dg\.|ps_v\d$/;
const GKE_SHARED_CORE = /^e2-(?:micro|small|medium)$/;

// prettier-ignore
const EKS_AND_GKE_CPU: Tiers = [[1, 60], [1, 10], [2, 5], [Infinity, 2.5]];
// prettier-ignore
const AKS_CPU: Tiers = [[1, 60], [1, 40], [2, 20], [Infinity, 10]];
// prettier-ignore
const GKE_MEMORY: Tiers = [[4096, 0.25], [4096, 0.2], [8192, 0.1], [114_688, 0.06], [Infinity, 0.02]];

function tiered(amount: number, tiers: Tiers): number {
  let left = amount;
  let total = 0;
  for (const [size, rate] of tiers) {
    total += Math.min(left, size) * rate;
    left -= Math.min(left, size);
  }
  return total;
}

function reservation(provider: Provider, row: Row, pods: number): { milliCpu: number; memoryMiB: number } {
  switch (provider) {
    case "aws":
      return {
        milliCpu: tiered(row.cpu, EKS_AND_GKE_CPU),
        memoryMiB: Math.ceil((row.memoryMiB * 75) / 1000) + 11 * pods + 255,
      };
    case "gcp":
      return {
        milliCpu: GKE_SHARED_CORE.test(row.name) ? 1060 : tiered(row.cpu, EKS_AND_GKE_CPU),
        memoryMiB: tiered(row.memoryMiB, GKE_MEMORY),
      };
    case "azure":
      return { milliCpu: tiered(row.cpu, AKS_CPU), memoryMiB: Math.min(20 * pods + 50, row.memoryMiB / 4) };
  }
}

function describe(provider: Provider, row: Row): InstanceType {
  const { name, pricePerHour, maxPods: pods = DEFAULT_MAX_PODS } = row;
  const reserved = reservation(provider, row, pods);
  const disk = DISK_GIB[provider];
  const whole = { pods, ...(row.gpus ? { "nvidia.com/gpu": row.gpus } : {}) };
  return {
    name,
    provider,
    capacity: {
      cpu: row.cpu * 1000,
      memory: row.memoryMiB * 2 ** 20,
      "ephemeral-storage": disk.size * 2 ** 30,
      ...whole,
    },
    allocatable: {
      cpu: row.cpu * 1000 - Math.floor(reserved.milliCpu),
      memory: Math.floor(row.memoryMiB - reserved.memoryMiB - EVICTION_THRESHOLD_MIB) * 2 ** 20,
      "ephemeral-storage": disk.free * 2 ** 30,
      ...whole,
    },
    pricePerHour,
    labels: {
      "node.kubernetes.io/instance-type": name,
      "kubernetes.io/arch": ARM_NAME.test(name) ? "arm64" : "amd64",
      "kubernetes.io/os": "linux",
    },
  };
}

/** Case is ignored, since AKS writes its names both ways. */
export function findInstanceType(name: string): InstanceType | null {
  const wanted = name.toLowerCase();
  for (const provider of PROVIDERS) {
    const rows: readonly Row[] = TABLE[provider];
    const row = rows.find((candidate) => candidate.name.toLowerCase() === wanted);
    if (row) return describe(provider, row);
  }
  return null;
}

export function instanceTypeNames(): string[] {
  return PROVIDERS.flatMap((provider) => TABLE[provider].map((row) => row.name));
}
