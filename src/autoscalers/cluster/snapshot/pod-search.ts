import type { Host } from "../../../state/placement/host.js";
import type { Placement } from "../../../state/placement/placement.js";
import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { Pod } from "../../../state/pod.js";

export type HostFilter = (host: Host) => boolean;

export const ANY_HOST: HostFilter = () => true;

interface Hint {
  host: Host | null;
  update: number;
}

/** Where each pod was put in this update or the last, to be tried first so that plans stay put. */
export class Hints {
  private readonly entries = new Map<Pod, Hint>();
  private update = 0;
  private usedInUpdate = 0;

  nextUpdate(): void {
    if (this.entries.size > 2 * this.usedInUpdate) {
      for (const [pod, { update }] of this.entries) if (update < this.update) this.entries.delete(pod);
    }
    this.update++;
    this.usedInUpdate = 0;
  }

  of(pod: Pod): Hint {
    let hint = this.entries.get(pod);
    if (!hint) this.entries.set(pod, (hint = { host: null, update: 0 }));
    else if (hint.update < this.update - 1) hint.host = null;
    return hint;
  }

  renew(hint: Hint, host: Host): void {
    hint.host = host;
    hint.update = this.update;
    this.usedInUpdate++;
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
    const start = Math.max(firstIndex, this.cursor % hosts.length);
    const takes: HostFilter = (host) =>
      host.present && placement.fits(shape, host) && !host.kind.cordoned && accepts(host);
    const index = placement.list.circle(shape, firstIndex, start, takes);
    if (index < 0) return null;
    this.cursor = (index + 1) % hosts.length;
    return hosts[index] ?? null;
  }

  /** Places the pod in the open trial, where its hint says if it still can. Returns whether there was room. */
  place(pod: Pod, hints: Hints, accepts: HostFilter): boolean {
    const { placement } = this;
    const hint = hints.of(pod);
    const holds = hint.host?.present && accepts(hint.host) && placement.fitsNow(pod.shape, hint.host);
    const host = holds ? hint.host : this.scan(pod.shape, accepts);
    if (!host) return false;
    hints.renew(hint, host);
    placement.place(pod, host);
    return true;
  }
}
