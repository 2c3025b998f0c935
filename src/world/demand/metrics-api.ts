import type { SignalSource } from "../../engine/signal-recorder.js";
import {
  feeds,
  type HpaMetric,
  type MetricReading,
  type MetricsAdapter,
  OUTAGE,
  toMilli,
  UNDESCRIBED,
} from "../../model/metrics-api.js";
import type { QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import type { Figures } from "../../model/run.js";
import { PodProbe } from "./pod-probe.js";
import type { Selection } from "./selection.js";

/** The series behind an Object or External metric. */
export interface ValueSource {
  spec: ValueMetricSpec | QueueMetricSpec;
  /** Until when it may be read ahead of the clock. Without this it never is. */
  foreseeableUntilMs?: number;
  /** NaN in an outage. */
  valueAt(timeMs: number): number;
  /** For a queue of whole messages: those that jobs have taken and not finished. */
  heldAt?(timeMs: number): number;
  /** For a queue: the age of its oldest message. */
  shownWaitMs?(): number;
}

export interface Queue extends ValueSource {
  /** It touches `signals` whenever what it shows may have changed. */
  start(signals: SignalSource): void;
  shownValue(): number;
  shownWaitMs(): number;
  /** Call once, at the end: messages that still wait count with their wait so far. */
  figures(): Figures<"metrics">;
}

export interface MetricProbe {
  read(nowMs: number): MetricReading;
  /** After a read, it may be asked about any time before this. The answer holds unless a pod changes first. */
  readonly foreseeableUntilMs: number;
}

class ValueProbe implements MetricProbe {
  readonly foreseeableUntilMs: number;

  constructor(
    /** Those that feed the metric. */
    private readonly sources: readonly Omit<ValueSource, "spec">[],
    /** Null for an AverageValue target, whose rule does not look at the pods. */
    private readonly selection: Selection | null,
    private readonly delayMs: number,
  ) {
    this.foreseeableUntilMs = Math.min(...sources.map(({ foreseeableUntilMs = 0 }) => foreseeableUntilMs));
  }

  read(nowMs: number): MetricReading {
    if (this.sources.length === 0) return UNDESCRIBED;
    const reading = { milliValue: 0, readyPods: 0, hasPods: false };
    for (const source of this.sources) reading.milliValue += toMilli(source.valueAt(nowMs - this.delayMs));
    if (Number.isNaN(reading.milliValue)) return OUTAGE;
    if (!this.selection) return reading.milliValue < 0 ? { ...reading, overflowed: true } : reading;
    for (const { cohorts } of this.selection.owners) {
      for (const { template, phase, ready, count } of cohorts.all) {
        if (phase === "gone" || !this.selection.includes(template)) continue;
        reading.hasPods = true;
        if (ready) reading.readyPods += count;
      }
    }
    return reading;
  }
}

/** What one HPA can ask of the metrics APIs and of the list of pods. */
export class MetricsApi {
  constructor(
    private readonly selection: Selection,
    private readonly values: ReadonlyMap<string, ValueSource>,
    private readonly delayMs: number,
    private readonly adapter: MetricsAdapter | null,
  ) {}

  probe(metric: HpaMetric): MetricProbe {
    const { selection, values, delayMs, adapter } = this;
    if (metric.type !== "Object" && metric.type !== "External") return new PodProbe(metric, selection, delayMs);
    const sources = adapter
      ? [{ valueAt: () => adapter(metric.name) }]
      : [...values.values()].filter(({ spec }) => feeds(spec, metric));
    return new ValueProbe(sources, metric.target.milliValue === null ? null : selection, delayMs);
  }

  onPodChange(listener: () => void): void {
    this.selection.onChange = listener;
  }

  /** The targets of the other HPAs that select any of its pods; null if there is none. */
  rivals(): string[] | null {
    return this.selection.rivals();
  }
}
