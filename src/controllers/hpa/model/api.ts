import type { MetricsAdapter, OpeningValues } from "../../../model/metrics-api.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import type { HpaSpec } from "./spec.js";

/** An HPA that another controller writes. It does not exist until the first `apply`. */
export interface OwnedHpa {
  /** Updates it in place, or makes a new one with no history. */
  apply(spec: HpaSpec): void;
  delete(): void;
}

export interface HpaApi {
  /** Call before any pod exists. */
  own(target: string, adapter: MetricsAdapter): OwnedHpa;
  /** The count that such an HPA would start the workload with. */
  firstCount(spec: HpaSpec, workload: WorkloadSpec, opening: OpeningValues): number;
}

declare module "../../../model/controllers.js" {
  interface Apis {
    hpas: HpaApi;
  }
}
