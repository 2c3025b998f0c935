import type { JobRoute, RunnerPoolSpec, RunnerScope } from "./spec.js";

export const SELF_HOSTED = "self-hosted";

/** GitHub gives these to every runner outside a scale set. The autoscaler knows only the first. */
const AUTOMATIC_LABELS = [SELF_HOSTED, "linux", "x64"];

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

/** The labels under which GitHub knows the pool's runners. */
export function offeredLabels({ labels, scaleSet }: RunnerPoolSpec): readonly string[] {
  if (scaleSet === null) return [...AUTOMATIC_LABELS, ...labels];
  return scaleSet.labels.length > 0 ? scaleSet.labels : [scaleSet.name];
}

/** Whether GitHub would hand such a job to one of the pool's runners. Its autoscaler may still overlook the job. */
export function poolCanRun(pool: RunnerPoolSpec, route: JobRoute): boolean {
  return scopeCovers(pool.scope, route.repository) && labelsLacking(offeredLabels(pool), route.runsOn).length === 0;
}

/** The labels of `runsOn` that keep the queue metric from counting a job. Unlike GitHub, it minds their case. */
export function undeclaredLabels(pool: RunnerPoolSpec, runsOn: readonly string[]): string[] {
  return runsOn.filter((label) => label !== SELF_HOSTED && !pool.labels.includes(label));
}

/** The labels of `runsOn` that keep the webhook server from reserving a runner of this pool. */
export function labelsUnknownToWebhook(pool: RunnerPoolSpec, runsOn: readonly string[]): string[] {
  return labelsLacking([SELF_HOSTED, ...pool.labels], runsOn);
}
