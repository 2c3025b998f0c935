// Upstream: karpenter/pkg/controllers/provisioning/scheduling/{topologygroup,topologynodefilter}.go

import { HOSTNAME_LABEL, labelValue } from "../../../../model/labels.js";
import { type Taint, tolerates, type Toleration } from "../../../../model/taints.js";
import type { HostKind } from "../../../../state/placement/host.js";
import { type Requirements, unmetKey, ValueSet } from "../../model/requirements.js";
import type { ClaimOptions } from "./claim-options.js";

export type TopologyRule = "spread" | "pod-affinity" | "pod-anti-affinity";

/** The nodes that a spread counts on. A null part lets all pass. */
export interface TopologyNodeFilter {
  anyOf: readonly Requirements[] | null;
  tolerations: readonly Toleration[] | null;
}

export function toleratesAll(tolerations: readonly Toleration[], taints: readonly Taint[]): boolean {
  return taints.every((taint) => tolerates(tolerations, taint));
}

/** How many of certain pods each domain of one topology key holds. All rules that count the same thing share one. */
export class TopologyGroup {
  /** Only the domains that hold any. */
  readonly counts = new Map<string, number>();
  private readonly admittedKinds: (boolean | undefined)[] = [];
  private readonly pins = new Map<string, Requirements>();

  constructor(
    readonly key: string,
    readonly filter: TopologyNodeFilter,
    /** For anti-affinity: a pod counts in every domain that its claim could still end up in. */
    readonly fillsAll: boolean,
  ) {}

  countIn(domain: string): number {
    return this.counts.get(domain) ?? 0;
  }

  add(domain: string, change: number): void {
    const count = this.countIn(domain) + change;
    if (count === 0) this.counts.delete(domain);
    else this.counts.set(domain, count);
  }

  /** Undefined where pods on the node do not count. */
  domainOf(kind: HostKind, hostname: string): string | undefined {
    if (!(this.admittedKinds[kind.id] ??= this.admits(kind))) return undefined;
    return this.key === HOSTNAME_LABEL ? hostname : labelValue(kind.labels, this.key);
  }

  admitsClaim(options: ClaimOptions): boolean {
    const { anyOf, tolerations } = this.filter;
    if (tolerations && !toleratesAll(tolerations, options.template.spec.template.taints)) return false;
    return anyOf === null || anyOf.some((wanted) => typeof options.narrowedBy(wanted) !== "string");
  }

  /** The requirement that holds a claim to these domains. */
  pin(domains: readonly string[]): Requirements {
    const signature = domains.length === 1 ? domains[0]! : domains.join("\n");
    const pin = this.pins.get(signature) ?? new Map([[this.key, new ValueSet(new Set(domains))]]);
    this.pins.set(signature, pin);
    return pin;
  }

  private admits({ labels, taints }: HostKind): boolean {
    const { anyOf, tolerations } = this.filter;
    if (tolerations && !toleratesAll(tolerations, taints)) return false;
    return anyOf === null || anyOf.some((wanted) => unmetKey(wanted, labels) === undefined);
  }
}

/** One rule that binds a pod, over the group that it counts. */
export interface Constraint {
  rule: TopologyRule;
  group: TopologyGroup;
  /** 1 when the pod matches the rule's own selector. */
  self: number;
  maxSkew: number;
  minDomains: number;
}
