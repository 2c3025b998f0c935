// Upstream: cluster-autoscaler/utils/gpu/gpu.go
import { labelValue } from "../../../model/labels.js";
import type { Machine } from "../../../model/nodes.js";
import { amountOf, type Resources } from "../../../model/resources.js";

const GPU_RESOURCES = ["nvidia.com/gpu", "amd.com/gpu", "habana.ai/gaudi", "microsoft.com/directx"];
/** Where AWS, GKE and Azure name a node's type of GPU. */
const TYPE_LABELS = ["k8s.amazonaws.com/accelerator", "cloud.google.com/gke-accelerator", "accelerator"];

export function gpuResourceIn(resources: Resources): string | undefined {
  return GPU_RESOURCES.find((name) => amountOf(resources, name) > 0);
}

/** How many GPUs of a `gpu-total` type the machine has. The type is its accelerator label, or the resource's name. */
export function gpusOfType({ allocatable, labels }: Machine, type: string): number {
  const resource = gpuResourceIn(allocatable);
  if (resource === undefined) return 0;
  return resource === type || TYPE_LABELS.some((key) => labelValue(labels, key) === type)
    ? amountOf(allocatable, resource)
    : 0;
}
