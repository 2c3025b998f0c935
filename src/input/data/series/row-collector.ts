import { LIMITS } from "../../../model/limits.js";
import { errorAt } from "../file-error.js";
import type { SeriesTable } from "../series-table.js";
import { ColumnBuilder } from "../table/column.js";
import { tooManyRows, type DataFormat } from "../table/data-file.js";
import { NumberList } from "../table/number-list.js";

export const SERIES_FORMAT: DataFormat = {
  listKeys: ["result", "Datapoints", "MetricDataResults"],
  mostRows: LIMITS.seriesPoints,
  rowsAre: "series points",
};

/** An event log may have several columns beside its times, none of which is a series. */
const MOST_CELLS = 3 * LIMITS.seriesPoints;
const MOST_COLUMNS = 20_000;

export class RowCollector {
  private readonly columns: ColumnBuilder[] = [];
  private readonly lines = new NumberList();

  constructor(private readonly file: string) {}

  /** Returns its index. The rows so far have a gap in it. */
  addColumn(name: string): number {
    if (this.columns.length === MOST_COLUMNS) {
      throw errorAt({ file: this.file }, `there are more than the limit of ${MOST_COLUMNS} columns. Export fewer.`);
    }
    const column = new ColumnBuilder(name);
    for (let row = 0; row < this.lines.length; row++) column.push("", 0);
    return this.columns.push(column) - 1;
  }

  addRow(cells: readonly (string | undefined)[], line: number): void {
    this.lines.push(line);
    if (this.lines.length > LIMITS.seriesPoints || this.lines.length * this.columns.length > MOST_CELLS) {
      throw tooManyRows(this.file, SERIES_FORMAT);
    }
    this.columns.forEach((column, index) => column.push(cells[index] ?? "", line));
  }

  finish(delimiter: string | null): SeriesTable {
    const columns = this.columns.map((column) => column.finish());
    return { file: this.file, warnings: [], kind: "rows", delimiter, columns, lines: this.lines.toArray() };
  }
}
