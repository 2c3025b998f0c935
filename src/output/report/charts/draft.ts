import type { Track } from "../../../engine/track.js";
import type { Run } from "../../../model/run.js";
import type { Scenario } from "../../../model/scenario.js";
import { peakOf, trackOf } from "../../../wording/tracks.js";
import type { ChartHeading, LineLook, Section } from "../page-data.js";

export interface DraftLine extends LineLook {
  track: Track;
  /** Whether a comparison overlays it. */
  compared?: true;
}

/** A chart before it is thinned. */
export interface DraftChart extends ChartHeading {
  lines: DraftLine[];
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
  return peakOf(line.track) > 0 ? [line] : [];
}

/** The chart, unless none of its lines but a limit ever leaves zero. */
export function unlessEmpty(chart: DraftChart): DraftChart[] {
  return chart.lines.some(({ track, style }) => style !== "limit" && peakOf(track) > 0) ? [chart] : [];
}
