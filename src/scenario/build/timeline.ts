import type { Points } from "../../input/data/series/points.js";
import { InputError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { LIMITS } from "../../model/limits.js";
import { jobFileUses, seriesFileUses, type FileUse } from "../data-files.js";
import type { JobFile } from "../../input/data/job-file.js";
import { selectSamples } from "../../input/data/samples.js";
import type { Place } from "../../input/place.js";
import { topLevelFields } from "../schema/scenario.js";
import { series } from "../../input/schema/series.js";
import { anchored, readingAt, type Sources } from "../../input/sources.js";
import type { Timeline } from "../../input/build/context.js";

const DEFAULT_START_EPOCH_MS = Date.UTC(2026, 0, 5);

interface Span extends FileUse {
  dated: boolean;
  aligned: boolean;
  firstMs: number;
  lastMs: number;
}

function sampledSpan(use: FileUse, sources: Sources): (Span & { points: Points; repeats: boolean })[] {
  const input = use.place.parse(series());
  const table = typeof input === "object" && readingAt(sources.seriesFiles.get(use.file), use.place.at("file"));
  if (!table) return [];
  const { column, labels, timeColumn, timezone, dateOrder, decimal, gaps, countPer: countPerMs } = input;
  try {
    const options = { column, labels, timeColumn, timezone, dateOrder, decimal, gaps, countPerMs };
    const { dated, timesMs, values, warnings } = selectSamples(table, options);
    use.place.diagnostics.add([], warnings);
    const ends = { firstMs: timesMs[0] ?? 0, lastMs: timesMs.at(-1) ?? 0 };
    const flags = { dated, aligned: input.align === "start", repeats: input.repeat !== undefined };
    return [{ ...use, ...ends, ...flags, points: { timesMs, values } }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    use.place.diagnostics.add(anchored(error.diagnostics, use.place));
    return [];
  }
}

function jobSpans(root: Place, sources: Sources): (Span & { jobs: JobFile })[] {
  return jobFileUses(root).flatMap((use) => {
    const jobs = readingAt(sources.jobFiles.get(use.key), use.place.at("file"));
    if (!jobs) return [];
    root.diagnostics.add([], jobs.warnings);
    const { arrivalsMs, durationsMs, dated } = jobs;
    const lastMs = arrivalsMs.reduce(
      (last, atMs, index) => Math.max(last, atMs + (durationsMs[index] ?? 0)),
      -Infinity,
    );
    return { ...use, jobs, dated, aligned: use.input.align === "start", firstMs: arrivalsMs[0] ?? 0, lastMs };
  });
}

function describeSpan({ dated, firstMs, lastMs }: Pick<Span, "dated" | "firstMs" | "lastMs">): string {
  const isDate = (timeMs: number): boolean => dated && !Number.isNaN(new Date(timeMs).getTime());
  const word = (timeMs: number): string =>
    isDate(timeMs) ? new Date(timeMs).toISOString().replace(".000Z", "Z") : formatDuration(timeMs);
  return `${word(firstMs)} to ${word(lastMs)}`;
}

const FIX = "Add `align: start` beside the file to move its first time to 0s";

/** Whether every dated file shares some time with another. */
function checkOverlaps(dated: readonly Span[]): boolean {
  const strays = dated.filter((span) => {
    const others = dated.filter(({ file }) => file !== span.file);
    const meets = ({ firstMs, lastMs }: Span): boolean => firstMs <= span.lastMs && lastMs >= span.firstMs;
    if (others.length === 0 || others.some(meets)) return false;
    const spans = others.slice(0, 3).map((other) => `${other.file} spans ${describeSpan(other)}`);
    span.place.error(`${span.file} spans ${describeSpan(span)}, but ${spans.join(" and ")}. ${FIX}.`);
    return true;
  });
  return strays.length === 0;
}

function checkCover(span: Span, originMs: number, durationMs: number, holdsEnds: boolean): void {
  const run = describeSpan({ dated: span.dated, firstMs: originMs, lastMs: originMs + durationMs });
  const spans = `${span.file} spans ${describeSpan(span)}, but the run spans ${run}.`;
  const coveredMs = Math.min(span.lastMs, originMs + durationMs) - Math.max(span.firstMs, originMs);
  if (coveredMs < 0) span.place.error(`${spans} ${FIX}, or change start and duration.`);
  else if (holdsEnds && coveredMs < 0.9 * durationMs) span.place.warn(`${spans} Outside it, its nearest value holds.`);
}

function runLengthMs(place: Place, filesEndMs: number, hasUnreadFiles: boolean): number {
  const durationMs = place.tree ? (place.parse(topLevelFields().duration) ?? NaN) : filesEndMs;
  if (!place.tree && !(durationMs > 0)) {
    if (!hasUnreadFiles) place.error("missing, and no series or job file gives it. Add a line such as `duration: 1h`.");
    return NaN;
  }
  if (!(durationMs > LIMITS.durationMs)) return durationMs;
  place.error(`${formatDuration(durationMs)} is above the limit of ${formatDuration(LIMITS.durationMs)}.`);
  return NaN;
}

function earliestEpochMs(spans: readonly Span[]): number | undefined {
  return spans.length === 0 ? undefined : Math.floor(Math.min(...spans.map(({ firstMs }) => firstMs)));
}

export function buildTimeline(root: Place, sources: Sources): Timeline {
  const errorsBefore = root.diagnostics.errors.length;
  const sampled = seriesFileUses(root).flatMap((use) => sampledSpan(use, sources));
  const histories = jobSpans(root, sources);
  const spans = [...sampled, ...histories];
  const dated = spans.filter((span) => span.dated);
  const fixed = dated.filter(({ aligned }) => !aligned);
  const startEpochMs =
    root.at("start").parse(topLevelFields().start) ??
    earliestEpochMs(fixed) ??
    earliestEpochMs(dated) ??
    DEFAULT_START_EPOCH_MS;
  const originOf = (span: Span): number => (span.aligned ? span.firstMs : span.dated ? startEpochMs : 0);
  const agree = checkOverlaps(fixed);
  const filesEndMs = agree ? Math.ceil(Math.max(...spans.map((span) => span.lastMs - originOf(span)))) : NaN;
  const hasFileFault = root.diagnostics.errors.length > errorsBefore || (filesEndMs < 0 && spans.length > 0);
  const durationMs = runLengthMs(root.at("duration"), filesEndMs, hasFileFault);
  if (agree) {
    const checkedMs = Number.isNaN(durationMs) ? Math.max(0, filesEndMs) : durationMs;
    for (const span of sampled) checkCover(span, originOf(span), checkedMs, !span.repeats);
    for (const span of histories) checkCover(span, originOf(span), checkedMs, false);
  }
  return {
    startEpochMs,
    durationMs,
    samples: new Map(sampled.map((span) => [span.place.path, { ...span.points, originMs: originOf(span) }])),
    jobFiles: new Map(histories.map((span) => [span.place.path, { jobs: span.jobs, originMs: originOf(span) }])),
  };
}
