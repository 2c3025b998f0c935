import { toMilli } from "../../model/metrics-api.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Series } from "../../model/series.js";
import type { Cohort } from "./pod-cohorts.js";
import { SeriesCursor } from "./series-cursor.js";

export type SampledPod = Pick<Cohort, "sampledReady" | "sampledAgeMs">;

/** What one `metrics` entry puts on a workload's pods. */
export class PodLoad {
  readonly total: SeriesCursor | null;
  readonly perPod: SeriesCursor | null;
  readonly missingPods: SeriesCursor | null;
  readonly servingPods: SeriesCursor | null;
  readonly levels: readonly SeriesCursor[];
  private readonly warmup: PodMetricSpec["warmup"];

  constructor(
    readonly spec: PodMetricSpec,
    seed: number,
  ) {
    const levelOf = (series: Series | null): SeriesCursor | null => series && new SeriesCursor(series, seed);
    this.total = levelOf(spec.total);
    this.perPod = levelOf(spec.perPod);
    this.missingPods = levelOf(spec.missingPods);
    this.servingPods = levelOf(spec.servingPods);
    this.warmup = spec.warmup;
    this.levels = [this.total, this.perPod, this.missingPods, this.servingPods].filter((level) => level !== null);
  }

  inOutageAt(timeMs: number): boolean {
    return this.levels.some((level) => level.inOutageAt(timeMs));
  }

  /** How many of the ready pods share the total. */
  servingAt(timeMs: number, readyPods: number): number {
    return this.servingPods ? Math.min(readyPods, Math.floor(this.servingPods.valueAt(timeMs))) : readyPods;
  }

  /** One ready pod's part of the total. `rank` is its place among the ready pods, oldest first. */
  milliShareAt(timeMs: number, readyPods: number, rank: number): number {
    const serving = this.servingAt(timeMs, readyPods);
    return this.total && rank < serving ? Math.ceil(toMilli(this.total.valueAt(timeMs)) / serving) : 0;
  }

  /** On one running pod. */
  milliUsageAt(timeMs: number, pod: SampledPod, readyPods: number, rank: number): number {
    const { perPod, warmup } = this;
    let usage = perPod ? toMilli(perPod.valueAt(timeMs)) : 0;
    if (pod.sampledReady) usage += this.milliShareAt(timeMs, readyPods, rank);
    if (warmup && pod.sampledAgeMs < warmup.forMs) usage += toMilli(warmup.extra);
    return usage;
  }
}

/** How long each of their warm-ups lasts, shortest first. */
export function warmupsOf(loads: readonly PodLoad[]): number[] {
  return loads.flatMap(({ spec }) => spec.warmup?.forMs ?? []).sort((a, b) => a - b);
}
