import { isRecord } from "../../../engine/collections.js";
import type { JobRoute } from "../../../model/github.js";
import { LIMITS } from "../../../model/limits.js";
import { ColumnBuilder } from "../table/column.js";
import { cellOf, tooManyRows, type DataFormat } from "../table/data-file.js";
import { isGap } from "../table/number-cells.js";
import { NumberList } from "../table/number-list.js";
import { fieldOf, mapFields, type FieldMap, type JobColumns, type JobField } from "./job-fields.js";

export const JOB_FORMAT: DataFormat = {
  listKeys: ["jobs", "workflow_runs", "items", "records", "rows", "results", "data"],
  mostRows: LIMITS.jobs,
  rowsAre: "jobs",
};

const UNFINISHED = /^(?:queued|in[_ ]progress|running|waiting|pending|requested)$/i;
const REPOSITORY_IN_URL = /\/([^/]+\/[^/]+)\/actions\//;
/** What Go prints for a time that is not set, as `gh` does. */
const ZERO_TIME = "0001-01-01";
const MOST_NAMES = 1000;

type Read = (field: JobField) => string;

/** Takes records one at a time, and keeps of each finished job only numbers. */
export class JobCollector {
  readonly times: Record<"at" | "start" | "end" | "duration", ColumnBuilder>;
  readonly lines = new NumberList();
  /** NaN where a job has none. */
  readonly ids = new NumberList();
  readonly runs = new NumberList();
  readonly routeIndexes = new NumberList();
  readonly routes: JobRoute[] = [];
  /** A webhook log has a job as queued and running before it has it as finished. */
  readonly unfinishedIds = new NumberList();
  readonly fieldNames = new Set<string>();
  skipped = 0;
  holdsRuns = false;
  holdsConclusions = false;
  private records = 0;
  private fields: FieldMap;
  private readonly routeByText = new Map<string, number>();
  private readonly numberByText = new Map<string, number>();

  constructor(
    private readonly file: string,
    private readonly columns: JobColumns,
  ) {
    this.fields = mapFields([], columns);
    this.times = {
      at: new ColumnBuilder(columns.at ?? "created_at"),
      start: new ColumnBuilder("started_at"),
      end: new ColumnBuilder(columns.end ?? "completed_at"),
      duration: new ColumnBuilder(columns.duration ?? "duration"),
    };
  }

  add(names: readonly string[], values: readonly unknown[], line: number): void {
    if (++this.records > LIMITS.jobs) throw tooManyRows(this.file, JOB_FORMAT);
    const fields = this.fieldsFor(names);
    const read: Read = (field) => {
      const text = cellOf(fieldOf(fields, values, field));
      return isGap(text) || text.startsWith(ZERO_TIME) ? "" : text;
    };
    const extent = this.columns.duration === undefined ? "end" : "duration";
    if (/^skipped$/i.test(read("conclusion") || read("status")) || neverRan(fields, read)) {
      this.skipped++;
    } else if (UNFINISHED.test(read("status")) || read(extent) === "") {
      this.unfinishedIds.push(this.numberOf(read("id")));
    } else {
      for (const field of ["at", "start", extent] as const) this.times[field].push(read(field), line);
      this.lines.push(line);
      this.ids.push(this.numberOf(read("id")));
      this.runs.push(this.runNumber(read));
      this.routeIndexes.push(this.routeIndex(fieldOf(fields, values, "repository"), read));
      this.holdsRuns ||= fields.isRun;
      this.holdsConclusions ||= fields.places.has("conclusion");
    }
  }

  private fieldsFor(names: readonly string[]): FieldMap {
    const last = this.fields.names;
    if (names !== last && (names.length !== last.length || names.some((name, index) => name !== last[index]))) {
      this.fields = mapFields(names, this.columns);
      if (this.fieldNames.size < MOST_NAMES) for (const name of names) this.fieldNames.add(name);
    }
    return this.fields;
  }

  /** GitHub's ids are numbers already. Others get a negative one, and one that a spreadsheet rounded is no id. */
  private numberOf(id: string): number {
    if (id === "" || /^[\d.,]+E\+\d+$/.test(id)) return NaN;
    if (/^\d{1,15}$/.test(id)) return Number(id);
    if (!this.numberByText.has(id)) this.numberByText.set(id, -1 - this.numberByText.size);
    return this.numberByText.get(id) ?? NaN;
  }

  private runNumber(read: Read): number {
    const [run, attempt] = [read("run"), read("attempt")];
    return this.numberOf(run !== "" && Number(attempt) > 1 ? `${run}/${attempt}` : run);
  }

  private routeIndex(written: unknown, read: Read): number {
    const stated = isRecord(written) ? cellOf(written.full_name ?? written.nameWithOwner) : read("repository");
    const repository = stated || (REPOSITORY_IN_URL.exec(read("url"))?.[1] ?? "");
    const labels = read("runsOn");
    const key = `${repository}\n${labels}`;
    const index = this.routeByText.get(key) ?? this.routes.length;
    if (index === this.routes.length) {
      this.routeByText.set(key, index);
      this.routes.push({ repository: repository || null, runsOn: splitLabels(labels) });
    }
    return index;
  }
}

/** A test report posted as a job, or a job cancelled in the queue: it has times, but no runner ever took it. */
function neverRan({ places }: FieldMap, read: Read): boolean {
  if (!places.has("runner") || read("runner") !== "" || read("end") === "") return false;
  if (read("start") === read("end")) return true;
  return /^cancelled$/i.test(read("conclusion")) && (read("steps") === "[]" || read("steps") === "");
}

/** From a JSON list, or text such as `self-hosted, linux`. */
function splitLabels(text: string): string[] {
  const labels = text.replace(/^[[{](.*)[\]}]$/s, "$1").split(/[,;|]/);
  return labels.map((label) => label.trim().replace(/^["'](.*)["']$/s, "$1")).filter((label) => label !== "");
}
