import type { Selector } from "../labels.js";

/** As the API server stores it: which field is set decides, not always `type`. Values are whole thousandths. */
export interface HpaTarget {
  type: "Utilization" | "Value" | "AverageValue";
  averageUtilization: number | null;
  averageMilliValue: number | null;
  milliValue: number | null;
}

export interface HpaMetric {
  type: "Resource" | "ContainerResource" | "Pods" | "Object" | "External";
  /** The resource's or the metric's name. */
  name: string;
  /** Only for ContainerResource. */
  container: string | null;
  /** Empty when none is given. */
  selector: Selector;
  target: HpaTarget;
}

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

export interface HpaControllerSpec {
  syncPeriodMs: number;
  tolerance: number;
  downscaleStabilizationMs: number;
  cpuInitializationPeriodMs: number;
  initialReadinessDelayMs: number;
  metricsWindowMs: number;
  metricsDelayMs: number;
}
