import type { RefusalCount } from "../../model/world-decisions.js";
import type { Host } from "./host.js";
import { untoleratedTaint } from "./node-filters.js";
import type { Placement } from "./placement.js";
import type { PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";
import { PODS } from "./resource-columns.js";

const REFUSAL_CODES = Object.keys(Refusal).length;
const SPREAD_TEXT = "node(s) didn't match pod topology spread constraints";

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
        .filter((need) => placement.columns.lacks(host, need))
        .map(({ column }) => (column === PODS ? "Too many pods" : `Insufficient ${placement.columns.names[column]!}`));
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
  key: number;
  host: Host;
  nodes: number;
}

/** How many of the chosen hosts give each reason, the commonest first. */
export function countRefusals(placement: Placement, shape: PodShape, chosen: (host: Host) => boolean): RefusalCount[] {
  shape.refreshRules();
  const alike = new Map<number, Alike>();
  let last: Alike | undefined;
  for (const host of placement.hosts) {
    if (!host.present || !chosen(host)) continue;
    const key = failureKey(placement, shape, host);
    if (key !== last?.key) alike.set(key, (last = alike.get(key) ?? { key, host, nodes: 0 }));
    last.nodes++;
  }
  const counts = new Map<string, number>();
  for (const { host, nodes } of alike.values()) {
    for (const text of refusalTexts(placement, shape, host)) counts.set(text, (counts.get(text) ?? 0) + nodes);
  }
  return [...counts].map(([reason, nodes]) => ({ reason, nodes })).sort((a, b) => b.nodes - a.nodes);
}

/** Equal for two hosts that refuse the pod in the same words. */
function failureKey(placement: Placement, shape: PodShape, host: Host): number {
  const refusal = placement.refusal(shape, host);
  if (refusal === Refusal.Taint) return refusal + REFUSAL_CODES * host.kind.id;
  return refusal === Refusal.Resources ? refusal + REFUSAL_CODES * placement.columns.shortfalls(host, shape) : refusal;
}
