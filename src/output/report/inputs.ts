import type { Evaluation } from "../../analysis/evaluate.js";
import type { Override } from "../../input/sources.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import type { Finding } from "../../model/finding.js";
import type { SweepRow } from "./page-data.js";
import type { Scenario } from "../../model/scenario.js";
import type { DecisionSample } from "./decision-sample.js";

export interface RecordedRun {
  scenario: Scenario;
  decisions: DecisionSample;
  /** Its run has the signals that the charts read. */
  evaluation: Evaluation;
}

export interface ReportedRun extends RecordedRun {
  findings: readonly Finding[];
  warnings: readonly Diagnostic[];
  /** The `--set` flags, without which a reader would take the run for the scenario as written. */
  set?: readonly Override[] | undefined;
}

export interface ReportedComparison {
  /** The first is the baseline. `partsAtMs` is when its decisions first differ from the baseline's, if ever. */
  runs: readonly (ReportedRun & { label: string; partsAtMs: number | null })[];
  /** Sentences for the top of the page. */
  notes: readonly string[];
}

export interface ReportedSweep {
  name: string;
  paths: readonly string[];
  /** The `--set` flags that every combination had. */
  set: readonly Override[];
  /** Full names, such as `summary.cost`. The front trades the first against the second. */
  figures: readonly string[];
  /** One for each combination, with the mean of its figures where it ran on several seeds. */
  rows: readonly SweepRow[];
  /** Sentences for the top of the page: the number of seeds, or that the sweep was interrupted. */
  notes: readonly string[];
}
