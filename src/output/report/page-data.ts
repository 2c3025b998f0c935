// What a page embeds for its script. A list of times is kept as the seconds since the one before, which is shorter.
import type { Unit } from "../../model/signals.js";
import type { ChartHeading, LaneState, LineLook, Section } from "../../wording/charts.js";

export interface Chart extends ChartHeading {
  gapsSeconds: number[];
  lines: (LineLook & { values: (number | null)[] })[];
  /** The length of the stretches that were reduced to their extremes; null when every change is there. */
  thinnedToMs: number | null;
}

export interface Span {
  kind: "fault" | "change" | "failure" | "unmeasured";
  fromMs: number;
  toMs: number;
  /** Null for one that belongs on every chart. */
  subject: string | null;
  label: string;
}

export interface Lanes {
  phases: { state: LaneState; why: string }[];
  /** A step lasts until the next. `phase` is an index into `phases`; `pod` is the one that blocks a drain. */
  nodes: { name: string; steps: [gapSeconds: number, phase: number, pod?: string][] }[];
}

export type LogRow = [
  gapSeconds: number,
  kind: number,
  subject: number,
  from: number | null,
  to: number | null,
  template: number,
  numbers: string,
];

/** Rows hold indexes into the other lists. A template is a message with `0` for each run of digits. */
export interface Log {
  kinds: { run: number; controller: string; action: string; reason: string }[];
  subjects: string[];
  templates: string[];
  rows: LogRow[];
}

export interface TimelineData {
  page: "timeline";
  durationMs: number;
  startEpochMs: number;
  /** The letters of the runs being compared; empty for a single run. */
  runs: string[];
  sections: Section<Chart>[];
  spans: Span[];
  /** The subjects that have a finding. */
  flagged: string[];
  lanes: Lanes;
  log: Log;
}

export interface SweepRow {
  /** As text, in the order of the varied paths. */
  values: readonly string[];
  /** In the order of the sweep's figures. Empty when the combination is invalid. */
  figures: readonly (number | null)[];
  /** Null when there is no expectation, or the combination is invalid. */
  passed: boolean | null;
  onFront: boolean;
  /** Why the combination is invalid. */
  problem: string | null;
}

export interface SweepData {
  page: "sweep";
  paths: readonly string[];
  figures: { label: string; unit: Unit }[];
  rows: SweepRow[];
}

export type PageData = TimelineData | SweepData;
