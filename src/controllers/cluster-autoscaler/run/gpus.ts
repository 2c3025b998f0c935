// Upstream: cluster-autoscaler/utils/gpu/gpu.go
import { labelValue } from "../../../model/labels.js";
import type { Machine } from "../../../model/nodes.js";
import { amountOf, type Resources } from "../../../model/resources.js";
import { ANY_PROVIDER } from "./providers.js";

const GPU_RESOURCES = ["nvidia.com/gpu", "amd.com/gpu", "habana.ai/gaudi", "microsoft.com/directx"];
/** The last is Azure's older label. */
const TYPE_LABELS = [...ANY_PROVIDER.gpuLabels, "accelerator"];

export function gpuResourceIn(resources: Resources): string | undefined {
  return GPU_RESOURCES.find((name) => amountOf(resources, name) > 0);
}

/** A request of 0 counts too. */
export function namesGpu(requests: Resources): boolean {
  return GPU_RESOURCES.some((name) => Object.hasOwn(requests, name));
}

/** How many GPUs of a `gpu-total` type the machine has. The type is its accelerator label, or the resource's name. */
export function gpusOfType({ allocatable, labels }: Machine, type: string): number {
  const resource = gpuResourceIn(allocatable);
  if (resource === undefined) return 0;
  return resource === type || TYPE_LABELS.some((key) => labelValue(labels, key) === type)
    ? amountOf(allocatable, resource)
    : 0;
}
