import type { RefusalCount } from "../../model/world-decisions.js";
import type { Host } from "./host.js";
import { untoleratedTaint } from "./node-filters.js";
import type { Placement } from "./placement.js";
import type { PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";
import { PLAIN_SHORTFALLS, PODS } from "./resource-columns.js";

const REFUSAL_CODES = Object.keys(Refusal).length;
const SPREAD_TEXT = "node(s) didn't match pod topology spread constraints";

export function missingClaimText({ missingClaim }: PodShape): string {
  return `persistentvolumeclaim "${missingClaim?.name}" not found`;
}

/** Why the pod does not fit the host, in the scheduler's own words; empty when it fits. Needs `shape.refreshRules`. */
export function refusalTexts(placement: Placement, shape: PodShape, host: Host): string[] {
  switch (placement.refusal(shape, host)) {
    case Refusal.None:
      return [];
    case Refusal.Cordon:
      return ["node(s) were unschedulable"];
    case Refusal.Taint: {
      const { key, value } = untoleratedTaint(shape, host.kind)!;
      return [`node(s) had untolerated taint {${key}: ${value}}`];
    }
    case Refusal.NodeAffinity:
      return ["node(s) didn't match Pod's node affinity/selector"];
    case Refusal.Ports:
      return ["node(s) didn't have free ports for the requested pod ports"];
    case Refusal.Resources:
      return shape.needs
        .filter((need) => placement.columns.lacks(host.id, need))
        .map(({ column }) => (column === PODS ? "Too many pods" : `Insufficient ${placement.columns.names[column]!}`));
    case Refusal.MissingClaim:
      return [missingClaimText(shape)];
    case Refusal.VolumeAffinity:
      return ["node(s) didn't match PersistentVolume's node affinity"];
    case Refusal.VolumeClass:
      return ["node(s) didn't find available persistent volumes to bind"];
    case Refusal.VolumeZone:
      return ["node(s) had no available volume zone"];
    case Refusal.SpreadLabel:
      return [`${SPREAD_TEXT} (missing required label)`];
    case Refusal.Spread:
      return [SPREAD_TEXT];
    case Refusal.PodAffinity:
      return ["node(s) didn't match pod affinity rules"];
    case Refusal.PodAntiAffinity:
      return ["node(s) didn't match pod anti-affinity rules"];
    case Refusal.ExistingAntiAffinity:
      return ["node(s) didn't satisfy existing pods anti-affinity rules"];
  }
}

/** Hosts that refuse a pod in the same words, so that one of them can speak for all. */
interface Alike {
  host: Host;
  nodes: number;
}

/** How many of the real nodes, `excluded` aside, give each reason; the commonest first. */
export function countRefusals(placement: Placement, shape: PodShape, excluded: Iterable<Host> = []): RefusalCount[] {
  shape.refreshRules();
  const { hosts } = placement;

  const byKey: (Alike | undefined)[] = [];
  const alike: Alike[] = [];
  const alikeOf = (host: Host): Alike => {
    const key = failureKey(placement, shape, host);
    if (!byKey[key]) alike.push((byKey[key] = { host, nodes: 0 }));
    return byKey[key];
  };
  // A trial's own hosts come last.
  const realHosts = hosts.findLastIndex(({ node }) => node !== null) + 1;
  if (shape.extended === null && !shape.selectsByHostname && shape.needsOnlyRoomAndKind()) {
    for (const { index, nodes } of byKindAndShortfalls(placement, shape, realHosts))
      alikeOf(hosts[index]!).nodes += nodes;
  } else {
    for (let index = 0; index < realHosts; index++) if (hosts[index]!.present) alikeOf(hosts[index]!).nodes++;
  }
  for (const host of new Set(excluded)) if (host.present) alikeOf(host).nodes--;

  const counts = new Map<string, number>();
  for (const { host, nodes } of alike) {
    if (nodes === 0) continue;
    for (const text of refusalTexts(placement, shape, host)) counts.set(text, (counts.get(text) ?? 0) + nodes);
  }
  return [...counts].map(([reason, nodes]) => ({ reason, nodes })).sort((a, b) => b.nodes - a.nodes);
}

/** Counts the first `end` hosts without visiting them, and gives the index of the first of each sort. */
function byKindAndShortfalls(
  { list, kinds, kindIds, columns }: Placement,
  shape: PodShape,
  end: number,
): { index: number; nodes: number }[] {
  const { ids } = list;
  const counts = new Int32Array(PLAIN_SHORTFALLS * kinds.count);
  const { cpu, memory } = shape;
  const firsts: { index: number; sort: number }[] = [];
  for (let index = 0; index < end; index++) {
    const id = ids[index]!;
    const kindId = kindIds[id]!;
    if (kindId < 0) continue;
    const sort = PLAIN_SHORTFALLS * kindId + columns.plainShortfalls(id, cpu, memory);
    if (counts[sort]!++ === 0) firsts.push({ index, sort });
  }
  return firsts.map(({ index, sort }) => ({ index, nodes: counts[sort]! }));
}

/** Equal for two hosts that refuse the pod in the same words. */
function failureKey(placement: Placement, shape: PodShape, host: Host): number {
  const refusal = placement.refusal(shape, host);
  if (refusal === Refusal.Taint) return refusal + REFUSAL_CODES * host.kind.id;
  return refusal === Refusal.Resources
    ? refusal + REFUSAL_CODES * placement.columns.shortfalls(host.id, shape)
    : refusal;
}
