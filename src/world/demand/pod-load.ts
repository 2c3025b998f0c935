import { toMilli } from "../../model/hpa/readings.js";
import type { PodMetricSpec } from "../../model/metrics.js";
import type { Series } from "../../model/series.js";
import type { Cohort } from "./census.js";
import { Level } from "./level.js";

export type SampledPod = Pick<Cohort, "sampledReady" | "sampledAgeMs">;

/** What one `metrics` entry puts on a workload's pods. */
export class PodLoad {
  readonly total: Level | null;
  readonly perPod: Level | null;
  readonly missingPods: Level | null;
  readonly levels: readonly Level[];

  constructor(
    readonly spec: PodMetricSpec,
    seed: number,
  ) {
    const levelOf = (series: Series | null): Level | null => series && new Level(series, seed);
    this.total = levelOf(spec.total);
    this.perPod = levelOf(spec.perPod);
    this.missingPods = levelOf(spec.missingPods);
    this.levels = [this.total, this.perPod, this.missingPods].filter((level) => level !== null);
  }

  inOutageAt(timeMs: number): boolean {
    for (const level of this.levels) if (level.inOutageAt(timeMs)) return true;
    return false;
  }

  /** On one running pod, while `sharingPods` are ready. */
  milliUsageAt(timeMs: number, pod: SampledPod, sharingPods: number): number {
    const { total, perPod, spec } = this;
    let usage = perPod ? toMilli(perPod.valueAt(timeMs)) : 0;
    if (total && pod.sampledReady) usage += Math.ceil(toMilli(total.valueAt(timeMs)) / sharingPods);
    if (spec.warmup && pod.sampledAgeMs < spec.warmup.forMs) usage += toMilli(spec.warmup.extra);
    return usage;
  }
}
