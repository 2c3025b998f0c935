// Upstream: cluster-autoscaler/processors/nodegroupset/, and GPULabel in each folder of cloudprovider/
import type { ClusterFlags } from "../model/flags.js";

/** What `cloud-provider` changes in the autoscaler's rules. */
export interface Provider {
  /** Balancing lets similar groups differ in these. */
  ignoredLabels: readonly string[];
  /** Groups that have one of these in common are similar, whatever else differs. */
  poolLabels: readonly string[];
  /** Where a node names its type of GPU. */
  gpuLabels: readonly string[];
}

const AKS_POOL_LABELS = ["kubernetes.azure.com/agentpool", "agentpool"];

const PROVIDERS = new Map<string, Provider>([
  [
    "aws",
    {
      ignoredLabels: [
        "alpha.eksctl.io/instance-id",
        "alpha.eksctl.io/nodegroup-name",
        "eks.amazonaws.com/nodegroup",
        "k8s.amazonaws.com/eniConfig",
        "lifecycle",
        "topology.ebs.csi.aws.com/zone",
        "topology.k8s.aws/zone-id",
      ],
      poolLabels: [],
      gpuLabels: ["k8s.amazonaws.com/accelerator"],
    },
  ],
  [
    "azure",
    {
      ignoredLabels: [
        ...AKS_POOL_LABELS,
        "topology.disk.csi.azure.com/zone",
        "aksEngineVersion",
        "creationSource",
        "poolName",
        "resourceNameSuffix",
        "kubernetes.azure.com/node-image-version",
        "kubernetes.azure.com/consolidated-additional-properties",
      ],
      poolLabels: AKS_POOL_LABELS,
      gpuLabels: ["kubernetes.azure.com/accelerator"],
    },
  ],
  ["gce", { ignoredLabels: ["topology.gke.io/zone"], poolLabels: [], gpuLabels: ["cloud.google.com/gke-accelerator"] }],
]);

const OTHER_PROVIDER: Provider = { ignoredLabels: [], poolLabels: [], gpuLabels: [] };

/** Where the flag is not given, a node's labels are taken to be its own provider's. */
export const ANY_PROVIDER: Provider = {
  ignoredLabels: [...PROVIDERS.values()].flatMap(({ ignoredLabels }) => ignoredLabels),
  poolLabels: AKS_POOL_LABELS,
  gpuLabels: [...PROVIDERS.values()].flatMap(({ gpuLabels }) => gpuLabels),
};

export function providerOf(flags: ClusterFlags): Provider {
  const name = flags["cloud-provider"];
  return name === "" ? ANY_PROVIDER : (PROVIDERS.get(name) ?? OTHER_PROVIDER);
}
