import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import type { Cluster } from "../../state/cluster.js";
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
  private readonly zones = new Map<string | undefined, HostList>();
  private readonly interleaved: HostList;
  /** Rises whenever a node comes or goes. */
  revision = 0;
  private stale = false;
  /** By host id. */
  private readonly places: number[] = [];

  constructor(cluster: Cluster) {
    const { columns } = cluster.placement;
    this.interleaved = new HostList(columns);
    cluster.onNodeChange(({ machine, host }, change) => {
      if (change === "changed") return;
      const name = labelValue(machine.labels, ZONE_LABEL);
      const zone = this.zones.get(name) ?? new HostList(columns);
      this.zones.set(name, zone);
      if (change === "added") zone.push(host);
      else zone.remove(host);
      this.stale = true;
      this.revision++;
      while (this.places.length <= host.id) this.places.push(0);
    });
  }

  get list(): HostList {
    const { interleaved, places } = this;
    if (!this.stale) return interleaved;
    interleaved.interleave([...this.zones.values()]);
    const { ids } = interleaved;
    for (let place = 0; place < ids.length; place++) places[ids[place] ?? 0] = place;
    this.stale = false;
    return interleaved;
  }

  /** As of the last `list`. */
  placeOf(hostId: number): number {
    return this.places[hostId] ?? 0;
  }
}
