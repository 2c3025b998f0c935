import type { WorkloadSpec } from "../../model/workloads.js";
import { BatchJob } from "./batch-job.js";
import { CronJob } from "./cron-job.js";
import { DaemonSet } from "./daemon-set.js";
import { Deployment } from "./deployment.js";
import { Job } from "./job.js";
import { ScaledJobs } from "./scaled-jobs.js";
import { StatefulSet } from "./stateful-set.js";
import type { Workload, WorkloadContext } from "./workload.js";

const CONTROLLERS = { Deployment, StatefulSet, DaemonSet, Job, CronJob: Job, ScaledJob: ScaledJobs, Pod: Job };

export function createWorkload(spec: WorkloadSpec, context: WorkloadContext): Workload {
  const { batch } = spec;
  if (!batch) return new CONTROLLERS[spec.kind](spec, context);
  return batch.cron ? new CronJob(spec, batch, batch.cron, context) : new BatchJob(spec, batch, context);
}
