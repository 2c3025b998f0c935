import type { Diagnostic } from "../../model/diagnostics.js";
import type { Finding } from "../../model/finding.js";
import type { Run } from "../../model/run.js";
import type { ReportRecording } from "./recording.js";

export interface ReportedRun {
  recording: ReportRecording;
  /** From a run that was given `recording.plan`. */
  evaluation: { run: Run; expectations: readonly object[]; passed: boolean };
  findings: readonly Finding[];
  warnings: readonly Diagnostic[];
}

export interface ReportedComparison {
  /** The first is the baseline. `partsAtMs` is when its decisions first differ from the baseline's, if ever. */
  runs: readonly (ReportedRun & { label: string; partsAtMs: number | null })[];
  /** Sentences for the top of the page. */
  notes: readonly string[];
}

/** One combination, with the mean of its figures where it ran on several seeds. */
export interface SweepRow {
  /** As text, in the order of `ReportedSweep.paths`. */
  values: readonly string[];
  /** In the order of `ReportedSweep.figures`. Empty when the combination is invalid. */
  figures: readonly (number | null)[];
  /** Null when there is no expectation, or the combination is invalid. */
  passed: boolean | null;
  onFront: boolean;
  /** Why the combination is invalid. */
  problem: string | null;
}

export interface ReportedSweep {
  name: string;
  paths: readonly string[];
  /** Full names, such as `summary.cost`. The front trades the first against the second. */
  figures: readonly string[];
  rows: readonly SweepRow[];
  /** Sentences for the top of the page: the number of seeds, or that the sweep was interrupted. */
  notes: readonly string[];
}
