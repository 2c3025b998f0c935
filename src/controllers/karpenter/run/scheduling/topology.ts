// Upstream: karpenter/pkg/controllers/provisioning/scheduling/topology.go

import { remembered } from "../../../../engine/collections.js";
import { selects } from "../../../../model/labels.js";
import type { PodAffinityTerm, SpreadConstraint } from "../../../../model/pod-template.js";
import type { Cluster } from "../../../../state/cluster.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { spreadSelector, termMatches } from "../../../../state/placement/topology-index.js";
import type { Pod } from "../../../../state/pod.js";
import { normalizedKey } from "../../model/labels.js";
import { type Requirements, signatureOf } from "../../model/requirements.js";
import { type Constraint, TopologyGroup, type TopologyNodeFilter, type TopologyRule } from "./topology-group.js";

const ANY_NODE: TopologyNodeFilter = { anyOf: null, tolerations: null };

/** What the topology knows of one shape, as far as it has read the lists of groups and repellers. */
interface Membership {
  groups: TopologyGroup[];
  /** Those that count it for holding an anti-affinity term, which it does until it is gone. */
  held: TopologyGroup[];
  repelledBy: Constraint[];
  groupsRead: number;
  repellersRead: number;
}

/** One pod in one domain of one group. */
export interface Mark {
  group: TopologyGroup;
  domain: string;
}

const NO_MARKS: readonly Mark[] = [];

/** Upstream counts the cluster's pods afresh for each pass. Here the counts follow the pods. */
export class TopologyCounts {
  private readonly groups: TopologyGroup[] = [];
  private readonly groupsByIdentity = new Map<string, TopologyGroup>();
  private readonly repellers: { term: PodAffinityTerm; holders: TopologyGroup }[] = [];
  private readonly memberships: (Membership | undefined)[] = [];
  /** By the pod's slot. */
  private readonly marks: (readonly Mark[] | undefined)[] = [];

  constructor(private readonly cluster: Cluster) {
    cluster.onPodChange((pod, change) => {
      if (change === "created") this.membershipOf(pod.shape);
      else if (change !== "ready" && change !== "unready") this.recount(pod);
    });
    cluster.onNodeChange(({ host }, change) => {
      if (change === "changed" && cluster.placement.topologies.readsTaints)
        for (const pod of host.pods) this.recount(pod);
    });
  }

  spread(shape: PodShape, constraint: SpreadConstraint, anyOf: readonly Requirements[]): Constraint {
    const { namespace, labels } = shape.template;
    const { topologyKey, maxSkew, minDomains } = constraint;
    const selector = spreadSelector(constraint, shape.template);
    const isNarrowed = constraint.honorsNodeAffinity && anyOf.every(({ size }) => size > 0);
    const filter = {
      anyOf: isNarrowed ? anyOf : null,
      tolerations: constraint.honorsNodeTaints ? shape.tolerations : null,
    };
    const includes = ({ template }: PodShape): boolean =>
      template.namespace === namespace && selects(selector, template.labels);
    const identity = [topologyKey, namespace, selector, filter.anyOf?.map(signatureOf), filter.tolerations];
    const group = this.group(identity, () => new TopologyGroup(normalizedKey(topologyKey), includes, filter, false));
    return { rule: "spread", group, self: selects(selector, labels) ? 1 : 0, maxSkew, minDomains };
  }

  affinity(shape: PodShape, term: PodAffinityTerm, rule: Exclude<TopologyRule, "spread">): Constraint {
    const includes = ({ template }: PodShape): boolean => termMatches(term, template);
    const make = (): TopologyGroup =>
      new TopologyGroup(normalizedKey(term.topologyKey), includes, ANY_NODE, rule === "pod-anti-affinity");
    return { rule, group: this.group([rule, term], make), self: includes(shape) ? 1 : 0, maxSkew: 0, minDomains: 0 };
  }

  /** The groups that count the shape's pods, and the anti-affinity of other pods that binds them. */
  membershipOf(shape: PodShape): Membership {
    const { groups, repellers } = this;
    const membership = (this.memberships[shape.id] ??= this.join(shape));
    for (; membership.groupsRead < groups.length; membership.groupsRead++) {
      const group = groups[membership.groupsRead]!;
      if (group.includes(shape)) membership.groups.push(group);
    }
    for (; membership.repellersRead < repellers.length; membership.repellersRead++) {
      const { term, holders: group } = repellers[membership.repellersRead]!;
      if (termMatches(term, shape.template))
        membership.repelledBy.push({ rule: "pod-anti-affinity", group, self: 0, maxSkew: 0, minDomains: 0 });
    }
    return membership;
  }

  /** Where a bound pod is counted. */
  marksOf({ slot }: Pod): readonly Mark[] {
    return this.marks[slot] ?? NO_MARKS;
  }

  private join({ template }: PodShape): Membership {
    const held = template.podAntiAffinity.required.map((term) =>
      remembered(this.groupsByIdentity, ["holders", term], () => {
        const holders = new TopologyGroup(normalizedKey(term.topologyKey), () => false, ANY_NODE, true);
        this.repellers.push({ term, holders });
        return holders;
      }),
    );
    return { groups: [...held], held, repelledBy: [], groupsRead: 0, repellersRead: 0 };
  }

  private group(identity: unknown, make: () => TopologyGroup): TopologyGroup {
    return remembered(this.groupsByIdentity, identity, () => {
      const group = make();
      this.groups.push(group);
      for (const { host } of this.cluster.nodes) {
        for (const pod of host.pods) if (this.membershipOf(pod.shape).groups.at(-1) === group) this.recount(pod);
      }
      return group;
    });
  }

  private recount(pod: Pod): void {
    const { node, phase, slot } = pod;
    for (const { group, domain } of this.marksOf(pod)) group.add(domain, -1);
    this.marks[slot] = undefined;
    if (!node || phase === "gone") return;
    const { groups, held } = this.membershipOf(pod.shape);
    if (groups.length === 0) return;
    const marks = (phase === "running" ? groups : held).flatMap((group) => {
      const domain = group.domainOf(node.host.kind, node.host.hostname);
      return domain === undefined ? [] : { group, domain };
    });
    for (const { group, domain } of marks) group.add(domain, 1);
    this.marks[slot] = marks;
  }
}
