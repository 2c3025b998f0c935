import { LIMITS } from "../../model/limits.js";
import { expectedJobs } from "../../model/runners/job-counts.js";
import type { JobSourceSpec } from "../../model/runners/spec.js";
import type { Scenario } from "../../model/scenario.js";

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

export function checkJobLimit(jobs: readonly { spec: JobSourceSpec; place: Place }[], scenario: Scenario): void {
  let room: number = LIMITS.jobs;
  for (const { spec, place } of jobs) {
    room -= expectedJobs(spec, scenario, room);
    if (!(room < 0)) continue;
    place.error(
      `the run would pass the limit of ${LIMITS.jobs} jobs. Lower count, perHour or scale, or shorten the run.`,
    );
    return;
  }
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
