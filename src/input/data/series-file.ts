import type { SeriesTable } from "./series-table.js";
import { readJsonSeries } from "./series/json-series.js";
import { RowCollector, SERIES_FORMAT } from "./series/row-collector.js";
import { columnNames, readCsvRows } from "./table/csv-rows.js";
import { openDataFile } from "./table/data-file.js";

/** Reads CSV or JSON, told apart by content, for `selectSamples` to choose from. Throws an InputError. */
export async function readSeriesFile(file: string): Promise<SeriesTable> {
  const data = await openDataFile(file, SERIES_FORMAT);
  if (!data.layout) return readJsonSeries(data);
  const rows = new RowCollector(data.name);
  for (const name of columnNames(data.layout)) rows.addColumn(name);
  await readCsvRows(data.name, data.chunks, data.layout, (cells, line) => rows.addRow(cells, line));
  return rows.finish(data.layout.delimiter);
}
