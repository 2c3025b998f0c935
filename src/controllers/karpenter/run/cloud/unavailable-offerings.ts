// Upstream: karpenter-provider-aws/pkg/cache/unavailableofferings.go

import { type Clock, Phase, type Timer } from "../../../../engine/clock.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import type { Offering } from "../../model/spec.js";

export const UNAVAILABLE_MS = 3 * MINUTE_MS;

/** The offerings that were lately out of stock, or taken back. No pool launches them. */
export class UnavailableOfferings {
  revision = 0;
  private readonly timers = new Map<string, Timer>();

  constructor(private readonly clock: Clock) {}

  has(type: string, { zone, capacityType }: Offering): boolean {
    return this.timers.size > 0 && this.timers.has(`${type} ${zone} ${capacityType}`);
  }

  add(type: string, { zone, capacityType }: Offering): void {
    const key = `${type} ${zone} ${capacityType}`;
    const release = (): void => {
      this.timers.delete(key);
      this.revision++;
    };
    this.timers.get(key)?.cancel();
    this.timers.set(key, this.clock.after(UNAVAILABLE_MS, Phase.Completion, release));
    this.revision++;
  }
}
