import { HOSTNAME_LABEL, ZONE_LABEL } from "./labels.js";
import type { Taint, TaintEffect } from "./taints.js";

export const NOT_READY = "node.kubernetes.io/not-ready";
export const UNREACHABLE = "node.kubernetes.io/unreachable";
export const UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
export const DISK_PRESSURE = "node.kubernetes.io/disk-pressure";
export const NETWORK_UNAVAILABLE = "node.kubernetes.io/network-unavailable";
export const PRESSURES = [DISK_PRESSURE, "node.kubernetes.io/memory-pressure", "node.kubernetes.io/pid-pressure"];

/** Cluster Autoscaler's mark on a node that it is deleting. */
export const TO_BE_DELETED = "ToBeDeletedByClusterAutoscaler";
/** Cluster Autoscaler's mark on an unneeded node. */
export const DELETION_CANDIDATE = "DeletionCandidateOfClusterAutoscaler";

/** Karpenter's mark on a node that it is about to drain, or is draining. */
export const DISRUPTED = "karpenter.sh/disrupted";

/** An autoscaler is removing a node that has one of these. */
export const DRAINING_TAINTS = [TO_BE_DELETED, DISRUPTED];

/** Taints that say how a node is doing now rather than what kind of node it is. */
export const TRANSIENT_TAINTS: ReadonlySet<string> = new Set([
  NOT_READY,
  UNREACHABLE,
  UNSCHEDULABLE,
  NETWORK_UNAVAILABLE,
  ...PRESSURES,
  "node.cloudprovider.kubernetes.io/uninitialized",
  "node.cloudprovider.kubernetes.io/shutdown",
  TO_BE_DELETED,
  DELETION_CANDIDATE,
]);

/** Wider than the autoscaler's list: any taint by which Kubernetes or an autoscaler tells of a node's state. */
export function isStateTaint(key: string): boolean {
  return TRANSIENT_TAINTS.has(key) || key === DISRUPTED || key.startsWith("node.kubernetes.io/");
}

export function taintOf(key: string, effect: TaintEffect): Taint {
  return { key, value: "", effect };
}

export function withoutTaints(taints: readonly Taint[], ...keys: string[]): Taint[] {
  return taints.filter((taint) => !keys.includes(taint.key));
}

const CLUSTER_AUTOSCALER = "cluster-autoscaler.kubernetes.io";

export const ANNOTATIONS = {
  safeToEvict: `${CLUSTER_AUTOSCALER}/safe-to-evict`,
  safeToEvictLocalVolumes: `${CLUSTER_AUTOSCALER}/safe-to-evict-local-volumes`,
  scaleDownDisabled: `${CLUSTER_AUTOSCALER}/scale-down-disabled`,
  podScaleUpDelay: `${CLUSTER_AUTOSCALER}/pod-scale-up-delay`,
  daemonSetPod: `${CLUSTER_AUTOSCALER}/daemonset-pod`,
  enableDsEviction: `${CLUSTER_AUTOSCALER}/enable-ds-eviction`,
  doNotDisrupt: "karpenter.sh/do-not-disrupt",
  podDeletionCost: "controller.kubernetes.io/pod-deletion-cost",
  mirror: "kubernetes.io/config.mirror",
};
export const DELAY_DELETION_PREFIX = `delay-deletion.${CLUSTER_AUTOSCALER}/`;

const KNOWN_ANNOTATIONS = new Set(Object.values(ANNOTATIONS));

/** Whether a controller acts on the annotation, or it tells of a sidecar that is not simulated. Others are not imported. */
export function isKnownAnnotation(key: string): boolean {
  return (
    KNOWN_ANNOTATIONS.has(key) || key.startsWith(DELAY_DELETION_PREFIX) || /^(sidecar\.istio|linkerd)\.io\//.test(key)
  );
}

/** The labels by which providers say which node group a node is in, the most telling first. */
export const NODE_GROUP_LABELS = [
  "eks.amazonaws.com/nodegroup",
  "alpha.eksctl.io/nodegroup-name",
  "kops.k8s.io/instancegroup",
  "cloud.google.com/gke-nodepool",
  "kubernetes.azure.com/agentpool",
  "agentpool",
];

/** Labels that say where one machine is, or which one it is. */
export const PER_MACHINE_LABELS = [
  HOSTNAME_LABEL,
  ZONE_LABEL,
  "failure-domain.beta.kubernetes.io/zone",
  "alpha.eksctl.io/instance-id",
  "topology.ebs.csi.aws.com/zone",
  "topology.k8s.aws/zone-id",
  "topology.gke.io/zone",
  "topology.disk.csi.azure.com/zone",
];
