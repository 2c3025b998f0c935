import type { Series } from "./series.js";

export interface RunnerScope {
  kind: "repository" | "organization" | "enterprise";
  name: string;
}

/** Where a job comes from and what it asks for. */
export interface JobRoute {
  /** `owner/name`; null when nothing names one, and then any pool's scope will do. */
  repository: string | null;
  runsOn: readonly string[];
}

export type JobDuration = { fixedMs: number } | { medianMs: number; p95Ms: number };

/** A job history as columns, sorted by arrival. Times count from the run's 0s. */
export interface JobHistory {
  arrivalsMs: Float64Array;
  durationsMs: Float64Array;
  /** Indexes into `routes`. */
  routeIndexes: Uint32Array;
  /** Jobs of one workflow run share a number. */
  runNumbers: Uint32Array;
  routes: readonly JobRoute[];
}

/** `id` is the entry's own, or its index. `scale` multiplies the number of jobs and is not yet applied. */
export type JobSourceSpec = { id: string; scale: number; cancelAfterMs: number | null } & (
  | { kind: "burst"; atMs: number; count: number; duration: JobDuration; route: JobRoute }
  | { kind: "arrivals"; perHour: Series; duration: JobDuration; route: JobRoute }
  | { kind: "history"; history: JobHistory }
);

export const SELF_HOSTED = "self-hosted";

/** GitHub ignores case in labels and in the names of owners and repositories. */
export function sameName(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

export function scopeCovers(scope: RunnerScope | null, repository: string | null): boolean {
  if (scope === null || repository === null || scope.kind === "enterprise") return true;
  return sameName(scope.name, scope.kind === "repository" ? repository : (repository.split("/")[0] ?? ""));
}

/** The labels of `runsOn` that are not on offer, whatever their case. */
export function labelsLacking(offered: readonly string[], runsOn: readonly string[]): string[] {
  return runsOn.filter((label) => !offered.some((other) => sameName(label, other)));
}

/** A pool of runners as GitHub knows it. */
export interface RunnerRegistration {
  id: string;
  /** Null when the scenario names none: the pool then serves every repository. */
  scope: RunnerScope | null;
  /** As declared, without those that GitHub adds. */
  labels: readonly string[];
  /** Those that GitHub adds to a runner outside a scale set, such as `self-hosted`, `linux` and `x64`. */
  defaultLabels: readonly string[];
  scaleSet: { name: string; labels: readonly string[] } | null;
}

/** The labels under which GitHub knows the pool's runners. */
export function offeredLabels({ labels, defaultLabels, scaleSet }: RunnerRegistration): readonly string[] {
  return scaleSet ? [scaleSet.name, ...scaleSet.labels] : [...defaultLabels, ...labels];
}

/** What a workflow writes to ask for a pool outside a scale set. */
export function usualRunsOn({ labels, defaultLabels }: RunnerRegistration): string[] {
  return [...new Set([...defaultLabels.filter((label) => label === SELF_HOSTED), ...labels])];
}

/** Whether GitHub would hand such a job to one of the pool's runners. Its autoscaler may still overlook the job. */
export function poolCanRun(pool: RunnerRegistration, route: JobRoute): boolean {
  return scopeCovers(pool.scope, route.repository) && labelsLacking(offeredLabels(pool), route.runsOn).length === 0;
}

/** Why one pool cannot run a job. */
export interface PoolMismatch {
  pool: string;
  outOfScope: boolean;
  missingLabels: readonly string[];
}
