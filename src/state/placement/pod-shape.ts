import { HOSTNAME_LABEL, labelValue } from "../../model/labels.js";
import type { NodeSelectorTerm, PodTemplate } from "../../model/pod-template.js";
import { amountOf, type Resources } from "../../model/resources.js";
import type { VolumeRule } from "../../model/storage.js";
import type { Toleration } from "../../model/taints.js";
import { ANNOTATIONS } from "../../model/well-known.js";
import type { PodOwner } from "../pod.js";
import { effectiveRequest, effectiveRequests } from "./pod-requests.js";
import { podTolerations } from "./pod-tolerations.js";
import type { Refusal } from "./refusal.js";
import { PODS, type Footprint, type Need } from "./resource-columns.js";
import type { Tally } from "./topology.js";
import { TopologyRules } from "./topology-rules.js";
import type { VolumeClaim } from "./volume-claim.js";

/** What the scheduler's least- and most-allocated scores assume for a container that requests nothing. */
const ASSUMED_MILLI_CPU = 100;
const ASSUMED_MEMORY = 200 * 2 ** 20;

export function namesHost({ labels, fields }: NodeSelectorTerm): boolean {
  return fields.length > 0 || labels.some(({ key }) => key === HOSTNAME_LABEL);
}

/** What the shapes of one placement share. */
export interface ShapeContext {
  columnOf(resource: string): number;
  /** One list for all shapes that ask the same of a node. */
  refusalsFor(demands: unknown): (Refusal | undefined)[];
}

const NO_TALLIES: readonly Tally[] = [];
export const NO_CLAIMS: readonly VolumeClaim[] = [];

/**
 * All pods of one owner, template and set of claims: whatever can be worked out once for the lot. A large run is bound by cache
 * misses, so what every move reads comes first, and a plain shape points to nothing of its own.
 */
export class PodShape implements Footprint {
  readonly cpu: number;
  readonly memory: number;
  readonly scoredCpu: number;
  readonly scoredMemory: number;
  /** The same for the pod that is being scheduled, of which kube-scheduler 1.34 overlooks the pod-level requests. */
  readonly incomingCpu: number;
  readonly incomingMemory: number;

  readonly extended: readonly Need[] | null;

  readonly staysWithNode: boolean;
  readonly usesHostPorts: boolean;
  readonly hasClaims: boolean;
  /** Its node selector or affinity can tell alike nodes apart. */
  readonly selectsByHostname: boolean;
  readonly prefersNodes: boolean;
  /** By kind of host, the verdict of the filters that no other pod can change. */
  readonly fixedRefusals: (Refusal | undefined)[];
  /** The tallies that count its pods. */
  tallies = NO_TALLIES;
  /** Whether any of its `rules` can refuse a host. */
  filteredByRules = false;
  placedPods = 0;

  readonly rules = new TopologyRules();
  readonly requests: Resources;

  readonly needs: readonly Need[];
  readonly tolerations: readonly Toleration[];
  readonly priority: number;
  readonly deletionCost: number;
  /** Cluster Autoscaler takes it for a DaemonSet's pod. */
  readonly daemon: boolean;

  constructor(
    readonly id: number,
    readonly owner: PodOwner,
    readonly template: PodTemplate,
    readonly claims: readonly VolumeClaim[],
    { columnOf, refusalsFor }: ShapeContext,
  ) {
    this.requests = effectiveRequests(template);
    this.cpu = amountOf(this.requests, "cpu");
    this.memory = amountOf(this.requests, "memory");
    this.scoredCpu = effectiveRequest(template, "cpu", ASSUMED_MILLI_CPU);
    this.scoredMemory = effectiveRequest(template, "memory", ASSUMED_MEMORY);
    const byContainers = { ...template, podRequests: {} };
    this.incomingCpu = effectiveRequest(byContainers, "cpu", ASSUMED_MILLI_CPU);
    this.incomingMemory = effectiveRequest(byContainers, "memory", ASSUMED_MEMORY);
    this.needs = Object.entries({ ...this.requests, pods: 1 })
      .filter(([, amount]) => amount > 0)
      .map(([name, amount]) => ({ column: columnOf(name), amount }));
    const extended = this.needs.filter(({ column }) => column > PODS);
    this.extended = extended.length > 0 ? extended : null;
    const ofDaemonSet = owner.controllerKind === "DaemonSet";
    this.tolerations = podTolerations(template, ofDaemonSet);
    this.priority = template.priority;
    this.daemon = ofDaemonSet || labelValue(template.annotations, ANNOTATIONS.daemonSetPod) === "true";
    this.staysWithNode = this.daemon || template.mirror;
    this.usesHostPorts = template.hostPorts.length > 0;
    this.hasClaims = claims.length > 0;
    this.selectsByHostname =
      Object.hasOwn(template.nodeSelector, HOSTNAME_LABEL) || template.nodeAffinity.required.some(namesHost);
    this.prefersNodes = template.nodeAffinity.preferred.length > 0;
    this.deletionCost = Number(labelValue(template.annotations, ANNOTATIONS.podDeletionCost)) || 0;
    this.fixedRefusals = refusalsFor([this.tolerations, template.nodeSelector, template.nodeAffinity.required]);
  }

  /** While it has one, it fits nowhere. */
  get missingClaim(): VolumeClaim | undefined {
    return this.claims.find(({ state }) => state === "missing");
  }

  /** What its volumes ask of a node, as of now. */
  get volumeRules(): VolumeRule[] {
    return this.claims.flatMap(({ rules }) => rules);
  }

  /** Whether no port, volume or rule of its tells apart two hosts of one kind that both have room. */
  needsOnlyRoomAndKind(): boolean {
    if (this.usesHostPorts || this.hasClaims) return false;
    return !this.filteredByRules || !(this.selectsByHostname || this.rules.filtersByHostname());
  }

  countIn(tally: Tally): void {
    this.tallies = [...this.tallies, tally];
  }

  /** Call after pods or hosts have changed, and before asking whether it fits. */
  refreshRules(): void {
    if (this.filteredByRules) this.rules.refresh();
  }
}
