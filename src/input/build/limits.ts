import { LIMITS } from "../../model/limits.js";
import type { JobSourceSpec } from "../../model/runners/spec.js";
import type { Scenario } from "../../model/scenario.js";
import { readSeries } from "../../model/series-reader.js";
import type { Place } from "../place.js";

export interface Share {
  amount: number;
  place: Place;
}

/** Blames the largest share. */
export function checkTotal(shares: readonly Share[], limit: number, things: string, mend: string): void {
  const total = shares.reduce((sum, { amount }) => sum + amount, 0);
  if (!(total > limit)) return;
  const largest = shares.reduce((most, share) => (share.amount > most.amount ? share : most));
  largest.place.error(`there would be ${Math.round(total)} ${things}, above the limit of ${limit}. ${mend}`);
}

const RATE_SAMPLES = 1000;

function jobCount(spec: JobSourceSpec, { durationMs, seed }: Scenario): number {
  if (spec.kind === "burst") return spec.atMs > durationMs ? 0 : spec.count * spec.scale;
  if (spec.kind === "history") return spec.history.arrivalsMs.length * spec.scale;
  if (Number.isNaN(durationMs)) return 0;
  const rate = readSeries(spec.perHour, seed);
  let sum = 0;
  for (let sample = 0; sample < RATE_SAMPLES; sample++)
    sum += rate.heldValueAt(Math.floor((durationMs * sample) / RATE_SAMPLES));
  return (sum / RATE_SAMPLES) * (durationMs / 3_600_000) * spec.scale;
}

export function checkJobLimit(jobs: readonly { spec: JobSourceSpec; place: Place }[], scenario: Scenario): void {
  const shares = jobs.map(({ spec, place }) => ({ amount: jobCount(spec, scenario), place }));
  checkTotal(shares, LIMITS.jobs, "jobs", "Lower the count, the rate or the duration.");
}

export function checkTickLimit(scenario: Scenario, root: Place): void {
  const { durationMs, hpas, runners, nodeGroups, clusterAutoscaler, hpaController, runnerController } = scenario;
  const periods: { ms: number; place: Place }[] = [];
  if (hpas.length > 0) periods.push({ ms: hpaController.syncPeriodMs, place: root.at("hpaController", "syncPeriod") });
  if (runners.some(({ autoscaler }) => autoscaler)) {
    periods.push({ ms: runnerController.syncPeriodMs, place: root.at("runnerController", "syncPeriod") });
  }
  if (clusterAutoscaler && nodeGroups.length > 0) {
    periods.push({ ms: clusterAutoscaler["scan-interval"], place: root.at("clusterAutoscaler", "scan-interval") });
  }
  // Passes that fall together are one tick, so a period that is a multiple of another adds none.
  const distinct = periods.filter(({ ms }, index) =>
    periods.every((other, otherIndex) => ms % other.ms !== 0 || (ms === other.ms && index <= otherIndex)),
  );
  const shares = distinct.map(({ ms, place }) => ({ amount: Math.floor(durationMs / ms) + 1, place }));
  checkTotal(shares, LIMITS.ticks, "ticks", "Lengthen this period, or shorten the duration.");
}
