import { addTo } from "../../../engine/collections.js";
import type { LabelledSeries, SeriesTable } from "../series-table.js";
import {
  noSuchSeries,
  refuseBuckets,
  severalSeries,
  withLabels,
  withNameOrValue,
  type SeriesChoice,
} from "./choice.js";
import { concatenate, type Points } from "./points.js";

/** The chosen series of a Prometheus or CloudWatch reply. One that goes on in a later page is joined up. */
export function labelledPoints(table: Exclude<SeriesTable, { kind: "rows" }>, choice: SeriesChoice): Points[] {
  const { file } = table;
  let chosen = withLabels(file, table.series, choice.labels ?? {});
  if (choice.column !== undefined) {
    const { column } = choice;
    const matching = withNameOrValue(chosen, column);
    if (matching.length === 0) throw noSuchSeries(file, column, namesOf(chosen));
    chosen = matching;
  }
  refuseBuckets(file, chosen);
  const pages = new Map<string, Points[]>();
  for (const { name, labels, epochsMs, values } of chosen)
    addTo(pages, `${labels.Id} ${name}`, { timesMs: epochsMs, values });
  if (table.kind === "separate" && pages.size > 1 && !choice.labels) {
    const names = namesOf(chosen);
    throw severalSeries(file, names.length > 1 ? names : chosen.map(({ labels }) => labels.Id ?? ""));
  }
  return [...pages.values()].map(concatenate);
}

function namesOf(series: readonly LabelledSeries[]): string[] {
  return [...new Set(series.map(({ name }) => name))];
}
