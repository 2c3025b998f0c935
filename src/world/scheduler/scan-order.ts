import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import type { Cluster } from "../../state/cluster.js";
import type { Host } from "../../state/placement/host.js";
import { HostList } from "../../state/placement/host-list.js";

const ALWAYS_EXAMINED = 100;

/** How many feasible nodes are enough to choose among. */
export function nodesToFind(nodes: number): number {
  if (nodes < ALWAYS_EXAMINED) return nodes;
  const percent = Math.max(5, 50 - Math.floor(nodes / 125));
  return Math.max(ALWAYS_EXAMINED, Math.floor((nodes * percent) / 100));
}

/** The order in which nodes are tried: one from each zone in turn, so that a scan that stops early has seen every zone. */
export class ScanOrder {
  private readonly zones = new Map<string | undefined, Host[]>();
  private interleaved: HostList | null = null;

  constructor(private readonly cluster: Cluster) {
    cluster.onNodeChange(({ machine, host }, change) => {
      if (change === "changed") return;
      const name = labelValue(machine.labels, ZONE_LABEL);
      const zone = this.zones.get(name) ?? [];
      this.zones.set(name, zone);
      if (change === "added") zone.push(host);
      else zone.splice(zone.indexOf(host), 1);
      this.interleaved = null;
    });
  }

  get list(): HostList {
    return (this.interleaved ??= this.interleave());
  }

  private interleave(): HostList {
    const list = new HostList(this.cluster.placement.columns);
    const zones = [...this.zones.values()];
    for (let turn = 0; list.hosts.length < this.cluster.nodes.length; turn++) {
      for (const zone of zones) {
        const host = turn < zone.length ? zone[turn] : undefined;
        if (host) list.push(host);
      }
    }
    return list;
  }
}
