import type { JobFile } from "../input/data/job-file.js";
import type { SeriesTable } from "../input/data/series-table.js";
import type { ManifestFile } from "../input/manifests/objects.js";
import { Diagnostics, Place } from "../input/place.js";
import type { Override, Reading, Sources } from "../input/sources.js";
import { InputError } from "../model/diagnostics.js";
import { compose, shapesManifests, writtenScenario } from "./compose.js";
import { jobFileUses, seriesFileUses } from "./data-files.js";
import { readLayers } from "./layers.js";
import { manifestEntries } from "./manifests/entries.js";
import { overrideValue } from "./overrides.js";

async function readOnce<Value>(
  readings: Map<string, Reading<Value>>,
  key: string,
  read: () => Promise<Value>,
): Promise<void> {
  if (readings.has(key)) return;
  try {
    readings.set(key, { value: await read() });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    readings.set(key, { errors: error.diagnostics });
  }
}

function mayNameFiles({ path, value }: Override): boolean {
  return /\.(file|columns|timezone|dateOrder|decimal)(\.|$)/.test(path) || /\bfile\b/.test(value);
}

/** The lists of overrides that may later be resolved: none, and those up to each one that matters, and all. */
function stages(overrides: readonly Override[], matters: (override: Override) => boolean): Override[][] {
  const relevant = overrides.filter(matters);
  return Array.from({ length: relevant.length + 1 }, (_, length) => relevant.slice(0, length));
}

/**
 * Reads a scenario and every file that it names, with or without the overrides. It applies none of them: give them to
 * `resolve` too. Only the scenario's own files can make it throw `InputError`; other faults wait for `resolve`.
 * `text` stands in for the file's content.
 */
export async function load(file: string, overrides: readonly Override[] = [], text?: string): Promise<Sources> {
  const bases = overrides.findLast(({ path }) => path === "extends");
  const sources = {
    file,
    layers: await readLayers(file, bases && overrideValue(bases), text),
    manifests: new Map<string, Reading<readonly ManifestFile[]>>(),
    seriesFiles: new Map<string, Reading<SeriesTable>>(),
    jobFiles: new Map<string, Reading<JobFile>>(),
  };
  // Each reader is imported when a file needs it: it brings a parser that other scenarios should not wait for.
  const manifestStages = stages(overrides, shapesManifests);
  for (const stage of manifestStages) {
    for (const { pattern } of manifestEntries(Place.of(writtenScenario(sources, stage), new Diagnostics()))) {
      // Standard input may never end, so it is read only if no override takes it away.
      if (pattern === null || (pattern === "-" && stage !== manifestStages.at(-1))) continue;
      const { readManifests } = await import("./manifests/read.js");
      await readOnce(sources.manifests, pattern, () => readManifests(pattern, file));
    }
  }
  for (const stage of stages(overrides, (override) => shapesManifests(override) || mayNameFiles(override))) {
    const { root } = compose(sources, stage);
    for (const use of seriesFileUses(root)) {
      const { readSeriesFile } = await import("../input/data/series-file.js");
      await readOnce(sources.seriesFiles, use.file, () => readSeriesFile(use.file));
    }
    for (const use of jobFileUses(root)) {
      const { readJobFile } = await import("../input/data/job-file.js");
      await readOnce(sources.jobFiles, use.key, () => readJobFile(use.file, use.input));
    }
  }
  return sources;
}
