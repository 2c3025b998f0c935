/** Values are in the field's own unit (cores, bytes, a count). NaN is an outage. */
export type SeriesSource =
  | { kind: "constant"; value: number }
  /** Times ascend, may be negative, and count from the run's 0s. There is at least one point. */
  | { kind: "points"; timesMs: Float64Array; values: Float64Array; between: "step" | "linear" }
  | { kind: "wave"; min: number; max: number; periodMs: number; peakAtMs: number }
  /** A `use` of a top-level series. */
  | { kind: "series"; series: Series };

/** value = (source × scale + offset) × noise, never below 0, rounded to a thousandth last. */
export interface Series {
  source: SeriesSource;
  scale: number;
  offset: number;
  /** Relative standard deviation. */
  noise: number;
  repeatMs: number | null;
  /** The series' path in the scenario, such as `series.rps`. With the seed it fixes the noise. */
  noiseKey: string;
}

export function constantSeries(value: number): Series {
  return { source: { kind: "constant", value }, scale: 1, offset: 0, noise: 0, repeatMs: null, noiseKey: "" };
}

/** Whether any series inside the value has noise. */
export function holdsNoise(value: unknown): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  if ("noiseKey" in value && "noise" in value && typeof value.noise === "number" && value.noise > 0) return true;
  return Object.values(value).some(holdsNoise);
}
