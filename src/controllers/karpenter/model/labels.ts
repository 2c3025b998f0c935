// Upstream: karpenter/pkg/apis/v1/labels.go
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, ZONE_LABEL } from "../../../model/labels.js";
import type { PodTemplate } from "../../../model/pod-template.js";

export const NODE_POOL_LABEL = "karpenter.sh/nodepool";
export const CAPACITY_TYPE_LABEL = "karpenter.sh/capacity-type";
export const REGION_LABEL = "topology.kubernetes.io/region";
export const WINDOWS_BUILD_LABEL = "node.kubernetes.io/windows-build";

/** A claim may leave these open. Any label that an instance type has is well known too. */
export const WELL_KNOWN_LABELS: readonly string[] = [
  NODE_POOL_LABEL,
  ZONE_LABEL,
  REGION_LABEL,
  INSTANCE_TYPE_LABEL,
  ARCH_LABEL,
  OS_LABEL,
  CAPACITY_TYPE_LABEL,
  WINDOWS_BUILD_LABEL,
];

/** Keys that Karpenter reads as another. A real node carries both. */
export const LABEL_ALIASES: ReadonlyMap<string, string> = new Map([
  ["failure-domain.beta.kubernetes.io/zone", ZONE_LABEL],
  ["failure-domain.beta.kubernetes.io/region", REGION_LABEL],
  ["beta.kubernetes.io/arch", ARCH_LABEL],
  ["beta.kubernetes.io/os", OS_LABEL],
  ["beta.kubernetes.io/instance-type", INSTANCE_TYPE_LABEL],
  ["topology.ebs.csi.aws.com/zone", ZONE_LABEL],
  ["topology.disk.csi.azure.com/zone", ZONE_LABEL],
  ["topology.gke.io/zone", ZONE_LABEL],
]);

export function normalizedKey(key: string): string {
  return LABEL_ALIASES.get(key) ?? key;
}

/** Under Karpenter's own domain, and not one of the keys that users may name. */
export function isReservedLabel(key: string): boolean {
  return /^([^/]*\.)?karpenter\.sh\//.test(key) && !WELL_KNOWN_LABELS.includes(key);
}

export function optsOutOfPools({ nodeAffinity: { required } }: PodTemplate): boolean {
  return required.some(({ labels }) =>
    labels.some(({ key, operator }) => key === NODE_POOL_LABEL && operator === "DoesNotExist"),
  );
}
