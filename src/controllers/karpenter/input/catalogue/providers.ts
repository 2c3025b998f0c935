// Upstream: each provider's pkg/apis/*/labels.go
import type { CatalogueEntry, Provider } from "../../../../input/catalogue/table.js";
import type { Labels } from "../../../../model/labels.js";

export const NODE_CLASS_KINDS = ["EC2NodeClass", "NodeClass", "AKSNodeClass", "GCENodeClass"] as const;
export type NodeClassKind = (typeof NODE_CLASS_KINDS)[number];

/** A provider of Karpenter's, which its node class's kind names. */
export interface CloudProvider {
  kind: NodeClassKind;
  /** The API group of its node class, and the domain of its labels. */
  group: string;
  catalogue: Provider;
  /** What stands before a trait in a label's key. */
  labelPrefix: string;
  /** Where the catalogue's prices hold. */
  region: string;
  zonesIn(region: string): string[];
  /** Its first group is a zone's region. */
  zonePattern: RegExp;
  /** Labels of every node, unless its pool chooses another value. */
  usualLabels: Labels;
}

const AMAZON = {
  catalogue: "aws",
  region: "us-east-1",
  zonesIn: (region: string) => ["a", "b", "c"].map((letter) => region + letter),
  zonePattern: /^([a-z]+(?:-[a-z]+)+-\d+)/,
} as const;

export const CLOUD_PROVIDERS: Record<NodeClassKind, CloudProvider> = {
  EC2NodeClass: {
    ...AMAZON,
    kind: "EC2NodeClass",
    group: "karpenter.k8s.aws",
    labelPrefix: "karpenter.k8s.aws/instance-",
    usualLabels: { "karpenter.k8s.aws/instance-tenancy": "default" },
  },
  // EKS Auto Mode.
  NodeClass: {
    ...AMAZON,
    kind: "NodeClass",
    group: "eks.amazonaws.com",
    labelPrefix: "eks.amazonaws.com/instance-",
    usualLabels: { "eks.amazonaws.com/compute-type": "auto" },
  },
  AKSNodeClass: {
    kind: "AKSNodeClass",
    group: "karpenter.azure.com",
    catalogue: "azure",
    labelPrefix: "karpenter.azure.com/sku-",
    region: "eastus",
    zonesIn: (region) => [1, 2, 3].map((number) => `${region}-${number}`),
    zonePattern: /^([a-z\d]+)-\d$/,
    usualLabels: { "kubernetes.azure.com/mode": "user" },
  },
  GCENodeClass: {
    kind: "GCENodeClass",
    group: "karpenter.k8s.gcp",
    catalogue: "gcp",
    labelPrefix: "karpenter.k8s.gcp/instance-",
    region: "us-central1",
    zonesIn: (region) => ["a", "b", "c"].map((letter) => `${region}-${letter}`),
    zonePattern: /^([a-z]+-[a-z]+\d+)-[a-z]$/,
    usualLabels: {},
  },
};

const ALL_PROVIDERS = Object.values(CLOUD_PROVIDERS);

export function findProvider(test: (provider: CloudProvider) => boolean): CloudProvider | undefined {
  return ALL_PROVIDERS.find(test);
}

/** The provider whose instance labels include this key. */
export function providerOfLabel(key: string): CloudProvider | undefined {
  return findProvider(({ labelPrefix }) => key.startsWith(labelPrefix));
}

export function traitLabels({ name, traits }: CatalogueEntry, { kind, labelPrefix }: CloudProvider): Labels {
  const labels: Record<string, string> = kind === "AKSNodeClass" ? { [`${labelPrefix}name`]: name } : {};
  for (const trait in traits) labels[labelPrefix + trait] = traits[trait] ?? "";
  return labels;
}
