import type { Unit } from "../../model/signals.js";

// What a page embeds for its script. A list of times is kept as the seconds since the one before, which is shorter.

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

export interface Chart extends ChartHeading {
  gapsSeconds: number[];
  lines: (LineLook & { values: (number | null)[] })[];
  /** The length of the stretches that were reduced to their extremes; null when every change is there. */
  thinnedToMs: number | null;
}

/** Up to this many workloads or pools are all on show; more get totals, and a list to pick one from. */
export const SUBJECTS_ON_SHOW = 3;

export interface Section<Plot = Chart> {
  title: string;
  /** What one of its subjects is called: `workload`. */
  noun: string;
  charts: Plot[];
  /** With more than a few, the page shows one at a time, starting with the first. */
  subjects: { subject: string; label: string; charts: Plot[] }[];
}

export interface Span {
  kind: "fault" | "change" | "failure";
  fromMs: number;
  toMs: number;
  /** Null for one that belongs on every chart. */
  subject: string | null;
  label: string;
}

export type LaneState = "starting" | "used" | "floor" | "blocked" | "unneeded" | "draining" | "unready" | "absent";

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
  sections: Section[];
  spans: Span[];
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
