import type { HpaMetric, SamplingRules } from "../../../model/metrics-api.js";

export interface ScalingPolicy {
  type: "Pods" | "Percent";
  value: number;
  periodMs: number;
}

export interface ScalingRules {
  stabilizationWindowMs: number;
  selectPolicy: "Max" | "Min" | "Disabled";
  policies: readonly ScalingPolicy[];
}

/** With the API server's defaults filled in. */
export interface HpaSpec {
  /** The id of the workload that it scales, which may not exist. */
  target: string;
  minReplicas: number;
  maxReplicas: number;
  metrics: readonly HpaMetric[];
  /** Null takes the controller's older path. */
  behavior: { scaleUp: ScalingRules; scaleDown: ScalingRules } | null;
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
