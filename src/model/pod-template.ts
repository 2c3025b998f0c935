import type { Labels, Selector } from "./labels.js";
import type { Resources } from "./resources.js";
import type { ClaimRequest } from "./storage.js";
import type { Toleration } from "./taints.js";

export interface Container {
  name: string;
  /** As on a Pod: a limit without a request is already copied here. */
  requests: Resources;
  limits: Resources;
  /** The resources whose request is such a copy, if there are any. */
  impliedRequests?: readonly string[];
}

export interface InitContainer extends Container {
  /** `restartPolicy: Always`. */
  sidecar: boolean;
}

export interface HostPort {
  port: number;
  protocol: string;
  /** `0.0.0.0` unless given. */
  ip: string;
}

/** A term with no requirement at all matches no node. */
export interface NodeSelectorTerm {
  labels: Selector;
  /** `matchFields`, whose only key is `metadata.name`. */
  fields: Selector;
}

export interface PodAffinityTerm {
  /** With `matchLabelKeys` and `mismatchLabelKeys` already merged in. */
  selector: Selector | null;
  topologyKey: string;
  /** The pod's own namespace when the term names none and has no namespace selector. */
  namespaces: readonly string[];
  /** Namespaces are taken to carry only `kubernetes.io/metadata.name`. */
  namespaceSelector: Selector | null;
}

export interface Weighted<Term> {
  weight: number;
  term: Term;
}

export interface Affinity<Term> {
  required: readonly Term[];
  preferred: readonly Weighted<Term>[];
}

export interface SpreadConstraint {
  maxSkew: number;
  topologyKey: string;
  whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
  selector: Selector | null;
  /** Not merged in, because `pod-template-hash` changes with each rollout. */
  matchLabelKeys: readonly string[];
  minDomains: number;
  honorsNodeAffinity: boolean;
  honorsNodeTaints: boolean;
}

/** All that matters to scaling in a pod's spec and metadata. Equal pods share one template object. */
export interface PodTemplate {
  namespace: string;
  labels: Labels;
  annotations: Labels;
  containers: readonly Container[];
  initContainers: readonly InitContainer[];
  /** Pod-level `resources.requests`. */
  podRequests: Resources;
  overhead: Resources;
  hostPorts: readonly HostPort[];
  nodeSelector: Labels;
  /** No required term means no requirement; otherwise any one term must match. */
  nodeAffinity: Affinity<NodeSelectorTerm>;
  podAffinity: Affinity<PodAffinityTerm>;
  podAntiAffinity: Affinity<PodAffinityTerm>;
  /** As written: those that the API server and the DaemonSet controller add are added when a pod is made. */
  tolerations: readonly Toleration[];
  spread: readonly SpreadConstraint[];
  /** From `priority` or the PriorityClass; 0 unless given. */
  priority: number;
  priorityClassName: string | null;
  /** False under `preemptionPolicy: Never`. */
  preempts: boolean;
  /** Names of the hostPath volumes, and of the emptyDir volumes that are not in memory. */
  localVolumes: readonly string[];
  /** The PersistentVolumeClaims that it mounts. */
  claimNames: readonly string[];
  ephemeralClaims: readonly ClaimRequest[];
  terminationGraceMs: number;
  /** It has scheduling gates, so the scheduler never tries it. */
  gated: boolean;
  /** The API server's copy of a static pod. */
  mirror: boolean;
}

/** The containers that run for as long as the pod does. */
export function runningContainers({ containers, initContainers }: PodTemplate): Container[] {
  return [...containers, ...initContainers.filter(({ sidecar }) => sidecar)];
}
