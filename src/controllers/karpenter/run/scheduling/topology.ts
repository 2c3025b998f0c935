import { remembered } from "../../../../engine/collections.js";
import { inNamespace, LabelIndex, SelectorIndex, withNamespace } from "../../../../model/label-index.js";
import { selects, type Selector } from "../../../../model/labels.js";
import type { PodAffinityTerm, SpreadConstraint } from "../../../../model/pod-template.js";
import type { Cluster } from "../../../../state/cluster.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { reachOf, spreadSelector, termMatches } from "../../../../state/placement/topology-index.js";
import type { Pod } from "../../../../state/pod.js";
import { normalizedKey } from "../../model/labels.js";
import { signatureOf, type Requirements } from "../../model/requirements.js";
import { TopologyGroup, type Constraint, type TopologyNodeFilter, type TopologyRule } from "./topology-group.js";

// Upstream: karpenter/pkg/controllers/provisioning/scheduling/topology.go

const ANY_NODE: TopologyNodeFilter = { anyOf: null, tolerations: null };

/** What the topology knows of one shape. */
interface Membership {
  shape: PodShape;
  groups: TopologyGroup[];
  /** Those that count it for holding an anti-affinity term, which it does until it is gone. */
  held: TopologyGroup[];
  repelledBy: Constraint[];
}

/** One pod in one domain of one group. */
export interface Mark {
  group: TopologyGroup;
  domain: string;
}

const NO_MARKS: readonly Mark[] = [];

/** Pods outside `reach`, a selector for `withNamespace` labels, need not be tested. */
interface PodSet {
  reach: Selector | null;
  includes(shape: PodShape): boolean;
}

function matchedBy(term: PodAffinityTerm): PodSet {
  return { reach: reachOf(term), includes: ({ template }) => termMatches(term, template) };
}

/** Upstream counts the cluster's pods afresh for each pass. Here the counts follow the pods. */
export class TopologyCounts {
  private readonly groupsByIdentity = new Map<string, TopologyGroup>();
  private readonly memberships: (Membership | undefined)[] = [];
  private readonly members = new LabelIndex<Membership>();
  /** What each group or held term does to a shape that is new. */
  private readonly watchers = new SelectorIndex<(member: Membership) => void>();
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
    const pods = { reach: inNamespace(namespace, selector), includes: () => true };
    const identity = [topologyKey, namespace, selector, filter.anyOf?.map(signatureOf), filter.tolerations];
    const group = this.group(identity, pods, () => new TopologyGroup(normalizedKey(topologyKey), filter, false));
    return { rule: "spread", group, self: selects(selector, labels) ? 1 : 0, maxSkew, minDomains };
  }

  affinity(shape: PodShape, term: PodAffinityTerm, rule: Exclude<TopologyRule, "spread">): Constraint {
    const pods = matchedBy(term);
    const make = (): TopologyGroup =>
      new TopologyGroup(normalizedKey(term.topologyKey), ANY_NODE, rule === "pod-anti-affinity");
    return {
      rule,
      group: this.group([rule, term], pods, make),
      self: pods.includes(shape) ? 1 : 0,
      maxSkew: 0,
      minDomains: 0,
    };
  }

  /** The groups that count the shape's pods, and the anti-affinity of other pods that binds them. */
  membershipOf(shape: PodShape): Membership {
    return (this.memberships[shape.id] ??= this.join(shape));
  }

  /** Where a bound pod is counted. */
  marksOf({ slot }: Pod): readonly Mark[] {
    return this.marks[slot] ?? NO_MARKS;
  }

  private join(shape: PodShape): Membership {
    const held = shape.template.podAntiAffinity.required.map((term) => this.holdersOf(term));
    const member = { shape, groups: [...held], held, repelledBy: [] };
    const labels = withNamespace(shape.template);
    for (const watcher of this.watchers.selecting(labels)) watcher(member);
    this.members.add(member, labels);
    return member;
  }

  private holdersOf(term: PodAffinityTerm): TopologyGroup {
    return remembered(this.groupsByIdentity, ["holders", term], () => {
      const group = new TopologyGroup(normalizedKey(term.topologyKey), ANY_NODE, true);
      const constraint: Constraint = { rule: "pod-anti-affinity", group, self: 0, maxSkew: 0, minDomains: 0 };
      this.watch(matchedBy(term), ({ repelledBy }) => repelledBy.push(constraint));
      return group;
    });
  }

  private group(identity: unknown, pods: PodSet, make: () => TopologyGroup): TopologyGroup {
    return remembered(this.groupsByIdentity, identity, () => {
      const group = make();
      const members = this.watch(pods, ({ groups }) => groups.push(group));
      const placed = new Set(members.map(({ shape }) => shape).filter(({ placedPods }) => placedPods > 0));
      if (placed.size === 0) return group;
      for (const { host } of this.cluster.nodes)
        for (const pod of host.pods) if (placed.has(pod.shape)) this.recount(pod);
      return group;
    });
  }

  /** Acts on each shape of the set, those to come included. Returns those that there are. */
  private watch({ reach, includes }: PodSet, act: (member: Membership) => void): Membership[] {
    this.watchers.add((member) => includes(member.shape) && act(member), reach);
    const members = this.members.selectedBy(reach).filter(({ shape }) => includes(shape));
    members.forEach(act);
    return members;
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
