import type { Diagnostic } from "../../model/diagnostics.js";
import type { Labels } from "../../model/labels.js";
import type { Column } from "./table/column.js";

/** One series of a Prometheus or CloudWatch reply, in the file's order. */
export interface LabelledSeries {
  name: string;
  labels: Labels;
  epochsMs: Float64Array;
  values: Float64Array;
}

/** All that a series file holds, before any option is applied. Plain data, which can be structured-cloned. */
export type SeriesTable = { file: string; warnings: readonly Diagnostic[] } & (
  | { kind: "rows"; delimiter: string | null; columns: Column[]; lines: Float64Array }
  /** Prometheus series are parts of one whole and are summed; CloudWatch's and Graphite's are separate metrics. */
  | { kind: "prometheus" | "separate"; series: LabelledSeries[] }
);
