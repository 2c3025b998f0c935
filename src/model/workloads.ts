import type { BatchSpec } from "./batch.js";
import { inNamespace, LabelIndex, withNamespace } from "./label-index.js";
import type { Selector } from "./labels.js";
import type { PodTemplate } from "./pod-template.js";
import type { Series } from "./series.js";
import type { ClaimTemplate } from "./storage.js";

/** An Argo Rollout, a lone ReplicaSet and the owner of imported pods with a custom controller all act as a Deployment. */
export type WorkloadKind = "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob" | "ScaledJob" | "Pod";

export type CountOrPercent = { count: number } | { percent: number };

export type Strategy =
  { type: "RollingUpdate"; maxSurge: CountOrPercent; maxUnavailable: CountOrPercent } | { type: "Recreate" };

/** A pod from a cluster dump. */
export interface InitialPod {
  name: string;
  template: PodTemplate;
  /** Null when it is pending. Otherwise a node of the scenario, on which it stays whether or not it fits. */
  node: string | null;
  ageMs: number;
  ready: boolean;
  /** For a CronJob's pod, the name of its Job. */
  job?: string;
}

export interface WorkloadSpec {
  /** `name`, or `namespace/name` outside `default`. */
  id: string;
  name: string;
  kind: WorkloadKind;
  /** The kind in its pods' controller reference: `ReplicaSet` for a Deployment or Rollout, null for a bare pod. */
  controllerKind: string | null;
  /** Null under an HPA that is to pick the first count, for a DaemonSet, and beside `batch`. */
  replicas: Series | null;
  template: PodTemplate;
  selector: Selector;
  strategy: Strategy;
  minReadyMs: number;
  podManagementPolicy: "OrderedReady" | "Parallel";
  claimTemplates: readonly ClaimTemplate[];
  /** `persistentVolumeClaimRetentionPolicy: { whenScaled: Delete }`. */
  deletesClaimsWhenScaled: boolean;
  /** Null for other kinds than Job and CronJob, and for a Job that simply runs `replicas` pods once. */
  batch: BatchSpec | null;
  startupMs: number;
  shutdownMs: number;
  runMs: number | null;
  ageMs: number;
  placement: readonly { node: string; count: number }[];
  /** They count toward `replicas`; any others are made from `template`. */
  initialPods: readonly InitialPod[];
}

export interface PdbSpec {
  /** Like a workload's id. An inline `pdb` has its workload's. */
  id: string;
  namespace: string;
  selector: Selector | null;
  /** Null when the budget states neither field, which protects nothing. */
  rule: { minAvailable: CountOrPercent } | { maxUnavailable: CountOrPercent } | null;
  /** `unhealthyPodEvictionPolicy: AlwaysAllow`. */
  alwaysEvictsUnhealthy: boolean;
}

/** Whether it has a `scale` subresource, as an autoscaler needs. */
export function hasScale({ kind }: Pick<WorkloadSpec, "kind">): boolean {
  return kind === "Deployment" || kind === "StatefulSet";
}

/** Returns a look-up of the workloads whose pods a selector matches. */
export function workloadFinder(
  workloads: readonly WorkloadSpec[],
): (namespace: string, selector: Selector | null) => WorkloadSpec[] {
  const index = new LabelIndex<WorkloadSpec>();
  for (const workload of workloads) index.add(workload, withNamespace(workload.template));
  return (namespace, selector) => index.selectedBy(inNamespace(namespace, selector));
}
