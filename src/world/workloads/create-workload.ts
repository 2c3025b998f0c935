import type { WorkloadSpec } from "../../model/workloads.js";
import { DaemonSet } from "./daemon-set.js";
import { Deployment } from "./deployment.js";
import { OneOff } from "./one-off.js";
import { StatefulSet } from "./stateful-set.js";
import type { Workload, WorkloadServices } from "./workload.js";

const CONTROLLERS = { Deployment, StatefulSet, DaemonSet, Job: OneOff, Pod: OneOff };

export function createWorkload(spec: WorkloadSpec, services: WorkloadServices): Workload {
  return new CONTROLLERS[spec.kind](spec, services);
}
