import { hashedUniform, randomKey, standardNormal } from "../engine/random.js";
import { lastIndexAtOrBefore } from "../engine/track.js";
import type { Series, SeriesSource } from "./series.js";

/** Whatever changes smoothly is sampled this often, and noise is drawn anew as often. */
export const SAMPLE_PERIOD_MS = 15_000;

/** Like a Kubernetes quantity, a value stops at about what 64 bits hold in thousandths. */
const LARGEST_VALUE = 9e15;

export interface SeriesReader {
  /** NaN in an outage. */
  valueAt(timeMs: number): number;
  /** Holds the last value through an outage. One that opens the series takes the first value, or 0 if there is none. */
  heldValueAt(timeMs: number): number;
  /** The value holds at least until then. Infinity if it holds for ever. */
  nextChangeAfter(timeMs: number): number;
}

/** A series on its own clock, which `repeat` winds back. Samples stay on the run's clock, so they are given as distances. */
interface Curve {
  valueAt(timeMs: number, sinceSampleMs: number, bucket: number): number;
  nextChangeAfter(timeMs: number, untilSampleMs: number): number;
  /** The last time up to `timeMs` that is in no outage; failing that, the first one after it. */
  nearestKnownTime(timeMs: number): number;
}

type Source<Kind> = Extract<SeriesSource, { kind: Kind }>;

/** The latest cosines, by sample. Most waves have the period of a day, so many ask for each. */
const RECENT_ANGLES = new Float64Array(1024).fill(NaN);
const RECENT_COSINES = new Float64Array(1024);

function cosineAt(sincePeakMs: number, periodMs: number): number {
  const angle = (2 * Math.PI * sincePeakMs) / periodMs;
  const cell = (sincePeakMs / SAMPLE_PERIOD_MS) & 1023;
  if (RECENT_ANGLES[cell] === angle) return RECENT_COSINES[cell] ?? 0;
  RECENT_ANGLES[cell] = angle;
  return (RECENT_COSINES[cell] = Math.cos(angle));
}

class Wave implements Curve {
  constructor(private readonly source: Source<"wave">) {}

  valueAt(timeMs: number, sinceSampleMs: number): number {
    const { min, max, periodMs, peakAtMs } = this.source;
    return min + ((max - min) * (1 + cosineAt(timeMs - sinceSampleMs - peakAtMs, periodMs))) / 2;
  }

  nextChangeAfter(timeMs: number, untilSampleMs: number): number {
    return timeMs + untilSampleMs;
  }

  nearestKnownTime(timeMs: number): number {
    return timeMs;
  }
}

/** For each point, the index of the last one up to it that has a value, or else of the first that has. */
function knownIndexes(values: Float64Array): Int32Array {
  let known = values.findIndex((value) => !Number.isNaN(value));
  return Int32Array.from(values, (value, index) => (Number.isNaN(value) ? known : (known = index)));
}

class Points implements Curve {
  private known: Int32Array | undefined;
  /** The stretch between two points that was last asked about, since the next question is mostly about it too. */
  private index = 0;
  private fromMs = Infinity;
  private untilMs = Infinity;
  private value = NaN;
  private rise = 0;

  constructor(private readonly source: Source<"points">) {}

  valueAt(timeMs: number, sinceSampleMs: number): number {
    this.moveTo(timeMs);
    const { fromMs, value, rise } = this;
    if (rise === 0 || timeMs < fromMs) return value;
    return value + (rise * Math.max(0, timeMs - sinceSampleMs - fromMs)) / (this.untilMs - fromMs);
  }

  nextChangeAfter(timeMs: number, untilSampleMs: number): number {
    this.moveTo(timeMs);
    return this.rise === 0 ? this.untilMs : Math.min(this.untilMs, Math.max(this.fromMs, timeMs + untilSampleMs));
  }

  nearestKnownTime(timeMs: number): number {
    this.moveTo(timeMs);
    const knownIndex = (this.known ??= knownIndexes(this.source.values))[this.index] ?? -1;
    if (knownIndex === this.index || knownIndex === -1) return timeMs;
    return knownIndex > this.index ? this.timeOf(knownIndex) : this.timeOf(knownIndex + 1) - 1;
  }

  private timeOf(index: number): number {
    return this.source.timesMs[index] ?? Infinity;
  }

  private moveTo(timeMs: number): void {
    if (timeMs < this.fromMs || timeMs >= this.untilMs) this.findStretch(timeMs);
  }

  /** Before the first point, it is the first stretch. */
  private findStretch(timeMs: number): void {
    const { timesMs, values, between } = this.source;
    const index = (this.index = Math.max(0, lastIndexAtOrBefore(timesMs, timeMs)));
    this.fromMs = this.timeOf(index);
    this.untilMs = this.timeOf(index + 1);
    this.value = values[index] ?? NaN;
    // No line leads into an outage, or beyond either end.
    this.rise = between === "linear" ? (values[index + 1] ?? NaN) - this.value || 0 : 0;
  }
}

class Repeated implements Curve {
  constructor(
    private readonly curve: Curve,
    private readonly periodMs: number,
  ) {}

  valueAt(timeMs: number, sinceSampleMs: number, bucket: number): number {
    const intoCycleMs = timeMs - this.cycleStart(timeMs);
    return this.curve.valueAt(intoCycleMs, Math.min(sinceSampleMs, intoCycleMs), bucket);
  }

  nextChangeAfter(timeMs: number, untilSampleMs: number): number {
    const startMs = this.cycleStart(timeMs);
    return startMs + Math.min(this.periodMs, this.curve.nextChangeAfter(timeMs - startMs, untilSampleMs));
  }

  nearestKnownTime(timeMs: number): number {
    const { curve, periodMs } = this;
    const startMs = this.cycleStart(timeMs);
    const knownMs = startMs + curve.nearestKnownTime(timeMs - startMs);
    const inThisCycle = startMs <= 0 || (startMs <= knownMs && knownMs <= timeMs);
    return inThisCycle ? knownMs : startMs - periodMs + curve.nearestKnownTime(periodMs - 1);
  }

  private cycleStart(timeMs: number): number {
    return Math.floor(timeMs / this.periodMs) * this.periodMs;
  }
}

function sourceCurve(source: SeriesSource, seed: number): Curve {
  switch (source.kind) {
    case "constant":
      return { valueAt: () => source.value, nextChangeAfter: () => Infinity, nearestKnownTime: (timeMs) => timeMs };
    case "wave":
      return new Wave(source);
    case "points":
      return new Points(source);
    case "series":
      return new Modified(source.series, seed);
  }
}

/** A source with its series' scale, offset, noise and repeat. */
class Modified implements Curve {
  private readonly curve: Curve;
  private readonly key: number;
  private readonly scale: number;
  private readonly offset: number;
  private readonly noise: number;

  constructor(series: Series, seed: number) {
    ({ scale: this.scale, offset: this.offset, noise: this.noise } = series);
    const once = sourceCurve(series.source, seed);
    this.curve = series.repeatMs === null ? once : new Repeated(once, series.repeatMs);
    this.key = randomKey(seed, series.noiseKey) | 0;
  }

  valueAt(timeMs: number, sinceSampleMs: number, bucket: number): number {
    const { scale, offset, noise } = this;
    const value = Math.max(0, this.curve.valueAt(timeMs, sinceSampleMs, bucket) * scale + offset);
    if (noise === 0) return value;
    const deviations = standardNormal(hashedUniform(this.key, 2 * bucket), hashedUniform(this.key, 2 * bucket + 1));
    return value * Math.max(0, 1 + noise * deviations);
  }

  nextChangeAfter(timeMs: number, untilSampleMs: number): number {
    const nextMs = this.curve.nextChangeAfter(timeMs, untilSampleMs);
    return this.noise === 0 ? nextMs : Math.min(nextMs, timeMs + untilSampleMs);
  }

  nearestKnownTime(timeMs: number): number {
    return this.curve.nearestKnownTime(timeMs);
  }
}

class Reader implements SeriesReader {
  /** A stretch in which it is known to change with each sample and at no other time, as most loads do for long. */
  private sampledFromMs = 0;
  private sampledUntilMs = 0;

  constructor(
    private readonly curve: Modified,
    private readonly rounded: boolean,
  ) {}

  valueAt(timeMs: number): number {
    const bucket = Math.floor(timeMs / SAMPLE_PERIOD_MS);
    const value = Math.min(LARGEST_VALUE, this.curve.valueAt(timeMs, timeMs - bucket * SAMPLE_PERIOD_MS, bucket));
    return this.rounded ? Math.round(value * 1000) / 1000 : value;
  }

  heldValueAt(timeMs: number): number {
    const value = this.valueAt(timeMs);
    return Number.isNaN(value) ? this.valueAt(this.curve.nearestKnownTime(timeMs)) || 0 : value;
  }

  nextChangeAfter(timeMs: number): number {
    const nextSampleMs = (Math.floor(timeMs / SAMPLE_PERIOD_MS) + 1) * SAMPLE_PERIOD_MS;
    if (this.sampledFromMs <= timeMs && nextSampleMs <= this.sampledUntilMs) return nextSampleMs;
    // A point of a series may fall between two milliseconds; the clock may not.
    const nextMs = Math.ceil(this.curve.nextChangeAfter(timeMs, nextSampleMs - timeMs));
    if (nextMs === nextSampleMs) {
      this.sampledFromMs = timeMs;
      this.sampledUntilMs = this.curve.nextChangeAfter(timeMs, Infinity);
    }
    return nextMs;
  }
}

/**
 * A series can be read at any time and in any order: the same time always gives the same value.
 * Values are rounded to a thousandth unless `rounded` is false, as for prices.
 */
export function readSeries(series: Series, seed: number, { rounded = true } = {}): SeriesReader {
  return new Reader(new Modified(series, seed), rounded);
}

/** Unrounded, as it is billed. */
export function priceAt(price: Series, seed: number, atMs: number): number {
  return readSeries(price, seed, { rounded: false }).heldValueAt(atMs);
}
