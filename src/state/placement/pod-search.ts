import type { Pod } from "../pod.js";
import type { Host } from "./host.js";
import type { Placement } from "./placement.js";
import type { PodShape } from "./pod-shape.js";

// Upstream: cluster-autoscaler/simulator/scheduling/hinting_simulator.go

export type HostFilter = (host: Host) => boolean;

export const ANY_HOST: HostFilter = () => true;

/** Where each pod was put in this update or the last, to be tried first so that plans stay put. */
export class Hints {
  /** By pod slot. A slot's next pod must not inherit the hint, so the serial is kept with the update. */
  private readonly hosts: (Host | null)[] = [];
  private readonly stamps: number[] = [];
  private update = 0;

  nextUpdate(): void {
    this.update++;
  }

  of({ slot, serial }: Pod): Host | null {
    if (slot >= this.hosts.length || this.stamps[2 * slot] !== serial) return null;
    const host = (this.stamps[2 * slot + 1] ?? 0) >= this.update - 1 ? (this.hosts[slot] ?? null) : null;
    return host?.successor ?? host;
  }

  set({ slot, serial }: Pod, host: Host): void {
    while (this.hosts.length <= slot) {
      this.hosts.push(null);
      this.stamps.push(-1, 0);
    }
    this.hosts[slot] = host;
    this.stamps[2 * slot] = serial;
    this.stamps[2 * slot + 1] = this.update;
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
