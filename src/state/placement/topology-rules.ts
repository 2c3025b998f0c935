import type { Host } from "./host.js";
import { Refusal } from "./refusal.js";
import { NO_DOMAIN, type Tally } from "./topology.js";

// Upstream: kubernetes/pkg/scheduler/framework/plugins/{podtopologyspread,interpodaffinity}/filtering.go

export interface SpreadRule {
  tally: Tally;
  maxSkew: number;
  minDomains: number;
  /** 1 when the pod matches its own selector. */
  self: number;
  /** The most pods that a domain may already hold, as of the last `refresh`. */
  ceiling: number;
}

export interface Preference {
  tally: Tally;
  /** Negative for anti-affinity. */
  weight: number;
}

/** How other pods bear on where one shape's pods may go. */
export class TopologyRules {
  readonly hardSpread: SpreadRule[] = [];
  readonly softSpread: SpreadRule[] = [];
  /** For each required affinity term, the pods that match all of the terms. */
  readonly needs: Tally[] = [];
  matchesOwnNeeds = false;
  /** Pods that its own anti-affinity rules out. */
  readonly avoids: Tally[] = [];
  /** Pods whose anti-affinity rules it out. */
  readonly avoidedBy: Tally[] = [];
  /** The pod's preferred affinity terms, and the terms of other pods that match it. */
  readonly preferences: Preference[] = [];

  refresh(): void {
    for (const rule of this.hardSpread) rule.ceiling = rule.maxSkew + rule.tally.minimum(rule.minDomains) - rule.self;
  }

  /** An upper bound, from its anti-affinity by hostname alone, on the hosts that could take it. */
  mostHostsAllowed(): number {
    if (this.avoids.length === 0) return Infinity;
    const unoccupied = ({ topology, domains, pods }: Tally): number =>
      topology.perHost ? domains.hosts.occupied - pods.occupied : Infinity;
    return Math.min(...this.avoids.map(unoccupied));
  }

  /** Whether its filters can tell alike hosts apart. */
  filtersByHostname(): boolean {
    const isPerHost = ({ topology }: Tally): boolean => topology.perHost;
    return (
      this.hardSpread.some(({ tally }) => isPerHost(tally)) ||
      this.needs.some(isPerHost) ||
      this.avoids.some(isPerHost) ||
      this.avoidedBy.some(isPerHost)
    );
  }

  filtersByAny(tallies: ReadonlySet<Tally>): boolean {
    const isAmong = (tally: Tally): boolean => tallies.has(tally);
    return (
      this.hardSpread.some(({ tally }) => isAmong(tally)) ||
      [this.needs, this.avoids, this.avoidedBy].some((own) => own.some(isAmong))
    );
  }

  refusal(host: Host): Refusal {
    const { hardSpread } = this;
    for (let index = 0; index < hardSpread.length; index++) {
      const { tally, ceiling } = hardSpread[index]!;
      const domain = tally.topology.domainOf(host);
      if (domain === NO_DOMAIN) return Refusal.SpreadLabel;
      if (tally.pods.get(domain) > ceiling) return Refusal.Spread;
    }
    if (this.needs.length > 0 && !this.meetsNeeds(host)) return Refusal.PodAffinity;
    if (anyBeside(this.avoids, host)) return Refusal.PodAntiAffinity;
    return anyBeside(this.avoidedBy, host) ? Refusal.ExistingAntiAffinity : Refusal.None;
  }

  private meetsNeeds(host: Host): boolean {
    if (this.needs.some((tally) => tally.topology.domainOf(host) === NO_DOMAIN)) return false;
    if (this.needs.every((tally) => tally.beside(host) > 0)) return true;
    // The first pod of a set that wants to be together has nobody to join.
    return this.matchesOwnNeeds && this.needs.every((tally) => tally.pods.occupied === 0);
  }
}

function anyBeside(tallies: readonly Tally[], host: Host): boolean {
  for (let index = 0; index < tallies.length; index++) if (tallies[index]!.beside(host) > 0) return true;
  return false;
}
