import type { HpaBehavior } from "../../../model/hpa-behavior.js";
import type { HpaMetric, SamplingRules } from "../../../model/metrics-api.js";

/** With the API server's defaults filled in. */
export interface HpaSpec {
  /** The id of the workload that it scales, which may not exist. */
  target: string;
  minReplicas: number;
  maxReplicas: number;
  metrics: readonly HpaMetric[];
  /** Null takes the controller's older path. */
  behavior: HpaBehavior | null;
}

export interface HpaControllerSpec extends SamplingRules {
  syncPeriodMs: number;
  tolerance: number;
  scaleToZero: boolean;
  downscaleStabilizationMs: number;
}

export interface Health {
  status: "Healthy" | "Progressing" | "Degraded" | "Unknown";
  message: string;
}
