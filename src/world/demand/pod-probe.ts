import type { MetricFailure } from "../../model/hpa/decisions.js";
import { feeds } from "../../model/hpa/feeds.js";
import { OUTAGE, UNDESCRIBED, type MetricReading, type PodSample } from "../../model/hpa/readings.js";
import type { HpaMetric } from "../../model/hpa/spec.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Census, Cohort } from "./census.js";
import type { Level } from "./level.js";
import { metersFor, type Meter } from "./meter.js";
import type { PodLoad, SampledPod } from "./pod-load.js";
import type { Selection } from "./selection.js";

interface MeteredPods {
  census: Census;
  loads: readonly PodLoad[];
  meterOf: (template: PodTemplate) => Meter;
}

/** A sample, with what it takes to bring its usage up to date. */
interface Row extends PodSample, SampledPod {
  meter: Meter;
  sharingPods: number;
}

function rowOf(cohort: Cohort, count: number, state: Row["state"], meter: Meter, { sharingPods }: Census): Row {
  const { sampledReady, sampledAgeMs } = cohort;
  const { milliRequest } = meter;
  return { count, state, milliUsage: 0, milliRequest, sampledReady, sampledAgeMs, meter, sharingPods };
}

/**
 * Reads a Resource, ContainerResource or Pods metric. Load changes far more often than pods do, so the probe
 * keeps its list of samples and is itself the reading, which holds until the next one.
 */
export class PodProbe {
  samples: Row[] = [];
  withoutRequest: string | null = null;
  /** Until then, time alone changes no pod's standing. */
  foreseeableUntilMs = 0;
  private failure: MetricFailure | null = null;
  private levels: readonly Level[] = [];
  private revision = -1;
  private readonly owners: MeteredPods[] = [];

  constructor(
    private readonly metric: HpaMetric,
    private readonly selection: Selection,
    private readonly delayMs: number,
  ) {}

  read(nowMs: number): MetricReading {
    if (this.revision !== this.selection.revision || nowMs >= this.foreseeableUntilMs) this.listPods(nowMs);
    const sampleMs = nowMs - this.delayMs;
    for (const level of this.levels) if (level.inOutageAt(sampleMs)) return OUTAGE;
    for (const row of this.samples) {
      if (row.state === "counted") row.milliUsage = row.meter.milliUsageAt(sampleMs, row, row.sharingPods);
    }
    return this.failure ?? this;
  }

  private listPods(nowMs: number): void {
    if (this.owners.length < this.selection.owners.length) this.meterNewOwners();
    this.samples = [];
    this.withoutRequest = null;
    this.failure = this.owners.some(({ loads }) => loads.length > 0) ? null : UNDESCRIBED;
    this.revision = this.selection.revision;
    this.foreseeableUntilMs = Infinity;
    for (const owner of this.owners) {
      owner.census.advanceTo(nowMs);
      this.foreseeableUntilMs = Math.min(this.foreseeableUntilMs, owner.census.nextReviewMs);
      const silent = this.silentPods(owner, nowMs - this.delayMs);
      for (const cohort of owner.census.cohorts) {
        if (cohort.phase !== "gone" && this.selection.includes(cohort.template))
          this.list(cohort, owner, silent?.get(cohort) ?? 0);
      }
    }
  }

  private silentPods({ census, loads }: MeteredPods, sampleMs: number): Map<Cohort | null, number> | null {
    let count = 0;
    for (const { missingPods } of loads) {
      if (!missingPods) continue;
      count = Math.max(count, Math.floor(missingPods.valueAt(sampleMs)));
      this.foreseeableUntilMs = Math.min(this.foreseeableUntilMs, missingPods.nextStepAfter(sampleMs) + this.delayMs);
    }
    return count > 0 ? census.newestSharers(count) : null;
  }

  private list(cohort: Cohort, owner: MeteredPods, silent: number): void {
    const meter = owner.meterOf(cohort.template);
    // Even a pod that is being deleted must have the container and the request.
    if (meter.lacksContainer && cohort.sampled)
      this.failure ??= { problem: "UnknownContainer", culprit: this.metric.container };
    this.withoutRequest ??= meter.withoutRequest;
    if (cohort.phase === "terminating") return;
    if (silent > 0) this.samples.push(rowOf(cohort, silent, "missing", meter, owner.census));
    this.samples.push(rowOf(cohort, cohort.count - silent, this.stateOf(cohort, owner), meter, owner.census));
  }

  private stateOf({ phase, sampled, cpuTrusted }: Cohort, { loads }: MeteredPods): Row["state"] {
    if (phase === "pending") return "unready";
    // Every running pod has a cpu and a memory sample, but a custom metric comes only from those that export it.
    if (!sampled || (this.metric.type === "Pods" && loads.length === 0)) return "missing";
    return cpuTrusted || this.metric.name !== "cpu" ? "counted" : "unready";
  }

  private meterNewOwners(): void {
    for (const owner of this.selection.owners.slice(this.owners.length)) {
      const loads = owner.loads.filter(({ spec }) => feeds(spec, this.metric));
      this.owners.push({ census: owner.census, loads, meterOf: metersFor(this.metric, loads) });
    }
    this.levels = this.owners.flatMap(({ loads }) => loads.flatMap(({ levels }) => levels));
  }
}
