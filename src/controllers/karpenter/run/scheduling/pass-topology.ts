// Upstream: karpenter/pkg/controllers/provisioning/scheduling/{topology,topologygroup}.go

import { highest } from "../../../../engine/collections.js";
import { HOSTNAME_LABEL } from "../../../../model/labels.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod } from "../../../../state/pod.js";
import { ValueSet } from "../../model/requirements.js";
import type { StateNode } from "../state/state-node.js";
import type { ClaimOptions } from "./claim-options.js";
import type { Demands } from "./pod-data.js";
import type { Snapshot } from "./snapshot.js";
import { type Constraint, toleratesAll, type TopologyGroup } from "./topology-group.js";
import type { Mark, TopologyCounts } from "./topology.js";

/** One constraint as it stands for one try of one pod. */
export interface DomainTest {
  constraint: Constraint;
  /** Empty for the hostname, of which a new node always brings another. */
  domains: readonly string[];
  allows(domain: string): boolean;
}

const NO_TESTS: readonly DomainTest[] = [];

/** The topology during one pass: the pods of the pass count only once they are placed. `undo` ends it. */
export class PassTopology {
  private readonly lifted: Mark[] = [];
  private readonly placed: Mark[] = [];
  private readonly domains = new Map<Constraint, readonly string[]>();

  constructor(
    private readonly topology: TopologyCounts,
    private readonly snapshot: Snapshot,
    pods: readonly Pod[],
  ) {
    for (const pod of pods) for (const mark of topology.marksOf(pod)) this.lifted.push(mark);
    for (const { group, domain } of this.lifted) group.add(domain, -1);
  }

  undo(): void {
    for (const { group, domain } of this.placed) group.add(domain, -1);
    for (const { group, domain } of this.lifted) group.add(domain, 1);
  }

  testsFor(shape: PodShape, demands: Demands): readonly DomainTest[] {
    const { repelledBy } = this.topology.membershipOf(shape);
    if (demands.constraints.length + repelledBy.length === 0) return NO_TESTS;
    const constraints = [...demands.constraints, ...repelledBy.filter(({ group }) => group.counts.size > 0)];
    return constraints.map((constraint) => this.test(constraint, demands));
  }

  placeOnNode(shape: PodShape, { kind, hostname }: StateNode): void {
    for (const group of this.topology.membershipOf(shape).groups) {
      const domain = group.domainOf(kind, hostname);
      if (domain !== undefined) this.mark(group, domain);
    }
  }

  placeOnClaim(shape: PodShape, options: ClaimOptions, hostname: string): void {
    for (const group of this.topology.membershipOf(shape).groups) {
      if (!group.admitsClaim(options)) continue;
      const possible = options.requirements.get(group.key);
      if (group.key === HOSTNAME_LABEL) this.mark(group, hostname);
      else if (possible?.complement === false && (group.fillsAll || possible.values.size === 1)) {
        for (const domain of possible.values) this.mark(group, domain);
      } else if (group.fillsAll) {
        const all = options.template.domainsOf(group.key);
        for (const domain of all) if (possible?.has(domain) ?? true) this.mark(group, domain);
      }
    }
  }

  private mark(group: TopologyGroup, domain: string): void {
    group.add(domain, 1);
    this.placed.push({ group, domain });
  }

  private test(constraint: Constraint, demands: Demands): DomainTest {
    const { rule, group, self, maxSkew, minDomains } = constraint;
    const isPerHost = group.key === HOSTNAME_LABEL;
    const domains = isPerHost ? [] : this.domainsOf(constraint, demands);
    const wanted = (isPerHost ? demands.hostname : demands.strict.get(group.key)) ?? ValueSet.ANY;
    if (rule === "pod-anti-affinity") return { constraint, domains, allows: (domain) => !group.counts.has(domain) };
    if (rule === "pod-affinity") {
      // The first pod of a set that wants to be together has nobody to join.
      const isFirst = self > 0 && ![...group.counts.keys()].some((domain) => wanted.has(domain));
      return { constraint, domains, allows: (domain) => isFirst || group.counts.has(domain) };
    }
    const counts = domains.filter((domain) => wanted.has(domain)).map((domain) => group.countIn(domain));
    const lowest = isPerHost || counts.length < minDomains ? 0 : Math.min(...counts);
    const allows = (domain: string): boolean =>
      group.countIn(domain) + self - lowest <= maxSkew && (isPerHost || domains.includes(domain));
    return { constraint, domains, allows };
  }

  /** Those of every pool, even one that the pod cannot use, and those of the nodes. */
  private domainsOf(constraint: Constraint, demands: Demands): readonly string[] {
    const known = this.domains.get(constraint);
    if (known) return known;
    const { rule, group } = constraint;
    const tolerations = rule === "spread" ? group.filter.tolerations : demands.tolerations;
    const domains: string[] = [];
    const add = (domain: string): unknown => domains.includes(domain) || domains.push(domain);
    for (const template of this.snapshot.templates) {
      if (!tolerations || toleratesAll(tolerations, template.spec.template.taints))
        template.domainsOf(group.key).forEach(add);
    }
    for (const [domain, nodes] of this.snapshot.nodesByDomain(group.key)) {
      if (domain === undefined || domains.includes(domain)) continue;
      if (nodes.some(({ excluded, kind, hostname }) => !excluded && group.domainOf(kind, hostname) !== undefined))
        add(domain);
    }
    for (const domain of group.counts.keys()) add(domain);
    this.domains.set(constraint, domains);
    return domains;
  }
}

/** The domains to which a claim that could be in `possible` is held; none if the constraint cannot be met. */
export function domainsForClaim(
  { constraint: { rule, group }, domains, allows }: DomainTest,
  possible: ValueSet,
): string[] {
  const allowed = domains.filter((domain) => possible.has(domain) && allows(domain));
  if (allowed.length < 2 || rule === "pod-anti-affinity") return allowed;
  if (rule === "spread") return [highest(allowed, (domain) => -group.countIn(domain))!];
  return group.counts.has(allowed[0]!) ? allowed : allowed.slice(0, 1);
}
