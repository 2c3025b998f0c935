import { type Context, entriesOf, type Entry, given, refuseKeys } from "../../../input/build/context.js";
import type { BuildContext } from "../../../input/controller-input.js";
import type { Place } from "../../../input/place.js";
import { jobSource, type JobSourceInput } from "../../../input/schema/jobs.js";
import {
  type JobHistory,
  type JobRoute,
  type JobSourceSpec,
  poolCanRun,
  type RunnerRegistration,
  usualRunsOn,
} from "../../../model/github.js";
import { expectedJobs, type Horizon } from "../../../model/job-counts.js";
import { LIMITS } from "../../../model/limits.js";

type Pools = readonly RunnerRegistration[];

function routeTo(pool: RunnerRegistration | undefined): JobRoute {
  const repository = pool?.scope?.kind === "repository" ? pool.scope.name : null;
  if (!pool?.scaleSet) return { repository, runsOn: pool ? usualRunsOn(pool) : [] };
  const { name, labels } = pool.scaleSet;
  return { repository, runsOn: labels.length > 0 ? labels : [name] };
}

/** The entry's own word, then the file's, then the only pool's. */
function routeOf(input: JobSourceInput, pools: Pools, fromFile?: JobRoute): JobRoute {
  const fallback = routeTo(pools.length === 1 ? pools[0] : undefined);
  return {
    repository: input.repository ?? fromFile?.repository ?? fallback.repository,
    runsOn: input.runsOn ?? (fromFile?.runsOn.length ? fromFile.runsOn : fallback.runsOn),
  };
}

function describeRoute({ repository, runsOn }: JobRoute): string {
  return `runsOn [${runsOn.join(", ")}]${repository === null ? "" : ` in ${repository}`}`;
}

function canRun(pools: Pools, route: JobRoute): boolean {
  return route.runsOn.length > 0 && pools.some((pool) => poolCanRun(pool, route));
}

function buildHistory({ input, place }: Entry<JobSourceInput>, pools: Pools, { timeline }: Context): JobHistory[] {
  const read = timeline.jobFiles.get(place.path);
  if (!read) return [];
  const { jobs, originMs } = read;
  const routes = jobs.routes.map((route) => routeOf(input, pools, route));
  const usable = routes.map((route) => canRun(pools, route));
  const runnable = jobs.routeIndexes.map((_, index) => index).filter((index) => usable[jobs.routeIndexes[index] ?? 0]);
  const kept = runnable.filter((index) => (jobs.arrivalsMs[index] ?? 0) >= originMs);
  const refused = [...new Set(routes.filter((_, index) => !usable[index]).map(describeRoute))].slice(0, 3).join("; ");
  const fix = "Give runsOn and repository here to send them to a pool.";
  const [dropped, early] = [jobs.arrivalsMs.length - runnable.length, runnable.length - kept.length];
  if (runnable.length === 0) place.error(`no pool can run any job in the file (${refused}). ${fix}`);
  else if (dropped > 0) place.warn(`dropped ${dropped} of its jobs, which no pool can run (${refused}). ${fix}`);
  if (early > 0) place.warn(`dropped ${early} of its jobs, which arrive before start.`);
  const history = {
    arrivalsMs: Float64Array.from(kept, (index) => Math.round((jobs.arrivalsMs[index] ?? 0) - originMs)),
    durationsMs: Float64Array.from(kept, (index) => jobs.durationsMs[index] ?? 0),
    routeIndexes: kept.map((index) => jobs.routeIndexes[index] ?? 0),
    runNumbers: kept.map((index) => jobs.runNumbers[index] ?? 0),
    routes,
  };
  return [history];
}

function checkRoute(route: JobRoute, pools: Pools, place: Place): void {
  if (route.runsOn.length === 0)
    place.at("runsOn").error("missing. With several pools, say which labels these jobs need.");
  else if (!canRun(pools, route)) {
    const fix = "Check runsOn and repository against the pools' labels and scopes.";
    place.warn(
      `no pool can run these jobs (${describeRoute(route)}), so they only wait, and no summary counts them. ${fix}`,
    );
  }
}

function buildJobSource(entry: Entry<JobSourceInput>, pools: Pools, context: Context): JobSourceSpec[] {
  const { id, input, place } = entry;
  const { at, count = 1, perHour, duration, scale = 1, cancelAfter: cancelAfterMs = null } = input;
  if (given(input, "at", "perHour", "file").length !== 1) {
    place.error("needs exactly one of at (a burst), perHour (random arrivals) and file (a history).");
    return [];
  }
  if (at === undefined) refuseKeys(given(input, "count"), place, "applies only beside at. Use scale for more jobs.");
  if (input.file !== undefined) {
    refuseKeys(
      given(input, "duration"),
      place,
      "the file gives the durations. To name its field, use columns.duration.",
    );
    return buildHistory(entry, pools, context).map((history) => ({
      id,
      scale,
      cancelAfterMs,
      kind: "history",
      history,
    }));
  }
  refuseKeys(given(input, "columns", "timezone", "dateOrder", "decimal", "align"), place, "applies only beside file.");
  const route = routeOf(input, pools);
  checkRoute(route, pools, place);
  if (at !== undefined && at > context.timeline.durationMs) place.at("at").warn("is after the end of the run.");
  if (!duration) {
    place.at("duration").error("missing. Say how long each job runs, such as 10m.");
    return [];
  }
  if (perHour === undefined)
    return [{ id, scale, cancelAfterMs, kind: "burst", atMs: at ?? 0, count, duration, route }];
  return [
    {
      id,
      scale,
      cancelAfterMs,
      kind: "arrivals",
      perHour: context.series(perHour, place.at("perHour")),
      duration,
      route,
    },
  ];
}

export function buildJobs(context: BuildContext, pools: Pools, horizon: Horizon): JobSourceSpec[] {
  const entries = entriesOf(context.root.at("jobs"), jobSource);
  const declared = context.root.at("runners").items().length + (context.earlier.runnerWorkloads?.length ?? 0);
  if (entries.length > 0 && declared === 0)
    context.root.at("jobs").error("no pool could run them. Add one under runners.");
  // Where a pool has an error, routes cannot be judged.
  if (pools.length === 0 || pools.length < declared) return [];
  const jobs = entries.flatMap((entry) =>
    buildJobSource(entry, pools, context).map((spec) => ({ spec, place: entry.place })),
  );
  checkJobLimit(jobs, horizon);
  return jobs.map(({ spec }) => spec);
}

function checkJobLimit(jobs: readonly { spec: JobSourceSpec; place: Place }[], horizon: Horizon): void {
  let room: number = LIMITS.jobs;
  for (const { spec, place } of jobs) {
    room -= expectedJobs(spec, horizon, room);
    if (!(room < 0)) continue;
    place.error(
      `the run would pass the limit of ${LIMITS.jobs} jobs. Lower count, perHour or scale, or shorten the run.`,
    );
    return;
  }
}
