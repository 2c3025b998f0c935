import { isRecord } from "../../engine/collections.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { errorAt, quote } from "./file-error.js";
import { JOB_FORMAT, JobCollector } from "./jobs/job-collector.js";
import { checkFields, type JobColumns } from "./jobs/job-fields.js";
import { buildHistory, type DroppedJobs, type ReadHistory } from "./jobs/job-history.js";
import { PageTally } from "./jobs/missing-pages.js";
import type { CellOptions } from "./table/column-values.js";
import { columnNames, readCsvRows } from "./table/csv-rows.js";
import { cellOf, openDataFile, readJsonValues, type DataFile } from "./table/data-file.js";

export interface JobFileOptions extends CellOptions {
  columns?: JobColumns;
}

/** At least one job. A route has no labels, or a null repository, where the file gives none. Plain data. */
export interface JobFile extends ReadHistory {
  /** Among them, one that words `dropped`. */
  warnings: Diagnostic[];
}

/** Reads GitHub's job or run lists, its webhooks, or any CSV or JSON list of jobs. Throws an InputError. */
export async function readJobFile(file: string, options: JobFileOptions = {}): Promise<JobFile> {
  const { columns = {} } = options;
  const data = await openDataFile(file, JOB_FORMAT);
  const { name, layout } = data;
  const jobs = new JobCollector(name, columns);
  const pages = new PageTally();
  if (layout) {
    const names = columnNames(layout);
    await readCsvRows(name, data.chunks, layout, (cells, line) => jobs.add(names, cells, line));
  } else {
    await readJsonJobs(data, jobs, pages);
  }
  const position = { file: name };
  if (jobs.fieldNames.size === 0) throw errorAt(position, "the file lists no jobs. Export a time in which some ran.");
  checkFields(name, [...jobs.fieldNames], columns);
  const warnings: Diagnostic[] = [];
  const history = buildHistory(jobs, { file: name, delimiter: layout?.delimiter ?? null, options, warnings });
  const dropped = describeDropped(history.dropped);
  if (history.arrivalsMs.length === 0) {
    throw errorAt(position, `the file has no usable job: ${dropped}. Export jobs that have run to their end.`);
  }
  if (dropped !== "") {
    warnings.push({ position, message: `jobs dropped: ${dropped}; ${history.arrivalsMs.length} remain.` });
  }
  if (pages.missingRecords > 0) {
    const message = `by its total_count, the file lacks ${pages.missingRecords} records. Export every page, with gh api --paginate.`;
    warnings.push({ position, message });
  }
  if (jobs.holdsRuns) {
    const message =
      "the file lists workflow runs, and each is replayed as one job that lasts until the run's last update. Export the runs' jobs for true numbers.";
    warnings.push({ position, message });
  }
  return { ...history, warnings };
}

function describeDropped({ repeated, skipped, unfinished, aborted }: DroppedJobs): string {
  const counts = { repeated, "skipped or never on a runner": skipped, unfinished, aborted };
  return Object.entries(counts)
    .flatMap(([reason, count]) => (count > 0 ? [`${count} ${reason}`] : []))
    .join(", ");
}

async function readJsonJobs(data: DataFile, jobs: JobCollector, pages: PageTally): Promise<void> {
  const add = (value: unknown, line: number): void => {
    const list = Array.isArray(value) ? value : isRecord(value) && listIn(value);
    if (list) {
      for (const entry of list) add(entry, line);
      return isRecord(value) ? pages.notePage(value) : undefined;
    }
    if (!isRecord(value)) {
      throw errorAt({ file: data.name, line }, `${quote(cellOf(value))} is not a job. Each must be a JSON object.`);
    }
    if ("documentation_url" in value && "message" in value) {
      const message = `this is GitHub's error reply: ${quote(cellOf(value.message))}. Remove it, and export what is missing.`;
      throw errorAt({ file: data.name, line }, message);
    }
    const delivered = value.workflow_job ?? value.workflow_run;
    const job = isRecord(delivered) ? { repository: value.repository, ...delivered } : value;
    pages.noteRecord(job);
    jobs.add(Object.keys(job), Object.values(job), line);
  };
  await readJsonValues(data, JOB_FORMAT, (value, { hadList, line }) => {
    if (!hadList) add(value, line);
    else if (isRecord(value)) pages.notePage(value);
  });
}

/** The list in a page of a reply, or in an object that holds nothing else. */
function listIn(record: Record<string, unknown>): unknown[] | null {
  const [only, second] = Object.values(record);
  const list = record.jobs ?? record.workflow_runs ?? (second === undefined ? only : null);
  return Array.isArray(list) ? list : null;
}
