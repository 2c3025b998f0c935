import type { Host } from "../../../state/placement/host.js";
import type { Placement } from "../../../state/placement/placement.js";
import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { Pod } from "../../../state/pod.js";

export type HostFilter = (host: Host) => boolean;

export const ANY_HOST: HostFilter = () => true;

/** Where each pod was put in this update or the last, to be tried first so that plans stay put. */
export class Hints {
  private readonly entries = new Map<Pod, { host: Host; update: number }>();
  private update = 0;
  private usedInUpdate = 0;

  nextUpdate(): void {
    if (this.entries.size > 2 * this.usedInUpdate) {
      for (const [pod, { update }] of this.entries) if (update < this.update) this.entries.delete(pod);
    }
    this.update++;
    this.usedInUpdate = 0;
  }

  /** Puts the pod on its hinted host if that still takes it, else where `search` says. */
  find(pod: Pod, takes: HostFilter, search: () => Host | null): Host | null {
    const entry = this.entries.get(pod);
    const hinted = entry && entry.update >= this.update - 1 && entry.host.present && takes(entry.host);
    const host = hinted ? entry.host : search();
    if (!host) return null;
    this.usedInUpdate++;
    if (!entry) this.entries.set(pod, { host, update: this.update });
    else {
      entry.host = host;
      entry.update = this.update;
    }
    return host;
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
    shape.rules.refresh();
    let index = Math.max(firstIndex, this.cursor % hosts.length);
    for (let left = hosts.length - firstIndex; left > 0; left--) {
      const host = hosts[index++];
      if (host?.present && placement.fits(shape, host) && !host.kind.cordoned && accepts(host)) {
        this.cursor = index % hosts.length;
        return host;
      }
      if (index === hosts.length) index = firstIndex;
    }
    return null;
  }

  /** Places the pod in the open trial. Returns whether there was room. */
  place(pod: Pod, hints: Hints, accepts: HostFilter): boolean {
    const host = hints.find(
      pod,
      (hinted) => accepts(hinted) && this.placement.fitsNow(pod.shape, hinted),
      () => this.scan(pod.shape, accepts),
    );
    if (host) this.placement.place(pod, host);
    return host !== null;
  }
}
