import { isRecord } from "../../../engine/collections.js";
import { errorAt, quote } from "../file-error.js";
import type { LabelledSeries, SeriesTable } from "../series-table.js";
import { cellOf, readJsonValues, tooManyRows, type DataFile } from "../table/data-file.js";
import { parseDateCell } from "../table/date-cells.js";
import { isGap } from "../table/number-cells.js";
import { HISTOGRAM_FIX } from "./choice.js";
import { ReplyWarnings } from "./reply-warnings.js";
import { RowCollector, SERIES_FORMAT } from "./row-collector.js";

/** Reads a Prometheus reply, either of CloudWatch's, Graphite's, or any list of records or rows. */
export async function readJsonSeries(data: DataFile): Promise<SeriesTable> {
  const reader = new JsonSeriesReader(data.name);
  await readJsonValues(data, SERIES_FORMAT, (value, { role, hadList, line }) => {
    if (role === "document") reader.checkReply(value, line);
    if (!hadList) reader.add(value, line);
  });
  return reader.finish();
}

class JsonSeriesReader {
  private kind: SeriesTable["kind"] = "rows";
  private readonly series: LabelledSeries[] = [];
  private readonly warnings = new ReplyWarnings();
  private points = 0;
  private readonly rows: RowCollector;
  private readonly columnIndexes = new Map<string, number>();

  constructor(private readonly file: string) {
    this.rows = new RowCollector(file);
  }

  checkReply(reply: unknown, line: number): void {
    if (!isRecord(reply)) return;
    const position = { file: this.file, line };
    this.warnings.noteReply(reply);
    if (reply.status === "error") {
      throw errorAt(position, `this is Prometheus's error reply: ${quote(cellOf(reply.error))}. Fix the query.`);
    }
    const { resultType } = isRecord(reply.data) ? reply.data : reply;
    if (typeof resultType === "string" && resultType !== "matrix") {
      const message = `this Prometheus reply is a ${quote(resultType)} for one instant. Ask /api/v1/query_range instead.`;
      throw errorAt(position, message);
    }
  }

  add(value: unknown, line: number): void {
    if (isRecord(value) && isRecord(value.metric) && Array.isArray(value.histograms)) {
      throw errorAt({ file: this.file, line }, `this series holds histograms, not numbers. ${HISTOGRAM_FIX}`);
    } else if (isRecord(value) && isRecord(value.metric) && Array.isArray(value.values)) {
      this.addPrometheus(value.metric, value.values, line);
    } else if (isRecord(value) && Array.isArray(value.Timestamps) && Array.isArray(value.Values)) {
      this.addCloudWatch(value, value.Timestamps, value.Values, line);
    } else if (isRecord(value) && Array.isArray(value.datapoints) && value.datapoints.every(Array.isArray)) {
      this.kind = "separate";
      const { target, datapoints } = value;
      this.addSeries({ name: cellOf(target), labels: {} }, partOf(datapoints, 1), partOf(datapoints, 0), line);
    } else if (isRecord(value) && isRecord(value.ExtendedStatistics)) {
      const { ExtendedStatistics: percentiles, ...rest } = value;
      this.addRecord({ ...rest, ...percentiles }, line);
    } else {
      this.addRecord(typeof value === "object" && value !== null ? value : [value], line);
    }
  }

  finish(): SeriesTable {
    const { file, kind, series } = this;
    const warnings = this.warnings.list(file);
    return kind === "rows" ? { ...this.rows.finish(null), warnings } : { file, warnings, kind, series };
  }

  private addRecord(record: object, line: number): void {
    const cells: string[] = [];
    for (const [key, value] of Object.entries(record)) {
      const name = Array.isArray(record) ? String(Number(key) + 1) : key;
      const index = this.columnIndexes.get(name) ?? this.rows.addColumn(name);
      this.columnIndexes.set(name, index);
      cells[index] = cellOf(value);
    }
    this.rows.addRow(cells, line);
  }

  private addPrometheus(metric: Record<string, unknown>, samples: readonly unknown[], line: number): void {
    const entries = Object.entries(metric).map(([key, value]) => [key, cellOf(value)] as const);
    const others = entries.filter(([key]) => key !== "__name__").map(([key, value]) => `${key}="${value}"`);
    const name = `${cellOf(metric.__name__)}{${others.sort().join(",")}}`;
    this.kind = "prometheus";
    this.addSeries({ name, labels: Object.fromEntries(entries) }, partOf(samples, 0), partOf(samples, 1), line);
  }

  private addCloudWatch(result: Record<string, unknown>, times: unknown[], values: unknown[], line: number): void {
    const labels = { Id: cellOf(result.Id), Label: cellOf(result.Label) };
    if (times.length !== values.length) {
      const message = `this result has ${times.length} Timestamps but ${values.length} Values. Export it again.`;
      throw errorAt({ file: this.file, line }, message);
    }
    this.kind = "separate";
    this.warnings.noteResult(labels.Id, cellOf(result.StatusCode));
    this.addSeries({ name: labels.Label || labels.Id, labels }, times, values, line);
  }

  private addSeries(
    identity: Pick<LabelledSeries, "name" | "labels">,
    times: readonly unknown[],
    values: readonly unknown[],
    line: number,
  ): void {
    this.points += times.length;
    if (this.points > SERIES_FORMAT.mostRows) throw tooManyRows(this.file, SERIES_FORMAT);
    const refuse = (value: unknown, wanted: string): never => {
      const message = `${quote(cellOf(value))} in the series ${quote(identity.name)} is not ${wanted}. Export it again.`;
      throw errorAt({ file: this.file, line }, message);
    };
    this.series.push({
      ...identity,
      epochsMs: Float64Array.from(times, (time) => epochMsOf(time) ?? refuse(time, "a time")),
      values: Float64Array.from(values, (value) => numberOf(value) ?? refuse(value, "a number")),
    });
  }
}

function partOf(pairs: readonly unknown[], index: number): unknown[] {
  return pairs.map((pair) => (Array.isArray(pair) ? pair[index] : pair));
}

function numberOf(value: unknown): number | undefined {
  const text = cellOf(value);
  if (isGap(text)) return NaN;
  return Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** Unix seconds; but some proxies and clients give milliseconds, or a date. */
function epochMsOf(time: unknown): number | undefined {
  const number = typeof time === "number" ? time : numberOf(time);
  if (number === undefined || Number.isNaN(number)) return parseDateCell(cellOf(time))?.dmy;
  return number >= 1e14 || number < 0 ? undefined : Math.round(number * (number < 1e11 ? 1000 : 1));
}
