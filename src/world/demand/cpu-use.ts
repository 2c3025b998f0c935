import { feeds, type MetricQuery } from "../../model/metrics-api.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Pod } from "../../state/pod.js";
import type { PodCohorts } from "./pod-cohorts.js";
import type { PodLoad } from "./pod-load.js";
import type { SeriesCursor } from "./series-cursor.js";
import type { ThrottleLog } from "./throttle-log.js";
import { type UsageReader, usageReadersFor } from "./usage-reader.js";

const CPU: MetricQuery = { type: "Resource", name: "cpu", container: null, selector: [] };

/** The cpu that one owner's pods want, as they are now. A delayed metrics API shows them as they were. */
export class CpuUse {
  readonly levels: readonly SeriesCursor[];
  private readonly readerOf: (template: PodTemplate) => UsageReader;
  private readonly isUneven: boolean;

  constructor(
    readonly loads: readonly PodLoad[],
    readonly pods: PodCohorts,
    private readonly throttles: ThrottleLog,
  ) {
    this.levels = loads.flatMap(({ levels }) => levels);
    this.readerOf = usageReadersFor(CPU, loads);
    this.isUneven = loads.some(({ servingPods }) => servingPods !== null);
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
  exceedsRequestAt(timeMs: number): boolean {
    const { pods } = this;
    for (const cohort of pods.all) {
      if (cohort.phase !== "running") continue;
      const reader = this.readerOf(cohort.template);
      if (reader.milliUsageAt(timeMs, cohort, pods.sharingPods) > reader.milliRequest) return true;
    }
    return false;
  }

  /** For pods within their requests: the first change at which one may not be, at most `steps` changes on. */
  withinRequestUntil(nowMs: number, steps: number): number {
    const [only, other] = this.levels;
    // More load never lowers what a pod wants, so with one series only a new peak needs a look.
    const level = other || this.isUneven ? undefined : only;
    let peak = level?.valueAt(nowMs) ?? -Infinity;
    let atMs = this.nextChangeAfter(nowMs);
    for (let step = 0; step < steps && atMs < this.pods.nextReviewMs; step++) {
      const value = level?.valueAt(atMs) ?? Infinity;
      if (value > peak && this.exceedsRequestAt(atMs)) break;
      if (level && value > peak) peak = value;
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
