// Upstream: kubernetes/pkg/scheduler/framework/plugins/podtopologyspread/scoring.go
import type { Host } from "../../state/placement/host.js";
import type { SpreadRule } from "../../state/placement/topology-rules.js";
import { NO_DOMAIN, type Topology } from "../../state/placement/topology.js";
import type { ScoreSheet } from "./score-sheet.js";
import type { Siblings } from "./sibling-counts.js";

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

/** The spread over hosts and zones that a pod gets when it states none. */
export function scoreDefaultSpread(sheet: ScoreSheet, { byHost, byZone }: Siblings, zones: Topology): void {
  const { size, raw, hostIds } = sheet;
  // Nodes without the label count as one more zone. `raw` holds each node's zone until the second loop.
  const seen: number[] = [];
  let zoneCount = 0;
  for (let index = 0; index < size; index++) {
    const zone = zones.domainOfKind(sheet.kindIdAt(index)) ?? zones.domainOf(sheet.hostAt(index));
    raw[index] = zone;
    if (seen[zone + 1] === undefined) seen[zone + 1] = ++zoneCount;
  }
  const [hostWeight, zoneWeight] = [podWeight(size), podWeight(zoneCount)];
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < size; index++) {
    const zone = raw[index]! | 0;
    const inZone = zone === NO_DOMAIN ? 0 : byZone.get(zone) * zoneWeight + (DEFAULT_ZONE_SKEW - 1);
    const crowding = Math.round(byHost.get(hostIds[index]!) * hostWeight + (DEFAULT_HOST_SKEW - 1) + inZone);
    raw[index] = crowding;
    if (crowding < min) min = crowding;
    if (crowding > max) max = crowding;
  }
  sheet.min = min;
  sheet.max = max;
  normalise(sheet);
}
