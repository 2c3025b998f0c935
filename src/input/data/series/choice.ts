import { labelValue, type Labels } from "../../../model/labels.js";
import { errorAt, quote, quoteAll } from "../file-error.js";

/** Which of a file's series to take. */
export interface SeriesChoice {
  /** A column's heading or number (from 1), or a series' name. */
  column?: string;
  /** The series that have all these labels are summed. */
  labels?: Labels;
}

export interface Named {
  name: string;
  labels: Labels;
}

/** A character of the file's text that could not be decoded matches any. */
export function readsAs(text: string, wanted: string): boolean {
  if (!text.includes("\uFFFD")) return text === wanted;
  return text.length === wanted.length && text.split("").every((unit, at) => unit === "\uFFFD" || unit === wanted[at]);
}

/** Those with just this name, or failing that, with this name in another case. */
export function withName<T extends { name: string }>(candidates: readonly T[], name: string): T[] {
  const wanted = name.trim().normalize();
  const exact = candidates.filter((candidate) => readsAs(candidate.name, wanted));
  return exact.length > 0
    ? exact
    : candidates.filter((other) => readsAs(other.name.toLowerCase(), wanted.toLowerCase()));
}

/** Those with this name, or failing that, with it as the value of a label. */
export function withNameOrValue<T extends Named>(candidates: readonly T[], name: string): T[] {
  const named = withName(candidates, name);
  return named.length > 0 ? named : candidates.filter(({ labels }) => Object.values(labels).includes(name));
}

export function withLabels<T extends Named>(file: string, candidates: readonly T[], labels: Labels): T[] {
  let matching = [...candidates];
  for (const [key, value] of Object.entries(labels)) {
    const seen = new Set(matching.flatMap((series) => labelValue(series.labels, key) ?? []));
    if (![...seen].some((text) => readsAs(text, value))) {
      const keys = [...new Set(matching.flatMap((series) => Object.keys(series.labels)))];
      const noKey = keys.length > 0 ? `The labels are ${quoteAll(keys)}` : "The file has no labels: use column";
      const fix = seen.size > 0 ? `Its values are ${quoteAll([...seen])}` : noKey;
      throw errorAt({ file }, `no series has the label ${quote(key)} set to ${quote(value)}. ${fix}.`);
    }
    matching = matching.filter((series) => {
      const text = labelValue(series.labels, key);
      return text !== undefined && readsAs(text, value);
    });
  }
  return matching;
}

/** The labels in a name that Grafana made from a Prometheus series, as in `up{pod="web-1"}`. */
export function labelsInName(name: string): Labels {
  const pairs = [...name.matchAll(/[{,]\s*([\w.]+)=(?:"([^"]*)"|([^,}]*))/g)];
  return Object.fromEntries(pairs.map(([, key, quoted, bare]) => [key, quoted ?? bare]));
}

export function noSuchSeries(file: string, name: string, known: readonly string[]): Error {
  return errorAt({ file }, `there is no column or series ${quote(name)}. The file has ${quoteAll(known)}.`);
}

export function severalSeries(file: string, names: readonly string[]): Error {
  return errorAt({ file }, `the file holds several series: ${quoteAll(names)}. Choose one with column.`);
}

export const HISTOGRAM_FIX =
  "Export the rate of its count, as in sum(rate(NAME_count[5m])) or histogram_count(), or a histogram_quantile().";

/** Each bucket of a histogram holds those below it too, so their sum means nothing. Nor does a sum of quantiles. */
export function refuseBuckets(file: string, summed: readonly Named[]): void {
  for (const key of ["le", "quantile"]) {
    if (new Set(summed.flatMap(({ labels }) => labelValue(labels, key) ?? [])).size < 2) continue;
    const cause = `these series are parts of a histogram or a summary, by ${quote(key)}, which do not add up.`;
    throw errorAt({ file }, `${cause} ${HISTOGRAM_FIX} Or choose one with labels.`);
  }
}
