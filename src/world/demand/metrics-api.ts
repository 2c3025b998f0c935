import type { MetricFailure } from "../../model/hpa/decisions.js";
import { toMilli, type MetricReading, type PodSample } from "../../model/hpa/readings.js";
import type { HpaMetric } from "../../model/hpa/spec.js";
import { selects } from "../../model/labels.js";
import type { QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { Census, Cohort } from "./census.js";
import { feeds, metersFor, type Meter } from "./meter.js";
import type { PodLoad } from "./pod-load.js";
import type { Selection } from "./selection.js";

/** The series behind an Object or External metric. */
export interface ValueSource {
  spec: ValueMetricSpec | QueueMetricSpec;
  /** NaN in an outage. */
  valueAt(timeMs: number): number;
}

export interface MetricProbe {
  read(nowMs: number): MetricReading;
}

/** What one HPA can ask of the metrics APIs and of the list of pods. */
export interface MetricsApi {
  probe(metric: HpaMetric): MetricProbe;
  /** The targets of the other HPAs that select any of its pods; null if there is none. */
  rivals(): string[] | null;
}

const UNDESCRIBED: MetricFailure = { problem: "Undescribed", culprit: null };
const OUTAGE: MetricFailure = { problem: "Outage", culprit: null };

export function answers({ name, labels }: ValueSource["spec"], metric: HpaMetric): boolean {
  return name === metric.name && selects(metric.selector, labels);
}

export class ValueProbe implements MetricProbe {
  constructor(
    /** Those that answer the metric. */
    private readonly sources: readonly ValueSource[],
    private readonly selection: Selection,
    private readonly delayMs: number,
  ) {}

  read(nowMs: number): MetricReading {
    if (this.sources.length === 0) return UNDESCRIBED;
    const reading = { milliValue: 0, readyPods: 0, hasPods: false };
    for (const source of this.sources) reading.milliValue += toMilli(source.valueAt(nowMs - this.delayMs));
    if (Number.isNaN(reading.milliValue)) return OUTAGE;
    for (const { census } of this.selection.owners) {
      for (const { template, phase, ready, count } of census.cohorts) {
        if (phase === "gone" || !this.selection.includes(template)) continue;
        reading.hasPods = true;
        if (ready) reading.readyPods += count;
      }
    }
    return reading;
  }
}

interface MeteredPods {
  census: Census;
  loads: readonly PodLoad[];
  meterOf: (template: PodTemplate) => Meter;
}

function silentPods({ census, loads }: MeteredPods, sampleMs: number): Map<Cohort | null, number> | null {
  let count = 0;
  for (const { missingPods } of loads) if (missingPods) count = Math.max(count, missingPods.valueAt(sampleMs));
  return count >= 1 ? census.newestSharers(Math.floor(count)) : null;
}

export class PodProbe implements MetricProbe {
  private readonly owners: MeteredPods[] = [];
  private described = false;

  constructor(
    private readonly metric: HpaMetric,
    private readonly selection: Selection,
    private readonly delayMs: number,
  ) {}

  read(nowMs: number): MetricReading {
    if (this.owners.length < this.selection.owners.length) this.meterNewOwners();
    if (!this.described) return UNDESCRIBED;
    const sampleMs = nowMs - this.delayMs;
    const samples: PodSample[] = [];
    let withoutRequest: string | null = null;
    for (const owner of this.owners) {
      for (const load of owner.loads) if (load.inOutageAt(sampleMs)) return OUTAGE;
      owner.census.advanceTo(nowMs);
      const silent = silentPods(owner, sampleMs);
      for (const cohort of owner.census.cohorts) {
        if (cohort.phase === "gone" || !this.selection.includes(cohort.template)) continue;
        const meter = owner.meterOf(cohort.template);
        // Even a pod that is being deleted must have the container and the request.
        if (meter.lacksContainer && cohort.sampled)
          return { problem: "UnknownContainer", culprit: this.metric.container };
        withoutRequest ??= meter.withoutRequest;
        if (cohort.phase === "terminating") continue;
        const { milliRequest } = meter;
        const missing = cohort.phase === "running" ? (silent?.get(cohort) ?? 0) : 0;
        if (missing > 0) samples.push({ count: missing, state: "missing", milliUsage: 0, milliRequest });
        const milliUsage = meter.milliUsageAt(sampleMs, cohort, owner.census.sharingPods);
        samples.push({ count: cohort.count - missing, state: this.stateOf(cohort, owner), milliUsage, milliRequest });
      }
    }
    return { samples, withoutRequest };
  }

  private stateOf({ phase, sampled, cpuTrusted }: Cohort, { loads }: MeteredPods): PodSample["state"] {
    if (phase === "pending") return "unready";
    // Every running pod has a cpu and a memory sample, but a custom metric comes only from those that export it.
    if (!sampled || (this.metric.type === "Pods" && loads.length === 0)) return "missing";
    return cpuTrusted || this.metric.name !== "cpu" ? "counted" : "unready";
  }

  private meterNewOwners(): void {
    for (const owner of this.selection.owners.slice(this.owners.length)) {
      const loads = owner.loads.filter(({ spec }) => feeds(spec, this.metric));
      this.owners.push({ census: owner.census, loads, meterOf: metersFor(this.metric, loads) });
      this.described ||= loads.length > 0;
    }
  }
}
