import type { Host } from "../../state/placement/host.js";
import { NO_DOMAIN } from "../../state/placement/topology.js";
import type { SpreadRule } from "../../state/placement/topology-rules.js";
import type { ScoreSheet } from "./score-sheet.js";
import type { Siblings } from "./sibling-counts.js";

// Upstream: kubernetes/pkg/scheduler/framework/plugins/podtopologyspread/scoring.go

const SPREAD_WEIGHT = 2;
const DEFAULT_HOST_SKEW = 3;
const DEFAULT_ZONE_SKEW = 5;

/** A pod in the same domain weighs more where there are more domains to choose from. */
function podWeight(domains: number): number {
  return Math.log(domains + 2);
}

function normalise(sheet: ScoreSheet): void {
  const { min, max, size, raw, totals } = sheet;
  for (let index = 0; index < size; index++) {
    const crowding = raw[index]!;
    if (!Number.isNaN(crowding))
      totals[index]! += SPREAD_WEIGHT * (max === 0 ? 100 : Math.floor((100 * (max + min - crowding)) / max));
  }
}

/** A pod's own `ScheduleAnyway` constraints. A node that lacks one of their labels scores 0. */
export function scoreOwnSpread(sheet: ScoreSheet, rules: readonly SpreadRule[]): void {
  const labelled = (host: Host): boolean => rules.every(({ tally }) => tally.topology.domainOf(host) !== NO_DOMAIN);
  const hosts = Array.from({ length: sheet.size }, (_, index) => sheet.hostAt(index)).filter(labelled);
  const terms = rules.map(({ tally, maxSkew }) => {
    const domains = new Set(hosts.map((host) => tally.topology.domainOf(host))).size;
    return { tally, maxSkew, weight: podWeight(domains) };
  });
  const crowding = (host: Host): number =>
    terms.reduce((sum, { tally, maxSkew, weight }) => sum + (tally.beside(host) * weight + (maxSkew - 1)), 0);
  sheet.measure((index) => (labelled(sheet.hostAt(index)) ? Math.round(crowding(sheet.hostAt(index))) : NaN));
  normalise(sheet);
}

/** Nodes without the label count as one more zone. */
function zonesAmong({ size, hostIds }: ScoreSheet, zoneByHost: readonly number[]): number[] {
  const zones: number[] = [];
  // A bit for each of the first zones, which are nearly always all.
  let seen = 0;
  for (let index = 0; index < size; index++) {
    const zone = zoneByHost[hostIds[index]!]!;
    const bit = zone < 29 ? 1 << (zone + 1) : 0;
    if (bit === 0 ? !zones.includes(zone) : (seen & bit) === 0) zones.push(zone);
    seen |= bit;
  }
  return zones;
}

/** The spread over hosts and zones that a pod gets when it states none. */
export function scoreDefaultSpread(
  sheet: ScoreSheet,
  { byHost, byZone }: Siblings,
  zoneByHost: readonly number[],
  feasibleHosts: number,
): void {
  const { size, raw, hostIds } = sheet;
  const zones = zonesAmong(sheet, zoneByHost);
  const hostWeight = podWeight(feasibleHosts);
  const zoneWeight = podWeight(zones.length);
  // Both by zone, one place up for the nodes without the label. Most nodes hold no sibling.
  const inZone: number[] = [];
  const withoutSibling: number[] = [];
  for (const zone of zones) {
    inZone[zone + 1] = zone === NO_DOMAIN ? 0 : byZone.get(zone) * zoneWeight + (DEFAULT_ZONE_SKEW - 1);
    withoutSibling[zone + 1] = Math.round(DEFAULT_HOST_SKEW - 1 + inZone[zone + 1]!);
  }
  let min = Infinity;
  let max = -Infinity;
  for (let index = 0; index < size; index++) {
    const id = hostIds[index]!;
    const place = zoneByHost[id]! + 1;
    const siblings = byHost.get(id);
    const crowding =
      siblings === 0
        ? withoutSibling[place]!
        : Math.round(siblings * hostWeight + (DEFAULT_HOST_SKEW - 1) + inZone[place]!);
    raw[index] = crowding;
    if (crowding < min) min = crowding;
    if (crowding > max) max = crowding;
  }
  sheet.min = min;
  sheet.max = max;
  normalise(sheet);
}
