import { Phase, type Clock } from "../../engine/clock.js";
import type { JobRoute, JobSourceSpec } from "../../model/github.js";
import type { Horizon } from "../../model/job-counts.js";
import { arrivalsOf, type Arrival } from "./arrivals.js";

/** Gives equal routes one object, so that a thousand bursts alike are matched and counted as one kind of job. */
function routeInterner(): (route: JobRoute) => JobRoute {
  const byObject = new Map<JobRoute, JobRoute>();
  const byText = new Map<string, JobRoute>();
  return (route) => {
    const known = byObject.get(route);
    if (known) return known;
    const text = JSON.stringify([route.repository, route.runsOn]);
    const shared = byText.get(text) ?? route;
    byText.set(text, shared);
    byObject.set(route, shared);
    return shared;
  };
}

/** Hands each job to `submit` when it arrives, with a run number that no other source uses. */
export function feedJobs(
  clock: Clock,
  sources: readonly JobSourceSpec[],
  horizon: Horizon,
  submit: (arrival: Arrival, source: JobSourceSpec) => void,
): void {
  const intern = routeInterner();
  for (const [index, source] of sources.entries()) {
    const arrivals = arrivalsOf(source, horizon);
    let next = arrivals.next();
    const release = (): void => {
      for (; !next.done && next.value.atMs <= clock.nowMs; next = arrivals.next()) {
        const { atMs, durationMs, route, runNumber } = next.value;
        const uniqueRun = runNumber === null ? null : runNumber * sources.length + index;
        submit({ atMs, durationMs, route: intern(route), runNumber: uniqueRun }, source);
      }
      if (!next.done) clock.at(next.value.atMs, Phase.Scenario, release);
    };
    if (!next.done) clock.at(next.value.atMs, Phase.Scenario, release);
  }
}
