import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import type { Points } from "../data/series/points.js";
import { isTimeKey, SERIES_SOURCES } from "../tree/layout.js";
import { checkedBy, labels, object, optional, required, type PartParser } from "./structures.js";
import {
  A_DURATION,
  amount,
  count,
  duration,
  mismatch,
  name,
  once,
  oneOf,
  period,
  quantity,
  readDurationMs,
  signedQuantity,
  text,
  type Parsed,
} from "./values.js";

function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value < Infinity;
}

function parsePoints(
  value: unknown,
  parse: PartParser,
  point: z.ZodType<number>,
  keys = isRecord(value) ? Object.keys(value) : [],
): Points {
  if (!isRecord(value) || keys.length === 0) {
    return parse.refuse(mismatch(value, "at least one time with a value, such as { 0s: 1, 10m: 8 }"));
  }
  const written = keys.flatMap((key) => {
    const [item, timeMs] = [value[key], readDurationMs(key)];
    if (timeMs !== null)
      return { key, timeMs, amount: item === null ? NaN : isAmount(item) ? item : parse(point, item, key) };
    parse.refuse(`the time "${key}" is not ${A_DURATION}.`, key);
    return [];
  });
  written.sort((first, second) => first.timeMs - second.timeMs);
  written.forEach(({ key, timeMs }, index) => {
    if (timeMs === written[index - 1]?.timeMs) parse.refuse("another point has this same time. Keep one.", key);
  });
  return {
    timesMs: new Float64Array(written.map(({ timeMs }) => timeMs)),
    values: new Float64Array(written.map(({ amount }) => amount)),
  };
}

/** Those of the named forms may be negative, since `scale` and `offset` come before the floor of 0. */
const points = once(() =>
  checkedBy(
    () => z.record(z.string().regex(/^[0-9.]/), quantity().nullable()),
    (value, parse) => parsePoints(value, parse, signedQuantity()),
  ),
);

/** How the times and numbers in a series or job file are read. */
export const fileOptions = once(() => ({
  timezone: optional(name(), "Zone of the file's times that state none, such as Europe/Berlin. Default: UTC."),
  dateOrder: optional(oneOf("dmy", "mdy"), "Whether a date such as 01/02/2026 has the day or the month first."),
  decimal: optional(oneOf(".", ","), "The decimal mark, where a number such as 1,234 could be read both ways."),
  align: optional(oneOf("start"), "`start` moves the file's first time to 0s, whatever its date."),
}));

const seriesFileOptions = once(() => ({
  column: optional(text(), "The CSV column, or the statistic, that holds the values."),
  labels: optional(labels(), "Picks Prometheus series by label. Those that match are summed."),
  timeColumn: optional(text(), "The CSV column that holds the times."),
  between: optional(oneOf("step", "linear"), "Whether a sample holds until the next or slopes to it. Default: step."),
  gaps: optional(oneOf("hold", "zero", "outage"), "What a missing sample means. Default: hold."),
  countPer: optional(period(), "The rows are events: count them per this period."),
  ...fileOptions(),
}));

const wave = once(() =>
  object({
    min: required(signedQuantity(), "The lowest value."),
    max: required(signedQuantity(), "The highest value."),
    period: required(period(), "From one peak to the next."),
    peakAt: optional(duration(), "The time of a peak. Default: half a period, so that it starts at its lowest."),
  }),
);

const namedSeries = once(() =>
  object({
    steps: optional(points(), "Values by time. Each holds from its time on; null is an outage."),
    ramp: optional(points(), "Values by time, joined by straight lines."),
    wave: optional(wave(), "A sine wave."),
    file: optional(name(), "A CSV file, a Prometheus query_range reply, or CloudWatch's JSON."),
    use: optional(name(), "The name of an entry of the top-level `series`."),
    scale: optional(signedQuantity(), "Multiplies the source. Default: 1."),
    offset: optional(signedQuantity(), "Added after scaling. Default: 0."),
    noise: optional(amount(), "Relative standard deviation of noise that is drawn anew each 15s."),
    repeat: optional(period(), "The source starts again after each such period."),
    ...seriesFileOptions(),
  }),
);

export type NamedSeries = Parsed<typeof namedSeries>;
export type SeriesInput = number | NamedSeries;

function parseNamed(value: Record<string, unknown>, parse: PartParser): NamedSeries {
  const has = (key: string): boolean => (value[key] ?? null) !== null;
  const sources = SERIES_SOURCES.filter(has);
  const parsed = parse(namedSeries(), value);
  if (parsed === z.NEVER) return parsed;
  if (sources.length !== 1) {
    const found = sources.join(" and ") || "none";
    return parse.refuse(`a series needs exactly one of ${SERIES_SOURCES.join(", ")}, but has ${found}.`);
  }
  for (const key of has("file") ? [] : Object.keys(seriesFileOptions()).filter(has)) {
    parse.refuse("applies only beside `file`. Move it there, or remove it.", key);
  }
  if (parsed.wave && parsed.wave.min > parsed.wave.max) parse.refuse("min is above max. Swap them.", "wave");
  return parsed;
}

export const series = once(() =>
  checkedBy<SeriesInput>(
    () => z.union([quantity(), points(), namedSeries()]),
    (value, parse) => {
      if (Array.isArray(value)) return parse.refuse(mismatch(value, "a number or a series: { 0s: 1, 10m: 8 }"));
      if (!isRecord(value)) return parse(quantity(), value);
      const keys = Object.keys(value);
      if (!keys.some(isTimeKey)) return parseNamed(value, parse);
      const word = keys.find((key) => !isTimeKey(key));
      if (word === undefined) return { steps: parsePoints(value, parse, quantity(), keys) };
      return parse.refuse(`"${word}" is not a time. To use a modifier, write { steps: { … }, scale: 2 }.`, word);
    },
  ),
);

/** A written count is whole; only a series is rounded. */
export const countOrSeries = once(() =>
  checkedBy<SeriesInput>(
    () => z.union([count(), series()]),
    (value, parse) => (isRecord(value) ? parse(series(), value) : parse(count(), value)),
  ),
);
