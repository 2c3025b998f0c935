import { HOSTNAME_LABEL, labelValue } from "../../model/labels.js";
import { Counts } from "./counts.js";
import type { Host } from "./host.js";

export const NO_DOMAIN = -1;

/** Gives each value of one node label a dense id. */
export class Topology {
  readonly perHost: boolean;
  private readonly idsByValue = new Map<string, number>();
  private readonly domainsByKind: (number | undefined)[] = [];

  constructor(readonly key: string) {
    this.perHost = key === HOSTNAME_LABEL;
  }

  domainOf(host: Host): number {
    if (this.perHost) return host.id;
    return (this.domainsByKind[host.kind.id] ??= this.idOf(labelValue(host.kind.labels, this.key)));
  }

  private idOf(value: string | undefined): number {
    if (value === undefined) return NO_DOMAIN;
    if (!this.idsByValue.has(value)) this.idsByValue.set(value, this.idsByValue.size);
    return this.idsByValue.get(value)!;
  }
}

/** The domains of a topology that have at least one admitted host. */
export class DomainSet {
  readonly hosts = new Counts();
  private readonly admittedByKind: (boolean | undefined)[] = [];

  constructor(
    readonly topology: Topology,
    private readonly admits: (host: Host) => boolean,
    private readonly sameForKind: boolean,
  ) {}

  domainOf(host: Host): number {
    const admitted = this.sameForKind ? (this.admittedByKind[host.kind.id] ??= this.admits(host)) : this.admits(host);
    return admitted ? this.topology.domainOf(host) : NO_DOMAIN;
  }

  count(host: Host, sign: number): void {
    const domain = this.domainOf(host);
    if (domain !== NO_DOMAIN) this.hosts.add(domain, sign);
  }
}

/** How many pods of certain shapes each domain holds. */
export class Tally {
  readonly pods = new Counts();
  readonly topology: Topology;

  constructor(
    readonly domains: DomainSet,

    readonly skipsTerminating: boolean,
  ) {
    this.topology = domains.topology;
  }

  count(host: Host, terminating: boolean, sign: number): void {
    if (terminating && this.skipsTerminating) return;
    const domain = this.domains.domainOf(host);
    if (domain !== NO_DOMAIN) this.pods.add(domain, sign);
  }

  /** The pods in the host's domain; 0 for a host without the label. */
  beside(host: Host): number {
    const domain = this.topology.domainOf(host);
    return domain === NO_DOMAIN ? 0 : this.pods.get(domain);
  }

  /** The count in the emptiest domain, taken as 0 while there are fewer than `minDomains`. */
  minimum(minDomains: number): number {
    const domains = this.domains.hosts.occupied;
    if (domains === 0 || domains < minDomains || this.pods.occupied < domains) return 0;
    return this.pods.smallestOccupied();
  }
}
