import { isRecord } from "../../../engine/collections.js";
import { errorAt, quote, quoteAll } from "../file-error.js";
import { readsAs } from "../series/choice.js";

/** The names of the fields of a file that is not in GitHub's form. A dot reaches into a JSON object. */
export interface JobColumns {
  at?: string;
  duration?: string;
  end?: string;
  runsOn?: string;
  repository?: string;
}

/** GitHub's names for each field, the best first, in lower case and without separators. */
const USUAL_NAMES = {
  at: ["createdat"],
  start: ["startedat", "runstartedat"],
  end: ["completedat", "updatedat"],
  duration: [],
  runsOn: ["labels", "runson"],
  repository: ["repository", "repo"],
  id: ["id", "databaseid", "jobid"],
  run: ["runid"],
  attempt: ["runattempt"],
  status: ["status"],
  conclusion: ["conclusion"],
  runner: ["runnername"],
  steps: ["steps"],
  url: ["url", "htmlurl", "runurl"],
} satisfies Record<string, string[]>;

export type JobField = keyof typeof USUAL_NAMES;

/** Where each field is, among the values of records that have the same names. */
export interface FieldMap {
  names: readonly string[];
  places: Map<string, { index: number; inner: string[] }>;
  /** A run has no end of its own, and its last update stands in. */
  isRun: boolean;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, "");
}

export function mapFields(names: readonly string[], columns: JobColumns): FieldMap {
  const plainNames = names.map(plain);
  const find = (name: string): number => {
    const exact = names.findIndex((each) => readsAs(each, name));
    return exact >= 0 ? exact : plainNames.indexOf(plain(name));
  };
  const places: FieldMap["places"] = new Map();
  for (const [field, usual] of Object.entries<string[]>(USUAL_NAMES)) {
    const index = usual.map(find).find((found) => found !== -1);
    if (index !== undefined) places.set(field, { index, inner: [] });
  }
  for (const [field, name] of Object.entries<string | undefined>({ ...columns })) {
    if (name === undefined) continue;
    const [outer = "", ...inner] = find(name) === -1 ? name.split(".") : [name];
    if (find(outer) === -1) places.delete(field);
    else places.set(field, { index: find(outer), inner });
  }
  const isRun = !columns.end && !columns.duration && plainNames[places.get("end")?.index ?? -1] === "updatedat";
  return { names, places, isRun };
}

export function fieldOf({ places }: FieldMap, values: readonly unknown[], field: JobField): unknown {
  const place = places.get(field);
  let value = place && values[place.index];
  for (const key of place?.inner ?? []) value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** Refuses a file in which no record has a field that is needed. */
export function checkFields(file: string, names: readonly string[], columns: JobColumns): void {
  const { places } = mapFields(names, columns);
  const refuse = (message: string): Error => errorAt({ file }, `${message} Its fields are ${quoteAll(names)}.`);
  for (const [field, name] of Object.entries<string | undefined>({ ...columns })) {
    if (name !== undefined && !places.has(field))
      throw refuse(`the file has no ${quote(name)}, which columns.${field} names.`);
  }
  if (!places.has("at") && !places.has("start")) {
    throw refuse("the file has no created_at or started_at. Say where the times are with columns: { at, duration }.");
  }
  if (!places.has("end") && !places.has("duration")) {
    const fix =
      "Export completed_at too (with gh run list: startedAt and updatedAt), or set columns.duration or columns.end.";
    throw refuse(`the file has no end times, so it does not say how long a job runs. ${fix}`);
  }
}
