import type { Place } from "../input/place.js";
import { jobSource, type JobSourceInput } from "../input/schema/jobs.js";
import { fileNamed } from "../input/sources.js";
import { SERIES_ROUTES } from "../input/tree/layout.js";
import { child, textAt } from "../input/tree/tree.js";

export interface FileUse {
  /** The series or the `jobs` entry. */
  place: Place;
  file: string;
}

export interface JobFileUse extends FileUse {
  input: JobSourceInput;
  /** A job file is read anew for each set of options. */
  key: string;
}

function fileUse(place: Place): FileUse[] {
  const name = child(place.tree, "file");
  const text = textAt(name);
  return name && text?.trim() ? [{ place, file: fileNamed(text, name) }] : [];
}

export function seriesFileUses(root: Place): FileUse[] {
  return SERIES_ROUTES.flatMap((route) => root.along(route)).flatMap(fileUse);
}

export function jobFileUses(root: Place): JobFileUse[] {
  return root
    .at("jobs")
    .items()
    .flatMap(fileUse)
    .flatMap((use) => {
      const input = use.place.parse(jobSource());
      if (!input) return [];
      return {
        ...use,
        input,
        key: JSON.stringify([use.file, input.columns, input.timezone, input.dateOrder, input.decimal]),
      };
    });
}
