import { feeds, type MetricQuery } from "../../model/metrics-api.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod } from "../../state/pod.js";
import type { PodCohorts } from "./pod-cohorts.js";
import type { PodLoad } from "./pod-load.js";
import type { SeriesCursor } from "./series-cursor.js";
import type { ThrottleLog } from "./throttle-log.js";
import { usageReadersFor, type UsageReader } from "./usage-reader.js";

const CPU: MetricQuery = { type: "Resource", name: "cpu", container: null, selector: [] };

/** When a series is highest in a stretch of its steps. */
class Peak {
  atMs = 0;
  untilMs = 0;

  constructor(readonly level: SeriesCursor) {}

  findFrom(fromMs: number, steps: number): void {
    const { level } = this;
    let highest = -Infinity;
    let timeMs = fromMs;
    for (let step = 0; step < steps && timeMs !== Infinity; step++, timeMs = level.nextStepAfter(timeMs)) {
      const value = level.valueAt(timeMs);
      if (value <= highest) continue;
      highest = value;
      this.atMs = timeMs;
    }
    this.untilMs = timeMs;
  }
}

/** The cpu that one owner's pods want, as they are now. A delayed metrics API shows them as they were. */
export class CpuUse {
  readonly levels: readonly SeriesCursor[];
  private readonly readerOf: (template: PodTemplate) => UsageReader;
  private readonly isUneven: boolean;
  /** Null unless one series makes all of the load. */
  private readonly peak: Peak | null;

  constructor(
    readonly loads: readonly PodLoad[],
    readonly pods: PodCohorts,
    private readonly throttles: ThrottleLog,
  ) {
    this.levels = loads.flatMap(({ levels }) => levels);
    this.readerOf = usageReadersFor(CPU, loads);
    this.isUneven = loads.some(({ servingPods }) => servingPods !== null);
    const [only, other] = this.levels;
    this.peak = only && !other && !this.isUneven ? new Peak(only) : null;
  }

  static feeds({ spec }: PodLoad): boolean {
    return feeds(spec, CPU);
  }

  /** Up to the pod's limits. */
  milliWanted(pod: Pod, nowMs: number): number {
    const { pods } = this;
    pods.advanceTo(nowMs);
    const cohort = pods.cohortOf(pod);
    if (cohort?.phase !== "running") return 0;
    return this.readerOf(pod.template).milliUsageAt(nowMs, cohort, pods.sharingPods, this.rankOf(pod));
  }

  /** Its place among the ready pods, oldest first, where that matters. */
  rankOf(pod: Pod): number {
    return this.isUneven ? this.pods.rankOf(pod) : 0;
  }

  /** Whether a pod wants more than it requests at that time, if no pod changes first. */
  private exceedsRequestAt(timeMs: number): boolean {
    const { pods } = this;
    for (const cohort of pods.all) {
      if (cohort.phase !== "running") continue;
      const reader = this.readerOf(cohort.template);
      if (reader.milliUsageAt(timeMs, cohort, pods.sharingPods) > reader.milliRequest) return true;
    }
    return false;
  }

  /** The first change at which a pod may want more than it requests, at most `steps` changes on. Now, if one does. */
  withinRequestUntil(nowMs: number, steps: number): number {
    const { pods, peak } = this;
    if (peak && peak.untilMs <= nowMs) peak.findFrom(nowMs, steps);
    // More load never lowers what a pod wants, so pods that get through the peak get through all around it.
    if (peak && !this.exceedsRequestAt(peak.atMs)) return Math.min(peak.untilMs, pods.nextReviewMs);
    let atMs = nowMs;
    let highest = -Infinity;
    for (let step = 0; step <= steps && atMs < pods.nextReviewMs; step++) {
      const value = peak?.level.valueAt(atMs) ?? Infinity;
      if (value > highest && this.exceedsRequestAt(atMs)) break;
      if (peak && value > highest) highest = value;
      atMs = this.nextChangeAfter(atMs);
    }
    return atMs;
  }

  /** The next time at which what a pod wants can change though no pod does. */
  nextChangeAfter(timeMs: number): number {
    let nextMs = this.pods.nextReviewMs;
    for (const level of this.levels) nextMs = Math.min(nextMs, level.nextStepAfter(timeMs));
    return nextMs;
  }

  /** What the ready pods use, divided by their requests. */
  utilization(nowMs: number): number | null {
    const { pods, throttles } = this;
    pods.advanceTo(nowMs);
    let usage = 0;
    let requests = 0;
    for (const cohort of pods.all) {
      if (!cohort.ready) continue;
      const reader = this.readerOf(cohort.template);
      if (!this.isUneven) usage += cohort.count * reader.milliUsageAt(nowMs, cohort, pods.sharingPods);
      requests += cohort.count * reader.milliRequest;
    }
    if (this.isUneven) for (const pod of pods.oldestReady(Infinity)) usage += this.milliWanted(pod, nowMs);
    for (const [pod, share] of throttles.latest) {
      if (pod.ready) usage -= Math.round(this.milliWanted(pod, nowMs) * (1 - share));
    }
    return requests > 0 ? usage / requests : null;
  }
}
