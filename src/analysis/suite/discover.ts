import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { type Diagnostic, InputError } from "../../model/diagnostics.js";
import { SNAPSHOT_EXTENSION, SNAPSHOT_FOLDER, snapshotFileOf } from "../snapshots/location.js";
import { type FileKind, fileKindOf } from "./file-kind.js";
import type { TestRequest } from "./test-scenario.js";

const SCENARIO_FILES = "**/*.{yaml,yml,json}";
const SNAPSHOT_FILES = `**/${SNAPSHOT_FOLDER}/*${SNAPSHOT_EXTENSION}`;

export type Candidate = TestRequest & Pick<FileKind, "name" | "looksQuick">;

export interface Suite {
  candidates: Candidate[];
  /** Manifests and data that lie in the folders. */
  others: string[];
  /** Snapshots that have no scenario. */
  orphans: string[];
}

function isFolder(path: string): boolean {
  return statSync(path).isDirectory();
}

/** In a fixed order. Hidden files and folders are skipped. */
async function filesIn(folder: string, pattern: string, ignore: readonly string[]): Promise<string[]> {
  const files = await glob(pattern, { cwd: folder, ignore: ["**/node_modules/**", ...ignore] });
  return files.sort().map((file) => join(folder, file));
}

/** Each file once, under the spelling that came last. */
function distinct(files: readonly string[]): string[] {
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}

function refuse(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length > 0) throw new InputError(diagnostics);
}

function missingPath(file: string): Diagnostic {
  const message =
    "no such file or folder, so no scenario was found. Name a scenario file, or a folder that holds some.";
  return { position: { file }, message };
}

/** `a.yaml` and `a.json` would overwrite each other's snapshot. */
function snapshotClashes(candidates: readonly Candidate[]): Diagnostic[] {
  const owners = new Map(candidates.map(({ file }) => [resolve(snapshotFileOf(file)), file]));
  return candidates.flatMap(({ file }) => {
    const owner = owners.get(resolve(snapshotFileOf(file)));
    return owner === file
      ? []
      : [{ position: { file }, message: `it would share a snapshot with ${owner}. Rename one.` }];
  });
}

/** A file that is named outright or has a snapshot is always a test. In a folder, one that starts with `_` never is. */
export async function discoverSuite(paths: readonly string[]): Promise<Suite> {
  refuse(paths.filter((path) => !existsSync(path)).map(missingPath));
  const named = new Set(paths.filter((path) => !isFolder(path)).map((file) => resolve(file)));
  const found = paths.map((path) => (isFolder(path) ? filesIn(path, SCENARIO_FILES, ["**/_*", "**/_*/**"]) : [path]));
  const glances: (FileKind & { file: string })[] = [];
  for (const file of distinct((await Promise.all(found)).flat())) glances.push({ file, ...(await fileKindOf(file)) });

  const extended = new Set(glances.flatMap(({ bases }) => bases));
  const snapshotsOfScenarios = new Set(
    glances.filter(({ isScenario }) => isScenario).map(({ file }) => snapshotFileOf(file)),
  );
  const candidates: Candidate[] = [];
  const others: string[] = [];
  for (const { file, isScenario, name, looksQuick } of glances) {
    // Data may share its name with a scenario, as `shop.json` beside `shop.yaml`.
    const ownsSnapshot =
      existsSync(snapshotFileOf(file)) && (isScenario || !snapshotsOfScenarios.has(snapshotFileOf(file)));
    const isTest = named.has(resolve(file)) || ownsSnapshot;
    if (isTest || isScenario)
      candidates.push({ file, name, looksQuick, isBase: !isTest && extended.has(resolve(file)) });
    else others.push(file);
  }
  refuse(snapshotClashes(candidates));

  const owned = new Set(candidates.map(({ file }) => resolve(snapshotFileOf(file))));
  const stored = await Promise.all(paths.filter(isFolder).map((folder) => filesIn(folder, SNAPSHOT_FILES, [])));
  return { candidates, others, orphans: distinct(stored.flat()).filter((file) => !owned.has(resolve(file))) };
}
