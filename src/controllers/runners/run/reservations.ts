// Upstream: actions-runner-controller/controllers/actions.summerwind.net/horizontal_runner_autoscaler_batch_scale.go
/** Reservations that began together and last equally long. */
interface Cohort {
  count: number;
  effectiveMs: number;
  durationMs: number;
}

/** A job was queued, and reserves a runner for this long; or one completed. */
export type ReservationChange = { reserveForMs: number } | "release";

function isLive({ effectiveMs, durationMs }: Cohort, nowMs: number): boolean {
  return effectiveMs + durationMs > nowMs;
}

function total(cohorts: readonly Cohort[]): number {
  return cohorts.reduce((sum, { count }) => sum + count, 0);
}

/** An autoscaler's `capacityReservations`, oldest first. A backlog of any length is one cohort. */
export class Reservations {
  private cohorts: Cohort[] = [];

  /** When the newest began, expired or not; null without any. */
  get effectiveMs(): number | null {
    return this.cohorts.at(-1)?.effectiveMs ?? null;
  }

  liveAt(nowMs: number): number {
    return this.cohorts.reduce((sum, cohort) => (isLive(cohort, nowMs) ? sum + cohort.count : sum), 0);
  }

  applyBatch(changes: readonly ReservationChange[], maxReplicas: number, nowMs: number): void {
    this.restartNewest(total(this.cohorts) - maxReplicas, nowMs);
    this.cohorts = this.cohorts.filter((cohort) => isLive(cohort, nowMs));
    for (const change of changes) {
      if (change === "release") this.releaseOldest();
      else this.append({ count: 1, effectiveMs: nowMs, durationMs: change.reserveForMs });
    }
  }

  /** Those beyond the maximum have had no runner yet, so their time starts again. */
  private restartNewest(surplus: number, nowMs: number): void {
    const restarted: Cohort[] = [];
    for (let left = surplus, newest = this.cohorts.at(-1); left > 0 && newest; newest = this.cohorts.at(-1)) {
      const count = Math.min(left, newest.count);
      restarted.push({ count, effectiveMs: nowMs, durationMs: newest.durationMs });
      left -= count;
      newest.count -= count;
      if (newest.count === 0) this.cohorts.pop();
    }
    for (const cohort of restarted.reverse()) this.append(cohort);
  }

  private append(cohort: Cohort): void {
    const newest = this.cohorts.at(-1);
    const alike = newest?.effectiveMs === cohort.effectiveMs && newest.durationMs === cohort.durationMs;
    if (alike) newest.count += cohort.count;
    else this.cohorts.push(cohort);
  }

  /** A completed job releases the oldest reservation, whichever job made that. */
  private releaseOldest(): void {
    const [oldest] = this.cohorts;
    if (oldest && --oldest.count === 0) this.cohorts.shift();
  }
}
