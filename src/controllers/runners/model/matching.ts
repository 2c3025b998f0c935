import { labelsLacking, SELF_HOSTED } from "../../../model/github.js";
import type { RunnerPoolSpec } from "./spec.js";

/** The labels of `runsOn` that keep the queue metric from counting a job. Unlike GitHub, it minds their case. */
export function undeclaredLabels(pool: RunnerPoolSpec, runsOn: readonly string[]): string[] {
  return runsOn.filter((label) => label !== SELF_HOSTED && !pool.labels.includes(label));
}

/** The labels of `runsOn` that keep the webhook server from reserving a runner of this pool. */
export function labelsUnknownToWebhook(pool: RunnerPoolSpec, runsOn: readonly string[]): string[] {
  return labelsLacking([SELF_HOSTED, ...pool.labels], runsOn);
}
