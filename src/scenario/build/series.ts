import { lastIndexAtOrBefore } from "../../engine/track.js";
import { LIMITS } from "../../model/limits.js";
import { constantSeries, type Series, type SeriesSource } from "../../model/series.js";
import type { Place } from "../../input/place.js";
import { series, type NamedSeries, type SeriesInput } from "../../input/schema/series.js";
import { mismatch } from "../../input/schema/values.js";
import { entriesAt, toPlain } from "../../input/tree/tree.js";
import { refersTo, type Timeline } from "../../input/build/context.js";

const lastShift = new WeakMap<Float64Array, { originMs: number; timesMs: Float64Array }>();

/** A file's times on the run's clock. The runs of a sweep share one copy. */
function fromOrigin(fileTimesMs: Float64Array, originMs: number): Float64Array {
  const last = lastShift.get(fileTimesMs);
  if (last?.originMs === originMs) return last.timesMs;
  const timesMs = fileTimesMs.map((timeMs) => Math.round(timeMs - originMs));
  lastShift.set(fileTimesMs, { originMs, timesMs });
  return timesMs;
}

function goesNegative(source: SeriesSource): boolean {
  return source.kind === "points" ? source.values.some((value) => value < 0) : source.kind === "wave" && source.min < 0;
}

/** The steps in one round of a series that repeats, its start among them. */
function stepsWithin(source: SeriesSource, periodMs: number): number {
  if (source.kind === "series") return stepsWithin(source.series.source, periodMs);
  return source.kind === "points" ? Math.max(1, lastIndexAtOrBefore(source.timesMs, periodMs - 1) + 1) : 1;
}

/** Stands in for a series that has an error, so that the rest can still be checked. */
const BROKEN = constantSeries(0);

/** Builds every series of one scenario, and keeps count of their points. */
export class SeriesBuilder {
  private readonly names: Set<string>;
  private readonly named = new Map<string, Series>();
  private readonly building: string[] = [];
  private points = 0;

  constructor(
    private readonly section: Place,
    private readonly timeline: Timeline,
  ) {
    const { tree } = section;
    if (tree && tree.kind !== "map") section.error(mismatch(toPlain(tree), "a map of series by name"));
    this.names = new Set(entriesAt(tree).flatMap(([name]) => (section.at(name).tree ? name : [])));
    for (const name of this.names) this.use(name, section);
  }

  build(input: SeriesInput, place: Place): Series {
    if (typeof input === "number") return constantSeries(input);
    const { scale = 1, offset = 0, noise = 0, repeat = null } = input;
    const source = this.sourceOf(input, place);
    const before = this.points;
    if (source.kind === "points") this.points += source.timesMs.length;
    if (before <= LIMITS.seriesPoints && this.points > LIMITS.seriesPoints) {
      place.error(`the series hold more than the limit of ${LIMITS.seriesPoints} points. Export fewer samples.`);
    }
    if (repeat !== null && (stepsWithin(source, repeat) * this.timeline.durationMs) / repeat > LIMITS.ticks) {
      const message = `the series would take more than the limit of ${LIMITS.ticks} steps. Lengthen this, or shorten the duration.`;
      place.at("repeat").error(message);
    }
    if (offset === 0 && (scale < 0 || goesNegative(source))) {
      place.warn("goes below 0, where it counts as 0. To shift it up, give offset.", "series that go below 0");
    }
    return { source, scale, offset, noise, repeatMs: repeat, noiseKey: place.path };
  }

  private sourceOf({ steps, ramp, wave, use, between = "step" }: NamedSeries, place: Place): SeriesSource {
    if (steps) return { kind: "points", ...steps, between: "step" };
    if (ramp) return { kind: "points", ...ramp, between: "linear" };
    if (use !== undefined) return { kind: "series", series: this.use(use, place.at("use")) };
    if (wave) {
      const { min, max, period, peakAt = period / 2 } = wave;
      return { kind: "wave", min, max, periodMs: period, peakAtMs: peakAt };
    }
    const samples = this.timeline.samples.get(place.path);
    if (!samples) return BROKEN.source;
    return { kind: "points", timesMs: fromOrigin(samples.timesMs, samples.originMs), values: samples.values, between };
  }

  private use(name: string, mention: Place): Series {
    const built = this.named.get(name);
    if (built || !refersTo("series", name, this.names, mention)) return built ?? BROKEN;
    if (this.building.includes(name) || this.building.length >= LIMITS.nesting) {
      const chain = [...this.building.slice(-8), name].join(" → ");
      mention.error(`these series use one another, or nest more than ${LIMITS.nesting} deep: ${chain}.`);
      return BROKEN;
    }
    const place = this.section.at(name);
    const input = place.parse(series());
    this.building.push(name);
    const result = input === undefined ? BROKEN : this.build(input, place);
    this.building.pop();
    this.named.set(name, result);
    return result;
  }
}
