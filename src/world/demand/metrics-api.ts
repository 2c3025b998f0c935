import type { SignalSource } from "../../engine/signal-recorder.js";
import type { QueueMetricSpec, ValueMetricSpec } from "../../model/metrics.js";
import {
  feeds,
  isOutsideMetric,
  OUTAGE,
  toMilli,
  UNDESCRIBED,
  type HpaMetric,
  type MetricReading,
  type MetricsAdapter,
  type MetricSource,
} from "../../model/metrics-api.js";
import type { Figures } from "../../model/run.js";
import { PodProbe } from "./pod-probe.js";
import type { Selection } from "./selection.js";

/** An entry of `metrics` that is a value or a queue. */
export interface ValueSource extends MetricSource {
  spec: ValueMetricSpec | QueueMetricSpec;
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
  /** After a read: the value of the one series that the reading rises with. NaN if there is no such series, or in an outage. */
  loadAt?(nowMs: number): number;
}

class ValueProbe implements MetricProbe {
  readonly foreseeableUntilMs: number;
  private readonly first: MetricSource | undefined;
  private readonly others: readonly MetricSource[] | null;
  /** One object serves every read, and holds until the next. */
  private readonly reading = { milliValue: 0, readyPods: 0, hasPods: false, overflowed: false };

  constructor(
    /** Those that feed the metric. */
    sources: readonly MetricSource[],
    /** Null for an AverageValue target, whose rule does not look at the pods. */
    private readonly selection: Selection | null,
    private readonly delayMs: number,
  ) {
    this.first = sources[0];
    this.others = sources.length > 1 ? sources.slice(1) : null;
    this.foreseeableUntilMs = sources.every(({ foreseeable }) => foreseeable) ? Infinity : 0;
  }

  read(nowMs: number): MetricReading {
    const { first, others, selection, reading } = this;
    if (!first) return UNDESCRIBED;
    let milliValue = 0 + toMilli(first.valueAt(nowMs - this.delayMs));
    if (others) for (const source of others) milliValue += toMilli(source.valueAt(nowMs - this.delayMs));
    if (Number.isNaN(milliValue)) return OUTAGE;
    reading.milliValue = milliValue;
    if (selection) this.countPods(selection);
    else reading.overflowed = milliValue < 0;
    return reading;
  }

  private countPods(selection: Selection): void {
    const { reading } = this;
    reading.readyPods = 0;
    reading.hasPods = false;
    for (const { cohorts } of selection.owners) {
      for (const { template, phase, ready, count } of cohorts.all) {
        if (phase === "gone" || !selection.includes(template)) continue;
        reading.hasPods = true;
        if (ready) reading.readyPods += count;
      }
    }
  }
}

/** What one HPA can ask of the metrics APIs and of the list of pods. */
export class MetricsApi {
  private readonly sourceChanged = (): void => this.selection.onChange?.();
  constructor(
    private readonly selection: Selection,
    private readonly values: ReadonlyMap<string, ValueSource>,
    private readonly delayMs: number,
    private readonly adapter: MetricsAdapter | null,
  ) {}

  probe(metric: HpaMetric): MetricProbe {
    const { selection, values, delayMs, adapter } = this;
    if (!isOutsideMetric(metric)) return new PodProbe(metric, selection, delayMs);
    const sources = adapter ? [adapter(metric.name)] : [...values.values()].filter(({ spec }) => feeds(spec, metric));
    for (const source of sources) source.watch?.(this.sourceChanged);
    return new ValueProbe(sources, metric.target.milliValue === null ? null : selection, delayMs);
  }

  /** Hears of whatever may alter a reading that was taken ahead of the clock. */
  onChange(listener: () => void): void {
    this.selection.onChange = listener;
  }

  /** The targets of the other HPAs that select any of its pods; null if there is none. */
  rivals(): string[] | null {
    return this.selection.rivals();
  }
}
