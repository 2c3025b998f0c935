import type { JobHistory } from "../../../model/github.js";
import { errorAt } from "../file-error.js";
import { holdsClockTimes, lengthsOf, refuseMidnight, timesOf } from "../table/column-times.js";
import { cellError, type Sheet } from "../table/column-values.js";
import type { Column } from "../table/column.js";
import { ascendingOrder, pick } from "../table/number-list.js";
import type { JobCollector } from "./job-collector.js";

export interface DroppedJobs {
  repeated: number;
  /** By the workflow, or else no runner ever took them. */
  skipped: number;
  unfinished: number;
  /** Their duration is below 0. */
  aborted: number;
}

export interface ReadHistory extends JobHistory {
  /** Arrivals count from 1970 if so, and otherwise from the run's 0s. */
  dated: boolean;
  dropped: DroppedJobs;
}

const CLOCK_SKEW_MS = 5000;

interface JobTimes {
  dated: boolean;
  statesDurations: boolean;
  arrivalsMs: Float64Array;
  startsMs: Float64Array;
  durationsMs: Float64Array;
}

/** Turns what was collected into a history: one of each job, sorted by arrival. */
export function buildHistory(jobs: JobCollector, context: Omit<Sheet, "columns">): ReadHistory {
  const times = readTimes(jobs, context);
  const { dated, statesDurations, arrivalsMs, durationsMs } = times;
  const lines = jobs.lines.toArray();
  const ids = jobs.ids.toArray();
  const { isRepeat, unfinished } = findRepeats(ids, jobs.unfinishedIds.toArray());
  for (const row of carriedOver(times)) isRepeat[row] = 1;
  const dropped = { repeated: jobs.unfinishedIds.length - unfinished, skipped: jobs.skipped, unfinished, aborted: 0 };
  const kept = ascendingOrder(arrivalsMs).filter((row) => {
    const refuse = (message: string): Error => errorAt({ file: context.file, line: lines[row] }, message);
    if (Number.isNaN(arrivalsMs[row])) throw refuse("this job has no time of arrival. Give it one, or remove it.");
    const backwards = (durationsMs[row] ?? 0) < 0;
    // GitHub gives some jobs that never ran an end before their start.
    if (backwards && !statesDurations && !jobs.holdsConclusions)
      throw refuse("this job ends before it starts. Correct or remove it.");
    if (isRepeat[row]) dropped.repeated++;
    else if (backwards) dropped[statesDurations ? "aborted" : "skipped"]++;
    return !isRepeat[row] && !backwards;
  });
  return {
    dated,
    arrivalsMs: pick(arrivalsMs, kept),
    durationsMs: pick(durationsMs, kept),
    routeIndexes: new Uint32Array(pick(jobs.routeIndexes.toArray(), kept)),
    runNumbers: numberRuns(pick(jobs.runs.toArray(), kept)),
    routes: jobs.routes,
    dropped,
  };
}

function readTimes({ times, lines }: JobCollector, context: Omit<Sheet, "columns">): JobTimes {
  const [at, start, end, duration] = [
    times.at.finish(),
    times.start.finish(),
    times.end.finish(),
    times.duration.finish(),
  ];
  const dateOrder = context.options.dateOrder ?? settledOrder([at, start, end]);
  const sheet = { ...context, options: { ...context.options, dateOrder }, columns: [at, start, end, duration] };
  const [created, started, ended] = [timesOf(sheet, at), timesOf(sheet, start), timesOf(sheet, end)];
  const dated = created.dated || started.dated;
  const arrivalsMs = orElse(created.timesMs, started.timesMs);
  const startsMs = orElse(started.timesMs, created.timesMs);
  if ([at, start].some(holdsClockTimes)) refuseMidnight(context.file, arrivalsMs, lines.toArray());
  const statesDurations = duration.kind !== "empty";
  if (statesDurations)
    return { dated, statesDurations, arrivalsMs, startsMs, durationsMs: durationsOf(sheet, duration) };
  if (end.examples.first && ended.dated !== dated) {
    const complaint =
      "is not the same kind of time as the job's arrival. If it is a length, name it in columns.duration.";
    throw cellError(sheet, end, end.examples.first, complaint);
  }
  return {
    dated,
    statesDurations,
    arrivalsMs,
    startsMs,
    durationsMs: ended.timesMs.map((endMs, row) => endMs - (startsMs[row] ?? NaN)),
  };
}

/** One column's 13th of the month settles the order for all. */
function settledOrder(columns: readonly Column[]): "dmy" | "mdy" | undefined {
  const settled = columns.find(({ dmy, mdy }) => "values" in dmy !== "values" in mdy);
  return settled && ("values" in settled.dmy ? "dmy" : "mdy");
}

function durationsOf(sheet: Sheet, column: Column): Float64Array {
  const { twoPartClock } = column.examples;
  if (!twoPartClock) return lengthsOf(sheet, column);
  throw cellError(sheet, column, twoPartClock, "may be hours or minutes. Write durations as seconds, or as h:mm:ss.");
}

function orElse(preferred: Float64Array, fallback: Float64Array): Float64Array {
  return preferred.map((timeMs, row) => (Number.isNaN(timeMs) ? (fallback[row] ?? NaN) : timeMs));
}

/** The first finished record of an id is the job. A set of every id would take many times the memory of a sort. */
function findRepeats(ids: Float64Array, unfinishedIds: Float64Array): { isRepeat: Uint8Array; unfinished: number } {
  const all = new Float64Array(ids.length + unfinishedIds.length);
  all.set(ids);
  all.set(unfinishedIds, ids.length);
  const sorted = all.slice().sort();
  const recurring = new Set(sorted.filter((id, index) => id === sorted[index - 1]));
  const seen = new Set<number>();
  const isRepeat = Uint8Array.from(all, (id) => Number(recurring.has(id) && seen.size === seen.add(id).size));
  const unfinished = isRepeat.subarray(ids.length).reduce((count, repeat) => count + 1 - repeat, 0);
  return { isRepeat, unfinished };
}

/** A partial re-run lists the jobs that it kept under new ids, created now but with the start and end that they had. */
function carriedOver({ arrivalsMs, startsMs, durationsMs }: JobTimes): number[] {
  const isCopy = (row: number): boolean => (startsMs[row] ?? 0) < (arrivalsMs[row] ?? 0) - CLOCK_SKEW_MS;
  const keyOf = (row: number): string => `${startsMs[row]} ${durationsMs[row]}`;
  const copies: number[] = [];
  startsMs.forEach((_, row) => isCopy(row) && copies.push(row));
  const withoutOriginal = new Set(copies.map(keyOf));
  if (copies.length > 0) startsMs.forEach((_, row) => isCopy(row) || withoutOriginal.delete(keyOf(row)));
  return copies.filter((row) => !withoutOriginal.has(keyOf(row)));
}

/** Numbers runs from 0 in the order of their first arrival. A job that names no run is a run by itself. */
function numberRuns(runIds: Float64Array): Uint32Array {
  const numbers = new Map<number, number>();
  let next = 0;
  return new Uint32Array(runIds.length).map((_, row) => {
    const id = runIds[row] ?? NaN;
    const number = numbers.get(id) ?? next++;
    if (!Number.isNaN(id)) numbers.set(id, number);
    return number;
  });
}
