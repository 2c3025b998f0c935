import { dirname, isAbsolute, join } from "node:path";
import type { Diagnostic } from "../model/diagnostics.js";
import type { JobFile } from "./data/job-file.js";
import type { SeriesTable } from "./data/series-table.js";
import type { ManifestFile } from "./manifests/objects.js";
import type { Place } from "./place.js";
import type { MapTree, Tree } from "./tree/tree.js";

/** One change to a scenario, as `--set` makes it. */
export interface Override {
  path: string;
  /** YAML text. */
  value: string;
  /** What messages call its origin. Default: `--set`. */
  flag?: string;
}

/** A file that cannot be read is an error only if the scenario, as it is finally resolved, needs it. */
export type Reading<Value> = { value: Value } | { errors: readonly Diagnostic[] };

/** All that was read for a scenario. Plain data, which can be sent to a worker. Its fields are not a public interface. */
export interface Sources {
  file: string;
  /** The files that it extends, lowest first, and then itself. */
  layers: readonly MapTree[];
  /** By the file, folder or glob that names them. */
  manifests: ReadonlyMap<string, Reading<readonly ManifestFile[]>>;
  seriesFiles: ReadonlyMap<string, Reading<SeriesTable>>;
  jobFiles: ReadonlyMap<string, Reading<JobFile>>;
}

/** A file's name is relative to the file in which `holder` is written; on the command line, to the working directory. */
export function fileNamed(name: string, holder: Tree): string {
  return name === "-" || isAbsolute(name) ? name : join(dirname(holder.at.file), name);
}

/** An error about a whole file is put at the line that names the file. */
export function anchored(errors: readonly Diagnostic[], place: Place): Diagnostic[] {
  return errors.map(({ position, message }) =>
    position?.line === undefined
      ? { position: place.position, message: position ? `${position.file}: ${message}` : message }
      : { position, message },
  );
}

export function readingAt<Value>(reading: Reading<Value> | undefined, place: Place): Value | undefined {
  if (!reading) place.error("this file has not been read. Give an override that names a file to load() too.");
  else if ("errors" in reading) place.diagnostics.add(anchored(reading.errors, place));
  else return reading.value;
  return undefined;
}
