/** What the first rule of a `podFailurePolicy` that matches the condition DisruptionTarget does. */
export type DisruptionAction = "Count" | "Ignore" | "FailJob";

export interface JobSpec {
  parallelism: number;
  /** Null for a Job that makes no more pods once one has succeeded. */
  completions: number | null;
  backoffLimit: number;
  activeDeadlineMs: number | null;
  onDisruption: DisruptionAction;
  /** `podReplacementPolicy: Failed`, which a `podFailurePolicy` implies: a lost pod keeps its place until it is gone. */
  replacesOnceGone: boolean;
}

export interface CronJobSpec {
  schedule: string;
  timeZone: string;
  concurrencyPolicy: "Allow" | "Forbid" | "Replace";
  startingDeadlineMs: number | null;
}

/** A Job under the Job controller's rules, or with `cron` the Jobs of a CronJob. */
export interface BatchSpec {
  job: JobSpec;
  cron: CronJobSpec | null;
  suspend: boolean;
}
