import { isRecord, valueIn } from "../../engine/collections.js";
import { labelValue, type Labels, type Requirement } from "../../model/labels.js";
import type {
  Affinity,
  Container,
  HostPort,
  PodAffinityTerm,
  PodTemplate,
  SpreadConstraint,
} from "../../model/pod-template.js";
import type { Resources } from "../../model/resources.js";
import { ANNOTATIONS } from "../../model/well-known.js";
import { textIn } from "../manifests/plain.js";
import type { PodAffinityInput, PodTermInput } from "../schema/affinity.js";
import { claimRequestOf } from "../schema/claims.js";
import type { ContainerInput, PodSpecInput } from "../schema/pod.js";

export interface PriorityClass {
  value: number;
  preempts: boolean;
}

/** By name. The class that is the global default is also held under the empty name. */
export type PriorityClasses = ReadonlyMap<string, PriorityClass>;

export const BUILT_IN_PRIORITY_CLASSES: PriorityClasses = new Map([
  ["system-cluster-critical", { value: 2_000_000_000, preempts: true }],
  ["system-node-critical", { value: 2_000_001_000, preempts: true }],
]);

function buildContainer({ name, resources: { requests = {}, limits = {} } = {} }: ContainerInput): Container {
  const impliedRequests = Object.keys(limits).filter((resource) => !Object.hasOwn(requests, resource));
  return { name, requests: { ...limits, ...requests }, limits, ...(impliedRequests.length > 0 && { impliedRequests }) };
}

function hostPortsOf({ containers = [], initContainers = [], hostNetwork }: PodSpecInput): HostPort[] {
  const running = [...containers, ...initContainers.filter(({ restartPolicy }) => restartPolicy === "Always")];
  return running
    .flatMap(({ ports = [] }) => ports)
    .flatMap(({ hostPort, containerPort, protocol, hostIP }) => {
      const port = hostPort || (hostNetwork ? containerPort : 0);
      return port ? { port, protocol: protocol || "TCP", ip: hostIP || "0.0.0.0" } : [];
    });
}

function buildPodTerm(term: PodTermInput, labels: Labels, namespace: string): PodAffinityTerm {
  const { labelSelector, topologyKey, namespaces = [], namespaceSelector = null } = term;
  const fromOwnLabels = (operator: "In" | "NotIn", keys: string[] = []): Requirement[] =>
    keys.flatMap((key) => {
      const value = labelValue(labels, key);
      return value === undefined ? [] : { key, operator, values: [value] };
    });
  const own = [...fromOwnLabels("In", term.matchLabelKeys), ...fromOwnLabels("NotIn", term.mismatchLabelKeys)];
  return {
    selector: labelSelector ? [...labelSelector, ...own] : null,
    topologyKey,
    namespaces: namespaces.length === 0 && !namespaceSelector ? [namespace] : namespaces,
    namespaceSelector,
  };
}

function buildPodAffinity(labels: Labels, namespace: string, input: PodAffinityInput = {}): Affinity<PodAffinityTerm> {
  const { requiredDuringSchedulingIgnoredDuringExecution: required = [] } = input;
  const { preferredDuringSchedulingIgnoredDuringExecution: preferred = [] } = input;
  return {
    required: required.map((term) => buildPodTerm(term, labels, namespace)),
    preferred: preferred.map(({ weight, podAffinityTerm }) => ({
      weight,
      term: buildPodTerm(podAffinityTerm, labels, namespace),
    })),
  };
}

function buildNodeAffinity({ affinity }: PodSpecInput): PodTemplate["nodeAffinity"] {
  const { requiredDuringSchedulingIgnoredDuringExecution: required } = affinity?.nodeAffinity ?? {};
  const { preferredDuringSchedulingIgnoredDuringExecution: preferred = [] } = affinity?.nodeAffinity ?? {};
  return {
    required: required?.nodeSelectorTerms ?? [],
    preferred: preferred.map(({ weight, preference }) => ({ weight, term: preference })),
  };
}

function buildSpread({ topologySpreadConstraints = [] }: PodSpecInput): SpreadConstraint[] {
  return topologySpreadConstraints.map((constraint) => ({
    maxSkew: constraint.maxSkew,
    topologyKey: constraint.topologyKey,
    whenUnsatisfiable: constraint.whenUnsatisfiable,
    selector: constraint.labelSelector ?? null,
    matchLabelKeys: constraint.matchLabelKeys ?? [],
    minDomains: constraint.minDomains ?? 1,
    honorsNodeAffinity: constraint.nodeAffinityPolicy !== "Ignore",
    honorsNodeTaints: constraint.nodeTaintsPolicy === "Honor",
  }));
}

export function isLocalVolume({ name, ...sources }: Record<string, unknown>): boolean {
  // The API server makes a volume with no source an emptyDir.
  if (name !== undefined && Object.keys(sources).length === 0) return true;
  const { hostPath, emptyDir } = sources;
  return hostPath !== undefined || (isRecord(emptyDir) && emptyDir.medium !== "Memory");
}

/** A pod-level limit stands for the request where neither the pod nor a container states one. */
function podLevelRequests({
  resources: { requests = {}, limits = {} } = {},
  containers = [],
  initContainers = [],
}: PodSpecInput): Resources {
  const stated = [...containers, ...initContainers].flatMap((each) => Object.keys(buildContainer(each).requests));
  return { ...Object.fromEntries(Object.entries(limits).filter(([name]) => !stated.includes(name))), ...requests };
}

export function buildPodTemplate(spec: PodSpecInput, namespace: string, classes: PriorityClasses): PodTemplate {
  const { labels = {}, annotations = {}, containers = [], initContainers = [], volumes = [] } = spec;
  const priorityClass = classes.get(spec.priorityClassName ?? "");
  return {
    namespace,
    labels,
    annotations,
    containers: containers.map(buildContainer),
    initContainers: initContainers.map((input) => ({
      ...buildContainer(input),
      sidecar: input.restartPolicy === "Always",
    })),
    podRequests: podLevelRequests(spec),
    overhead: spec.overhead ?? {},
    hostPorts: hostPortsOf(spec),
    nodeSelector: spec.nodeSelector ?? {},
    nodeAffinity: buildNodeAffinity(spec),
    podAffinity: buildPodAffinity(labels, namespace, spec.affinity?.podAffinity),
    podAntiAffinity: buildPodAffinity(labels, namespace, spec.affinity?.podAntiAffinity),
    tolerations: spec.tolerations ?? [],
    spread: buildSpread(spec),
    priority: spec.priority ?? priorityClass?.value ?? 0,
    priorityClassName: spec.priorityClassName || null,
    preempts: spec.preemptionPolicy ? spec.preemptionPolicy !== "Never" : (priorityClass?.preempts ?? true),
    localVolumes: volumes.filter(isLocalVolume).map(({ name }) => (typeof name === "string" ? name : "")),
    claimNames: volumes.flatMap((volume) => textIn(volume, "persistentVolumeClaim", "claimName") ?? []),
    ephemeralClaims: volumes
      .flatMap((volume) => valueIn(volume, "ephemeral", "volumeClaimTemplate") ?? [])
      .map(claimRequestOf),
    terminationGraceMs: (spec.terminationGracePeriodSeconds ?? 30) * 1000,
    gated: (spec.schedulingGates ?? []).length > 0,
    mirror: labelValue(annotations, ANNOTATIONS.mirror) !== undefined,
  };
}
