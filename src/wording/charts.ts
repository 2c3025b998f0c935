import type { Track } from "../engine/track.js";
import type { Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { Unit } from "../model/signals.js";
import { peakOf, trackOf } from "./tracks.js";

/** A colour by its meaning, or by its place among peers such as node groups or runs. */
export type Tone = "demand" | "supply" | "wanted" | "trouble" | "neutral" | number;

/** A `wide` line shows from under another. A `stack` rests on the stacks before it. A `limit` far above the other lines is left off the scale. */
export type LineStyle = "line" | "wide" | "dashed" | "area" | "stack" | "limit";

export interface LineLook {
  label: string;
  tone: Tone;
  style: LineStyle;
}

export interface ChartHeading {
  title: string;
  unit: Unit;
  /** Whose decisions and spans it shows: subjects (`workloads.web`) or whole scopes (`workloads`). */
  about: readonly string[];
}

/** Up to this many workloads or pools are all on show; more get totals, and a list to pick one from. */
export const SUBJECTS_ON_SHOW = 3;

export interface Section<Plot> {
  title: string;
  /** What one of its subjects is called: `workload`. */
  noun: string;
  charts: Plot[];
  /** With more than a few, the page shows one at a time, starting with the first. */
  subjects: { subject: string; label: string; charts: Plot[] }[];
}

export type LaneState = "starting" | "used" | "floor" | "blocked" | "unneeded" | "draining" | "unready" | "absent";

export interface DraftLine extends LineLook {
  track: Track;
  /** Whether a comparison overlays it. */
  compared?: true;
  /** It says nothing alone, and is drawn only against another run's that does. */
  isDispensable?: boolean;
}

/** A chart before it is thinned. */
export interface DraftChart extends ChartHeading {
  lines: DraftLine[];
  /** As for a line. */
  isDispensable?: boolean;
}

/** What a controller adds to the charts of a workload that it scales. */
export interface WorkloadCharts {
  /** The queues and values that it reads, each of which gets a chart. */
  metricIds?: readonly string[];
  /** Its own charts, which stand before those of cpu and replicas. */
  charts?: readonly DraftChart[];
  cpuLines?: readonly DraftLine[];
  replicaLines?: readonly DraftLine[];
}

export type DraftSection = Section<DraftChart>;

export interface ChartSource {
  scenario: Scenario;
  run: Run;
}

export function signalTrack({ run }: ChartSource, signal: string): Track {
  return trackOf(run.signals, signal);
}

/** The line, unless it never leaves zero. */
export function unlessFlat(line: DraftLine): DraftLine[] {
  if (peakOf(line.track) > 0) return [line];
  return line.compared ? [{ ...line, isDispensable: true }] : [];
}

/** A setting to hold the other lines against, if it is set. */
export function limitLine(label: string, track: Track): DraftLine[] {
  return unlessFlat({ label, tone: "neutral", style: "limit", track });
}

/** The chart, unless none of its lines but a limit ever leaves zero. */
export function unlessEmpty(chart: DraftChart): DraftChart[] {
  return [{ ...chart, isDispensable: !chart.lines.some(({ track, style }) => style !== "limit" && peakOf(track) > 0) }];
}

export const UNNEEDED: [LaneState, string] = ["unneeded", "unneeded, waiting to be removed"];
