// Upstream: kubernetes/pkg/scheduler/framework/plugins/volumebinding/, volumezone/
import type { VolumeRule } from "../../model/storage.js";
import type { Host } from "./host.js";
import { matchesNodeTerm } from "./node-filters.js";
import { namesHost, type PodShape } from "./pod-shape.js";
import { Refusal } from "./refusal.js";

const REFUSALS = { affinity: Refusal.VolumeAffinity, class: Refusal.VolumeClass, "zone-label": Refusal.VolumeZone };

/** A PersistentVolumeClaim, as it bears on where its pods may go. */
export class VolumeClaim {
  /** `awaiting` is unbound, and will take the zone of the first node that uses it. */
  state: "missing" | "awaiting" | "settled" = "missing";
  rules: readonly VolumeRule[] = [];
  /** By kind of host; null where the rules tell alike hosts apart. */
  private refusals: (Refusal | undefined)[] | null = [];

  constructor(
    /** A claim that is made again under an old name has a new serial. */
    readonly serial: number,
    readonly name: string,
  ) {}

  change(state: VolumeClaim["state"], rules: readonly VolumeRule[]): void {
    this.state = state;
    this.rules = rules;
    this.refusals = rules.some(({ terms }) => terms.some(namesHost)) ? null : [];
  }

  refusal(host: Host): Refusal {
    return this.refusals ? (this.refusals[host.kind.id] ??= this.check(host)) : this.check(host);
  }

  private check(host: Host): Refusal {
    if (this.state === "missing") return Refusal.MissingClaim;
    const broken = this.rules.find(({ terms }) => !terms.some((term) => matchesNodeTerm(term, host)));
    return broken ? REFUSALS[broken.source] : Refusal.None;
  }
}

export function volumeRefusal({ claims }: PodShape, host: Host): Refusal {
  for (const claim of claims) {
    const refusal = claim.refusal(host);
    if (refusal !== Refusal.None) return refusal;
  }
  return Refusal.None;
}
