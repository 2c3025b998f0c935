import type { MetricFailure } from "./decisions.js";

/** Pods that look the same to one metric. Amounts are for each pod, in whole thousandths. */
export interface PodSample {
  count: number;
  state: "counted" | "missing" | "unready";
  milliUsage: number;
  milliRequest: number;
}

/** For a Resource, ContainerResource or Pods metric. Pods that are being deleted are left out. */
export interface PodsReading {
  samples: readonly PodSample[];
  /** A container that states no request for the resource. */
  withoutRequest: string | null;
}

/** For an Object or External metric. */
export interface ValueReading {
  milliValue: number;
  readyPods: number;
  /** Whether the selector finds any pod at all. */
  hasPods: boolean;
}

export type MetricReading = PodsReading | ValueReading | MetricFailure;

export const UNDESCRIBED: MetricFailure = { problem: "Undescribed", culprit: null };
export const OUTAGE: MetricFailure = { problem: "Outage", culprit: null };

export function toMilli(value: number): number {
  return Math.round(value * 1000);
}
