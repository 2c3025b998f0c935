import type { Pod } from "../pod.js";
import type { Host } from "./host.js";
import type { Placement } from "./placement.js";
import type { PodShape } from "./pod-shape.js";

// Upstream: cluster-autoscaler/simulator/scheduling/hinting_simulator.go

export type HostFilter = (host: Host) => boolean;

export const ANY_HOST: HostFilter = () => true;

/** Where each pod was put in this update or the last, to be tried first so that plans stay put. */
export class Hints {
  /**
   * By pod slot: the host, the pod's serial and the update, side by side to share a cache line. A slot's next pod must
   * not inherit the hint.
   */
  private readonly cells: (Host | number | null)[] = [];
  private update = 0;

  nextUpdate(): void {
    this.update++;
  }

  of({ slot, serial }: Pod): Host | null {
    const { cells } = this;
    if (3 * slot >= cells.length || cells[3 * slot + 1] !== serial) return null;
    if ((cells[3 * slot + 2] as number) < this.update - 1) return null;
    const host = cells[3 * slot] as Host;
    return host.successor ?? host;
  }

  set({ slot, serial }: Pod, host: Host): void {
    const { cells } = this;
    while (cells.length <= 3 * slot) cells.push(null, null, null);
    if (cells[3 * slot] !== host) cells[3 * slot] = host;
    cells[3 * slot + 1] = serial;
    cells[3 * slot + 2] = this.update;
  }
}

/** The autoscaler's way of finding room: no scores, just the first fit after the place where the last search ended. */
export class PodSearch {
  private cursor = 0;

  constructor(private readonly placement: Placement) {}

  /** Looks only at the hosts from `firstIndex` on. */
  scan(shape: PodShape, accepts: HostFilter, firstIndex = 0): Host | null {
    const { placement } = this;
    const { hosts } = placement;
    if (hosts.length <= firstIndex) return null;
    shape.refreshRules();
    const start = Math.max(firstIndex, this.cursor % hosts.length);
    const takes: HostFilter = (host) =>
      host.present && placement.fits(shape, host) && !host.kind.cordoned && accepts(host);
    const index = placement.list.circle(shape, firstIndex, start, takes);
    if (index < 0) return null;
    this.cursor = (index + 1) % hosts.length;
    return hosts[index] ?? null;
  }

  /** The host that the pod's hint names if that still takes it, else the first that does. */
  find(pod: Pod, hints: Hints, accepts: HostFilter, hinted = hints.of(pod)): Host | null {
    const holds = hinted?.present && accepts(hinted) && this.placement.fitsNow(pod.shape, hinted);
    const host = holds ? hinted : this.scan(pod.shape, accepts);
    if (host) hints.set(pod, host);
    return host;
  }

  /** Places the pod on any host, in the open trial. Returns whether there was room. */
  place(pod: Pod, hints: Hints): boolean {
    const host = this.find(pod, hints, ANY_HOST);
    if (host) this.placement.place(pod, host);
    return host !== null;
  }
}
