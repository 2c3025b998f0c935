import type { PodMetricSpec } from "../model/metrics.js";
import { readSeries, type SeriesReader } from "../model/series-reader.js";
import type { Span } from "./spans.js";

/** The load of some entries while none of them changes: what all pods share, and what each has of its own. */
interface LoadStep extends Span {
  total: number;
  perPod: number;
}

/** Returns a reader of the entries' summed load within a span. */
export function readPodLoad(entries: readonly PodMetricSpec[], seed: number): (span: Span) => Iterable<LoadStep> {
  const readersOf = (field: "total" | "perPod"): SeriesReader[] =>
    entries.flatMap((entry) => (entry[field] ? readSeries(entry[field], seed) : []));
  const [totals, perPods] = [readersOf("total"), readersOf("perPod")];
  return function* (span) {
    for (let { fromMs } = span; fromMs < span.toMs;) {
      const sumOf = (readers: SeriesReader[]): number =>
        readers.reduce((sum, each) => sum + each.heldValueAt(fromMs), 0);
      const [total, perPod] = [sumOf(totals), sumOf(perPods)];
      const toMs = Math.min(span.toMs, ...[...totals, ...perPods].map((reader) => reader.nextChangeAfter(fromMs)));
      yield { fromMs, toMs, total, perPod };
      fromMs = toMs;
    }
  };
}
