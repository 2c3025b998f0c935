import type { HpaReason } from "../../model/hpa/decisions.js";

export type Restraint = HpaReason | "Memory";

/**
 * Tells which passes that change nothing are worth a line. Noisy load sways an HPA between reasons on every other
 * pass, so each reason is news only once for each count, or again after a fault has come or gone.
 */
export class News {
  private fault = "";
  private readonly told = new Set<Restraint>();

  /** `fault` names whatever is broken, and is empty if nothing is. `heldBy` is null if nothing holds the HPA back. */
  includes(fault: string, heldBy: Restraint | null): boolean {
    const changed = fault !== this.fault;
    if (changed) this.startOver(fault);
    if (heldBy === null || this.hasTold(heldBy)) return changed;
    this.told.add(heldBy);
    return true;
  }

  hasTold(restraint: Restraint): boolean {
    return this.told.has(restraint);
  }

  rescaled(fault: string, reason: HpaReason): void {
    this.startOver(fault);
    // Staying at the maximum says more than reaching it does.
    if (reason !== "TooManyReplicas") this.told.add(reason);
  }

  startOver(fault = this.fault): void {
    this.fault = fault;
    this.told.clear();
  }
}
