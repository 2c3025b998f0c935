import type { Host } from "./host.js";
import { untoleratedTaint } from "./node-filters.js";
import type { Placement } from "./placement.js";
import type { PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";

const SPREAD_TEXT = "node(s) didn't match pod topology spread constraints";

/** Why the pod does not fit the host, in the scheduler's own words; empty when it fits. Needs fresh `shape.rules`. */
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
      return placement.columns
        .shortfalls(host, shape)
        .map((resource) => (resource === "pods" ? "Too many pods" : `Insufficient ${resource}`));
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

/** How many of the hosts give each reason, the commonest first. */
export function countRefusals(
  placement: Placement,
  shape: PodShape,
  hosts: readonly Host[],
): { reason: string; nodes: number }[] {
  shape.rules.refresh();
  const counts = new Map<string, number>();
  for (const host of hosts) {
    for (const text of refusalTexts(placement, shape, host)) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].map(([reason, nodes]) => ({ reason, nodes })).sort((a, b) => b.nodes - a.nodes);
}
