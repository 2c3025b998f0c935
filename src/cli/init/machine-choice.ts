import { findInstanceType, type InstanceType, instanceTypesOf } from "../../input/catalogue/instance-types.js";
import type { Provider } from "../../input/catalogue/table.js";
import {
  HOSTNAME_LABEL,
  labelValue,
  type Requirement,
  type Selector,
  selectorOf,
  selects,
} from "../../model/labels.js";
import type { PodTemplate } from "../../model/pod-template.js";
import { amountOf, type Resources } from "../../model/resources.js";
import { effectiveRequest, requestedResourceNames } from "../../state/placement/pod-requests.js";

const SIZED_BY_TYPE = ["cpu", "memory", "nvidia.com/gpu"];
const USUAL_DISK_BYTES = 80 * 2 ** 30;
const LEAST_CORES = 4;
/** Disk and devices are guessed for this many of the pod that asks most. */
const PODS_PER_NODE = 5;
const USUAL_FAMILIES = /^(m5|m6g|g5)\.|^(e2|t2a|g2)-standard|^Standard_D\d+p?s_v5$/;
const TYPE_LABELS = /^(node|beta)\.kubernetes\.io\/instance-type$|^(beta\.)?kubernetes\.io\/arch$/;
const TRAIT_LABEL =
  /^(?:karpenter\.k8s\.aws|eks\.amazonaws\.com)\/instance-(.+)$|^cloud\.google\.com\/machine-(family)$/;

/** What a pod asks of its node's labels. Of several terms, any one will do. */
export function requirementsOf({ nodeSelector, nodeAffinity }: PodTemplate): Selector {
  return [...selectorOf(nodeSelector), ...(nodeAffinity.required[0]?.labels ?? [])].filter(
    ({ key }) => key !== HOSTNAME_LABEL,
  );
}

export function isAboutType({ key }: Requirement): boolean {
  return TYPE_LABELS.test(key) || TRAIT_LABEL.test(key);
}

/** The value that a machine of this type has for such a label. */
export function typeLabel(type: InstanceType, key: string): string | undefined {
  const [, trait, family] = TRAIT_LABEL.exec(key) ?? [];
  if (TYPE_LABELS.test(key)) return key.endsWith("arch") ? type.architecture : type.name;
  const sizes = { cpu: String(type.vCpus), memory: String(type.memoryMiB) };
  return labelValue({ ...sizes, ...type.traits }, trait ?? family ?? "");
}

/** The cloud that any of the labels gives away; AWS if none does. */
export function providerOf(requirements: Selector): Provider {
  const named = requirements.flatMap(({ key, values }) =>
    key.endsWith("/instance-type") ? (findInstanceType(values[0] ?? "") ?? []) : [],
  );
  if (requirements.some(({ key }) => /(^|\.)(google\.com|gke\.io)\//.test(key))) return "gcp";
  if (requirements.some(({ key }) => /(^|\.)azure\.com\/|^agentpool$/.test(key))) return "azure";
  return named[0]?.provider ?? "aws";
}

/** Disk and devices do not follow from the type. */
export function extraResources(templates: readonly PodTemplate[]): Resources {
  const amounts = new Map<string, number>();
  for (const template of templates) {
    for (const name of requestedResourceNames(template).filter((requested) => !SIZED_BY_TYPE.includes(requested))) {
      const least = name === "ephemeral-storage" ? USUAL_DISK_BYTES : 0;
      amounts.set(name, Math.max(amounts.get(name) ?? least, PODS_PER_NODE * effectiveRequest(template, name)));
    }
  }
  return Object.fromEntries(amounts);
}

/** How much of what the DaemonSets leave of a node one pod takes, by its scarcest resource. */
export function shareOfNode(
  template: PodTemplate,
  { allocatable }: InstanceType,
  daemons: readonly PodTemplate[],
): number {
  const shares = requestedResourceNames(template).map((name) => {
    const free = daemons.reduce((left, daemon) => left - effectiveRequest(daemon, name), amountOf(allocatable, name));
    return effectiveRequest(template, name) / Math.max(0, free) || 0;
  });
  return Math.max(1 / Math.max(0, amountOf(allocatable, "pods") - daemons.length), ...shares);
}

/** The cheapest ordinary type that the pods select and fit; or the type that they name, even if they do not fit it. */
export function chooseType(
  provider: Provider,
  requirements: Selector,
  templates: readonly PodTemplate[],
  daemons: readonly PodTemplate[],
): InstanceType | undefined {
  const extras = extraResources([...templates, ...daemons]);
  const aboutType = requirements.filter(isAboutType);
  const allowed = instanceTypesOf(provider)
    .filter((type) =>
      aboutType.every((each) => {
        const value = typeLabel(type, each.key);
        return selects([each], value === undefined ? {} : { [each.key]: value });
      }),
    )
    .map((type) => ({ ...type, allocatable: { ...type.allocatable, ...extras } }));
  const fitting = allowed.filter((type) => templates.every((template) => shareOfNode(template, type, daemons) <= 1));
  const intel = fitting.filter(({ architecture }) => architecture === "amd64");
  const usable = intel.length > 0 ? intel : fitting;
  const isNamed = aboutType.some(({ key, operator }) => key.endsWith("/instance-type") && operator === "In");
  return (
    usable.find(({ name, vCpus }) => USUAL_FAMILIES.test(name) && vCpus >= LEAST_CORES) ??
    usable[0] ??
    (isNamed ? allowed[0] : undefined)
  );
}
