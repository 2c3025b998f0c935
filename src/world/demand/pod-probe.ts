import {
  feeds,
  OUTAGE,
  UNDESCRIBED,
  type HpaMetric,
  type MetricFailure,
  type MetricReading,
  type PodSample,
} from "../../model/metrics-api.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { PodCohorts, Cohort } from "./pod-cohorts.js";
import type { SeriesCursor } from "./series-cursor.js";
import { usageReadersFor, type UsageReader } from "./usage-reader.js";
import type { PodLoad, SampledPod } from "./pod-load.js";
import type { Selection } from "./selection.js";

interface ReadPods {
  cohorts: PodCohorts;
  loads: readonly PodLoad[];
  readerOf: (template: PodTemplate) => UsageReader;
}

/** A sample, with what it takes to bring its usage up to date. */
interface Row extends PodSample, SampledPod {
  reader: UsageReader;
  sharingPods: number;
}

function rowOf(
  cohort: Cohort,
  count: number,
  state: Row["state"],
  reader: UsageReader,
  { sharingPods }: PodCohorts,
): Row {
  const { sampledReady, sampledAgeMs } = cohort;
  const { milliRequest } = reader;
  return { count, state, milliUsage: 0, milliRequest, sampledReady, sampledAgeMs, reader, sharingPods };
}

/**
 * Reads a Resource, ContainerResource or Pods metric. Load changes far more often than pods do, so the probe
 * keeps its list of samples and is itself the reading, which holds until the next one.
 */
export class PodProbe {
  samples: Row[] = [];
  withoutRequest: string | null = null;
  /** Until then, time alone changes no pod's state. */
  foreseeableUntilMs = 0;
  private failure: MetricFailure | null = null;
  private levels: readonly SeriesCursor[] = [];
  private revision = -1;
  private readonly owners: ReadPods[] = [];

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
      if (row.state === "counted") row.milliUsage = row.reader.milliUsageAt(sampleMs, row, row.sharingPods);
    }
    return this.failure ?? this;
  }

  private listPods(nowMs: number): void {
    if (this.owners.length < this.selection.owners.length) this.readNewOwners();
    this.samples = [];
    this.withoutRequest = null;
    this.failure = this.owners.some(({ loads }) => loads.length > 0) ? null : UNDESCRIBED;
    this.revision = this.selection.revision;
    this.foreseeableUntilMs = Infinity;
    for (const owner of this.owners) {
      owner.cohorts.advanceTo(nowMs);
      this.foreseeableUntilMs = Math.min(this.foreseeableUntilMs, owner.cohorts.nextReviewMs);
      const silent = this.silentPods(owner, nowMs - this.delayMs);
      for (const cohort of owner.cohorts.all) {
        if (cohort.phase !== "gone" && this.selection.includes(cohort.template))
          this.list(cohort, owner, silent?.get(cohort) ?? 0);
      }
    }
  }

  private silentPods({ cohorts, loads }: ReadPods, sampleMs: number): Map<Cohort | null, number> | null {
    let count = 0;
    for (const { missingPods } of loads) {
      if (!missingPods) continue;
      count = Math.max(count, Math.floor(missingPods.valueAt(sampleMs)));
      this.foreseeableUntilMs = Math.min(this.foreseeableUntilMs, missingPods.nextStepAfter(sampleMs) + this.delayMs);
    }
    return count > 0 ? cohorts.newestReady(count) : null;
  }

  private list(cohort: Cohort, owner: ReadPods, silent: number): void {
    const reader = owner.readerOf(cohort.template);
    // Even a pod that is being deleted must have the container and the request.
    if (reader.lacksContainer && cohort.sampled)
      this.failure ??= { problem: "UnknownContainer", culprit: this.metric.container };
    this.withoutRequest ??= reader.withoutRequest;
    if (cohort.phase === "terminating") return;
    if (silent > 0) this.samples.push(rowOf(cohort, silent, "missing", reader, owner.cohorts));
    this.samples.push(rowOf(cohort, cohort.count - silent, this.stateOf(cohort, owner), reader, owner.cohorts));
  }

  private stateOf({ phase, sampled, cpuTrusted }: Cohort, { loads }: ReadPods): Row["state"] {
    if (phase === "pending") return "unready";
    // Every running pod has a cpu and a memory sample, but a custom metric comes only from those that export it.
    if (!sampled || (this.metric.type === "Pods" && loads.length === 0)) return "missing";
    return cpuTrusted || this.metric.name !== "cpu" ? "counted" : "unready";
  }

  private readNewOwners(): void {
    for (const owner of this.selection.owners.slice(this.owners.length)) {
      const loads = owner.loads.filter(({ spec }) => feeds(spec, this.metric));
      this.owners.push({ cohorts: owner.cohorts, loads, readerOf: usageReadersFor(this.metric, loads) });
    }
    this.levels = this.owners.flatMap(({ loads }) => loads.flatMap(({ levels }) => levels));
  }
}
