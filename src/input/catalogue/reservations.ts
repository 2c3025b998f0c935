// What the providers' kubelets hold back from pods.
import type { CatalogueEntry } from "./table.js";

/** Each rate applies to the next `size` units. */
type Tiers = readonly (readonly [size: number, rate: number])[];

// prettier-ignore
const EKS_AND_GKE_CPU: Tiers = [[1, 60], [1, 10], [2, 5], [Infinity, 2.5]];
// prettier-ignore
const AKS_CPU: Tiers = [[1, 60], [1, 40], [2, 20], [Infinity, 10]];
// prettier-ignore
const MEMORY_BRACKETS: Tiers = [[4096, 0.25], [4096, 0.2], [8192, 0.1], [114_688, 0.06], [Infinity, 0.02]];
const GKE_SHARED_CORE = /^e2-(?:micro|small|medium)$/;

export const DEFAULT_MAX_PODS = 110;
export const EVICTION_THRESHOLD_MIB = 100;

function tiered(amount: number, tiers: Tiers): number {
  let left = amount;
  let total = 0;
  for (const [size, rate] of tiers) {
    total += Math.min(left, size) * rate;
    left -= Math.min(left, size);
  }
  return total;
}

export function reservedMilliCpu({ provider, name, vCpus }: CatalogueEntry): number {
  if (GKE_SHARED_CORE.test(name)) return 1060;
  return Math.floor(tiered(vCpus, provider === "azure" ? AKS_CPU : EKS_AND_GKE_CPU));
}

/** GKE's rule, which Karpenter on Azure also follows. */
export function bracketedMemoryMiB(nominalMiB: number): number {
  return nominalMiB < 1024 ? 255 : tiered(nominalMiB, MEMORY_BRACKETS);
}

export function eksReservedMemoryMiB(pods: number): number {
  return 11 * pods + 255;
}

/** What the hypervisor and the kernel leave of a machine's memory, as Karpenter reckons it. */
export function lessVmOverheadMiB(memoryMiB: number): number {
  return memoryMiB - Math.ceil((memoryMiB * 75) / 1000);
}
