import { readSeriesFile } from "../../input/data/series-file.js";
import type { SeriesTable } from "../../input/data/series-table.js";

/** Spells a file's name as the scenario must, from where it will be saved. */
export type PathSpeller = (file: string) => string;

/** The exports that one `init` was given, each read once. */
export class DataFiles {
  private readonly tables = new Map<string, Promise<SeriesTable>>();

  constructor(readonly spell: PathSpeller) {}

  table(file: string): Promise<SeriesTable> {
    const table = this.tables.get(file) ?? readSeriesFile(file);
    this.tables.set(file, table);
    return table;
  }

  /** The first of the names under which the file has a column, a series or a label's value. */
  async seriesNamed(file: string, names: readonly string[]): Promise<string | undefined> {
    const table = await this.table(file);
    const known =
      table.kind === "rows"
        ? table.columns.map(({ name }) => name)
        : table.series.flatMap(({ name, labels }) => [name, ...Object.values(labels)]);
    return names.find((name) => known.includes(name));
  }
}
