import type { Host } from "../../state/placement/host.js";
import { NO_DOMAIN, type Topology } from "../../state/placement/topology.js";
import type { SpreadRule } from "../../state/placement/topology-rules.js";
import type { ScoreSheet } from "./score-sheet.js";
import type { Siblings } from "./sibling-counts.js";

const SPREAD_WEIGHT = 2;
const DEFAULT_HOST_SKEW = 3;
const DEFAULT_ZONE_SKEW = 5;

/** A pod in the same domain weighs more where there are more domains to choose from. */
function podWeight(topology: Topology, hosts: readonly Host[]): number {
  if (topology.perHost) return Math.log(hosts.length + 2);
  const seen: boolean[] = [];
  let domains = 0;
  for (const host of hosts) {
    // Nodes without the label count as one more domain.
    const slot = topology.domainOf(host) + 1;
    if (seen[slot] === true) continue;
    seen[slot] = true;
    domains++;
  }
  return Math.log(domains + 2);
}

function normalise(sheet: ScoreSheet): void {
  const { min, max } = sheet;
  sheet.addEach((raw) => SPREAD_WEIGHT * (max === 0 ? 100 : Math.floor((100 * (max + min - raw)) / max)));
}

/** A pod's own `ScheduleAnyway` constraints. A node that lacks one of their labels scores 0. */
export function scoreOwnSpread(sheet: ScoreSheet, rules: readonly SpreadRule[]): void {
  const labelled = (host: Host): boolean => rules.every(({ tally }) => tally.topology.domainOf(host) !== NO_DOMAIN);
  const hosts = sheet.hosts.filter(labelled);
  const terms = rules.map(({ tally, maxSkew }) => ({ tally, maxSkew, weight: podWeight(tally.topology, hosts) }));
  const crowding = (host: Host): number =>
    terms.reduce((sum, { tally, maxSkew, weight }) => sum + (tally.beside(host) * weight + (maxSkew - 1)), 0);
  sheet.measure((host) => (labelled(host) ? Math.round(crowding(host)) : NaN));
  normalise(sheet);
}

/** The spread over hosts and zones that a pod gets when it states none. */
export function scoreDefaultSpread(sheet: ScoreSheet, { byHost, byZone }: Siblings, zones: Topology): void {
  const hostWeight = Math.log(sheet.hosts.length + 2);
  const zoneWeight = podWeight(zones, sheet.hosts);
  sheet.measure((host) => {
    const zone = zones.domainOf(host);
    const inZone = zone === NO_DOMAIN ? 0 : byZone.get(zone) * zoneWeight + (DEFAULT_ZONE_SKEW - 1);
    return Math.round(byHost.get(host.id) * hostWeight + (DEFAULT_HOST_SKEW - 1) + inZone);
  });
  normalise(sheet);
}
