import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import type { Node } from "../../state/node.js";
import type { Host } from "../../state/placement/host.js";

const ALWAYS_EXAMINED = 100;

/** How many feasible nodes are enough to choose among. */
export function nodesToFind(nodes: number): number {
  if (nodes < ALWAYS_EXAMINED) return nodes;
  const percent = Math.max(5, 50 - Math.floor(nodes / 125));
  return Math.max(ALWAYS_EXAMINED, Math.floor((nodes * percent) / 100));
}

/** A node from each zone in turn, so that a scan that stops early has still seen every zone. */
export function interleaveZones(nodes: readonly Node[]): Host[] {
  const zones = new Map<string | undefined, Host[]>();
  for (const { machine, host } of nodes) {
    const name = labelValue(machine.labels, ZONE_LABEL);
    const zone = zones.get(name);
    if (zone) zone.push(host);
    else zones.set(name, [host]);
  }
  const order: Host[] = [];
  for (let turn = 0; order.length < nodes.length; turn++) {
    for (const zone of zones.values()) {
      const host = zone[turn];
      if (host) order.push(host);
    }
  }
  return order;
}
