import type { LabelledSeries, SeriesTable } from "../series-table.js";
import { noSuchSeries, refuseBuckets, severalSeries, withLabels, withName, type SeriesChoice } from "./choice.js";
import { concatenate, type Points } from "./points.js";

/** The chosen series of a Prometheus or CloudWatch reply. One that goes on in a later page is joined up. */
export function labelledPoints(table: Exclude<SeriesTable, { kind: "rows" }>, choice: SeriesChoice): Points[] {
  const { file } = table;
  let chosen = withLabels(file, table.series, choice.labels ?? {});
  if (choice.column !== undefined) {
    const { column } = choice;
    const named = withName(chosen, column);
    const matching = named.length > 0 ? named : chosen.filter(({ labels }) => Object.values(labels).includes(column));
    if (matching.length === 0) throw noSuchSeries(file, column, namesOf(chosen));
    chosen = matching;
  }
  refuseBuckets(file, chosen);
  const pages = new Map<string, Points[]>();
  for (const { name, labels, epochsMs, values } of chosen) {
    const key = `${labels.Id} ${name}`;
    pages.set(key, [...(pages.get(key) ?? []), { timesMs: epochsMs, values }]);
  }
  if (table.kind === "separate" && pages.size > 1 && !choice.labels) {
    const names = namesOf(chosen);
    throw severalSeries(file, names.length > 1 ? names : chosen.map(({ labels }) => labels.Id ?? ""));
  }
  return [...pages.values()].map(concatenate);
}

function namesOf(series: readonly LabelledSeries[]): string[] {
  return [...new Set(series.map(({ name }) => name))];
}
