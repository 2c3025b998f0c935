import { groupedBy } from "../../engine/collections.js";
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
import type { Pod } from "../../state/pod.js";
import type { Cohort, PodCohorts } from "./pod-cohorts.js";
import type { SampledPod } from "./pod-load.js";
import type { OwnedPods, Selection } from "./selection.js";
import type { SeriesCursor } from "./series-cursor.js";
import { ALL_SERVED, type CpuShares } from "./throttle-log.js";
import { usageReadersFor, type UsageReader } from "./usage-reader.js";

interface ReadPods extends OwnedPods {
  readerOf: (template: PodTemplate) => UsageReader;
}

/** A sample, with what it takes to bring its usage up to date. */
interface Row extends PodSample, SampledPod {
  reader: UsageReader;
  sharingPods: number;
  rank: number;
  /** The part of the cpu that it wants which its node gives it. */
  share: number;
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
  return {
    count,
    state,
    milliUsage: 0,
    milliRequest,
    sampledReady,
    sampledAgeMs,
    reader,
    sharingPods,
    rank: 0,
    share: 1,
  };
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
  private onlyLoad: SeriesCursor | null = null;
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
      if (row.state !== "counted") continue;
      row.milliUsage = row.reader.milliUsageAt(sampleMs, row, row.sharingPods, row.rank);
      if (row.share !== 1) row.milliUsage = Math.round(row.milliUsage * row.share);
    }
    return this.failure ?? this;
  }

  loadAt(nowMs: number): number {
    const { onlyLoad } = this;
    const sampleMs = nowMs - this.delayMs;
    return !onlyLoad || onlyLoad.inOutageAt(sampleMs) ? NaN : onlyLoad.valueAt(sampleMs);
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
      const shares = this.metric.name === "cpu" ? owner.throttles.sampledAt(nowMs - this.delayMs) : null;
      if (shares) this.foreseeableUntilMs = nowMs;
      const isUneven = shares !== null || owner.loads.some(({ servingPods }) => servingPods !== null);
      const podsByCohort = isUneven ? groupedBy(owner.cohorts.living(), (pod) => owner.cohorts.cohortOf(pod)) : null;
      for (const cohort of owner.cohorts.all) {
        if (cohort.phase === "gone" || !this.selection.includes(cohort.template)) continue;
        const row = this.list(cohort, owner, silent?.get(cohort) ?? 0);
        if (row && podsByCohort) this.split(row, podsByCohort.get(cohort) ?? [], owner, shares ?? ALL_SERVED);
        else if (row) this.samples.push(row);
      }
    }
  }

  /** Gives each pod a row of its own, but for the newest, which are silent. */
  private split(row: Row, pods: Pod[], { cohorts }: ReadPods, shares: CpuShares): void {
    const rows = pods.map((pod) => ({ ...row, count: 1, rank: cohorts.rankOf(pod), share: shares.get(pod) ?? 1 }));
    for (const each of rows.sort((a, b) => a.rank - b.rank || 0).slice(0, row.count)) this.samples.push(each);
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

  /** Lists the cohort's silent pods, and returns the row of the others. */
  private list(cohort: Cohort, owner: ReadPods, silent: number): Row | null {
    const reader = owner.readerOf(cohort.template);
    // Even a pod that is being deleted must have the container and the request.
    if (reader.lacksContainer && cohort.sampled)
      this.failure ??= { problem: "UnknownContainer", culprit: this.metric.container };
    this.withoutRequest ??= reader.withoutRequest;
    if (cohort.phase === "terminating") return null;
    if (silent > 0) this.samples.push(rowOf(cohort, silent, "missing", reader, owner.cohorts));
    return rowOf(cohort, cohort.count - silent, this.stateOf(cohort, owner), reader, owner.cohorts);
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
      const { cohorts, throttles } = owner;
      this.owners.push({ cohorts, throttles, loads, readerOf: usageReadersFor(this.metric, loads) });
    }
    const loads = this.owners.flatMap((owner) => owner.loads);
    this.levels = loads.flatMap(({ levels }) => levels);
    this.onlyLoad =
      loads.length === 1 && this.levels.length === 1 ? (loads[0]?.total ?? loads[0]?.perPod ?? null) : null;
  }
}
