import type { WorkloadSpec } from "../../model/workloads.js";
import { DaemonSet } from "./daemon-set.js";
import { Deployment } from "./deployment.js";
import { Job } from "./job.js";
import { StatefulSet } from "./stateful-set.js";
import type { Workload, WorkloadContext } from "./workload.js";

const CONTROLLERS = { Deployment, StatefulSet, DaemonSet, Job: Job, Pod: Job };

export function createWorkload(spec: WorkloadSpec, context: WorkloadContext): Workload {
  return new CONTROLLERS[spec.kind](spec, context);
}
