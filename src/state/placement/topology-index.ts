import { remembered } from "../../engine/collections.js";
import { inNamespace, LabelIndex, SelectorIndex, withNamespace } from "../../model/label-index.js";
import { labelValue, selects, type Selector } from "../../model/labels.js";
import type { PodAffinityTerm, PodTemplate, SpreadConstraint } from "../../model/pod-template.js";
import type { Host } from "./host.js";
import { matchesNodeAffinity, untoleratedTaint } from "./node-filters.js";
import type { PodShape } from "./pod-shape.js";
import { DomainSet, NO_DOMAIN, Tally, Topology } from "./topology.js";
import type { SpreadRule } from "./topology-rules.js";

/** A required affinity term also draws matching pods to its holder, by this much. */
const REQUIRED_AFFINITY_WEIGHT = 1;

/** A term as it acts on the pods that it matches, with a tally of the pods that hold it. */
interface HeldTerm {
  term: PodAffinityTerm;
  /** Null for required anti-affinity, which filters. */
  weight: number | null;
  holders: Tally;
}

export function termMatches(term: PodAffinityTerm, { namespace, labels }: PodTemplate): boolean {
  const inNamespace =
    term.namespaces.includes(namespace) ||
    selects(term.namespaceSelector, { "kubernetes.io/metadata.name": namespace });
  return inNamespace && selects(term.selector, labels);
}

/** A selector for `withNamespace` labels that takes in at least all that the term matches. */
export function reachOf({ namespaces: [only, other], namespaceSelector, selector }: PodAffinityTerm): Selector | null {
  return only !== undefined && other === undefined && namespaceSelector === null
    ? inNamespace(only, selector)
    : selector;
}

export function spreadSelector(
  { selector, matchLabelKeys }: SpreadConstraint,
  { labels }: PodTemplate,
): Selector | null {
  const own = matchLabelKeys.flatMap((key): Selector => {
    const value = labelValue(labels, key);
    return value === undefined ? [] : [{ key, operator: "In", values: [value] }];
  });
  return selector && [...selector, ...own];
}

/** Turns spread constraints and pod affinity into tallies, shared wherever two rules count the same thing. */
export class TopologyIndex {
  readonly domainSets: DomainSet[] = [];
  /** Whether any count depends on a host's taints. */
  readsTaints = false;
  private readonly shapes = new LabelIndex<PodShape>();
  /** What a tally or a held term does to each shape that it may be about, those to come included. */
  private readonly watchers = new SelectorIndex<(shape: PodShape) => void>();
  private readonly topologies = new Map<string, Topology>();
  private readonly domainSetsBySignature = new Map<string, DomainSet>();
  private readonly tallies = new Map<string, Tally>();
  private readonly heldTerms = new Map<string, HeldTerm>();

  constructor(private readonly hosts: readonly Host[]) {}

  topology(key: string): Topology {
    return remembered(this.topologies, key, () => new Topology(key));
  }

  register(shape: PodShape): void {
    const labels = withNamespace(shape.template);
    for (const watcher of this.watchers.selecting(labels)) watcher(shape);
    this.shapes.add(shape, labels);
    this.addSpreadRules(shape);
    this.addAffinityRules(shape);
    const { rules } = shape;
    shape.filteredByRules ||= rules.hardSpread.length + rules.needs.length + rules.avoids.length > 0;
  }

  private addSpreadRules(shape: PodShape): void {
    for (const constraint of shape.template.spread) {
      const hard = constraint.whenUnsatisfiable === "DoNotSchedule";
      (hard ? shape.rules.hardSpread : shape.rules.softSpread).push(this.spreadRule(shape, constraint));
    }
  }

  private spreadRule(shape: PodShape, constraint: SpreadConstraint): SpreadRule {
    const { namespace, labels } = shape.template;
    const selector = spreadSelector(constraint, shape.template);
    const domains = this.spreadDomains(shape, constraint);
    const identity = ["spread", this.domainSets.indexOf(domains), namespace, selector];
    const tally = this.tally(
      identity,
      () => new Tally(domains, true),
      selector?.length ? inNamespace(namespace, selector) : null,
      () => true,
    );
    const { maxSkew, minDomains } = constraint;
    return { tally, maxSkew, minDomains, self: selects(selector, labels) ? 1 : 0, ceiling: 0 };
  }

  private spreadDomains(shape: PodShape, constraint: SpreadConstraint): DomainSet {
    const { topologyKey, honorsNodeAffinity, honorsNodeTaints, whenUnsatisfiable } = constraint;
    const { spread, nodeSelector, nodeAffinity } = shape.template;
    const keys = spread.filter((each) => each.whenUnsatisfiable === whenUnsatisfiable).map((each) => each.topologyKey);
    const admits = (host: Host): boolean =>
      keys.every((key) => this.topology(key).domainOf(host) !== NO_DOMAIN) &&
      (!honorsNodeAffinity || matchesNodeAffinity(shape.template, host)) &&
      (!honorsNodeTaints || untoleratedTaint(shape, host.kind) === undefined);
    this.readsTaints ||= honorsNodeTaints;
    const affinity = honorsNodeAffinity && [nodeSelector, nodeAffinity.required];
    return this.domainSet(
      [topologyKey, keys, affinity, honorsNodeTaints && shape.tolerations],
      () => new DomainSet(this.topology(topologyKey), admits, !(honorsNodeAffinity && shape.selectsByHostname)),
    );
  }

  private addAffinityRules(shape: PodShape): void {
    const { rules, template } = shape;
    const { podAffinity, podAntiAffinity } = template;
    rules.matchesOwnNeeds = podAffinity.required.every((term) => termMatches(term, template));
    for (const term of podAffinity.required) {
      rules.needs.push(this.matching(podAffinity.required, term.topologyKey));
      this.hold(shape, term, REQUIRED_AFFINITY_WEIGHT);
    }
    for (const term of podAntiAffinity.required) {
      rules.avoids.push(this.matching([term], term.topologyKey));
      this.hold(shape, term, null);
    }
    const repelling = podAntiAffinity.preferred.map(({ term, weight }) => ({ term, weight: -weight }));
    for (const { term, weight } of [...podAffinity.preferred, ...repelling]) {
      rules.preferences.push({ tally: this.matching([term], term.topologyKey), weight });
      this.hold(shape, term, weight);
    }
  }

  private matching(terms: readonly PodAffinityTerm[], key: string): Tally {
    const counts = ({ template }: PodShape): boolean => terms.every((term) => termMatches(term, template));
    return this.tally(
      ["affinity", key, terms],
      () => new Tally(this.allDomains(key), false),
      terms[0] ? reachOf(terms[0]) : [],
      counts,
    );
  }

  private hold(shape: PodShape, term: PodAffinityTerm, weight: number | null): void {
    const { holders } = remembered(this.heldTerms, [term, weight], () => {
      // Shapes join this tally by holding the term, not by matching it.
      const held = { term, weight, holders: new Tally(this.allDomains(term.topologyKey), false) };
      this.watch(reachOf(term), (other) => applyHeldTerm(held, other));
      return held;
    });
    shape.countIn(holders);
  }

  private allDomains(key: string): DomainSet {
    return this.domainSet([key], () => new DomainSet(this.topology(key), () => true, true));
  }

  private domainSet(identity: unknown, make: () => DomainSet): DomainSet {
    return remembered(this.domainSetsBySignature, identity, () => {
      const domains = make();
      for (const host of this.hosts) if (host.present) domains.count(host, 1);
      this.domainSets.push(domains);
      return domains;
    });
  }

  private watch(reach: Selector | null, watcher: (shape: PodShape) => void): void {
    this.shapes.selectedBy(reach).forEach(watcher);
    this.watchers.add(watcher, reach);
  }

  /** It counts the shapes within `reach` that pass `counts`. */
  private tally(
    identity: unknown,
    make: () => Tally,
    reach: Selector | null,
    counts: (shape: PodShape) => boolean,
  ): Tally {
    return remembered(this.tallies, identity, () => {
      const tally = make();
      this.watch(reach, (shape) => counts(shape) && shape.countIn(tally));
      const counted = new Set(this.shapes.selectedBy(reach).filter((shape) => shape.placedPods > 0 && counts(shape)));
      if (counted.size === 0) return tally;
      for (const host of this.hosts) {
        for (const pod of host.pods) if (counted.has(pod.shape)) tally.count(host, pod.phase === "terminating", 1);
      }
      return tally;
    });
  }
}

function applyHeldTerm({ term, weight, holders }: HeldTerm, shape: PodShape): void {
  const { template, rules } = shape;
  if (!termMatches(term, template)) return;
  if (weight !== null) {
    rules.preferences.push({ tally: holders, weight });
    return;
  }
  rules.avoidedBy.push(holders);
  shape.filteredByRules = true;
}
