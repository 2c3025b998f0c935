import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { realPath } from "../../input/data/files-read.js";
import { type Diagnostic, InputError } from "../../model/diagnostics.js";
import { SNAPSHOT_EXTENSION, SNAPSHOT_FOLDER, snapshotFileOf } from "../snapshots/location.js";
import { type FileKind, fileKindOf } from "./file-kind.js";
import type { TestRequest } from "./test-scenario.js";

const SCENARIO_FILE = /\.(ya?ml|json)$/;

export type Candidate = TestRequest & Pick<FileKind, "name" | "looksQuick">;

export interface Suite {
  candidates: Candidate[];
  /** Manifests and data that lie in the folders. */
  others: string[];
  /** Snapshots that have no scenario. */
  orphans: string[];
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Hidden entries are skipped. A glob would also skip a broken link and a folder that it cannot list, which must fail. */
function filesIn(folder: string, seen = new Set<string>()): string[] {
  if (seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [folder];
  }
  const paths = names
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .map((name) => join(folder, name));
  return paths.flatMap((path) => (isFolder(path) ? filesIn(path, seen) : path));
}

function mayBeScenario(folder: string, file: string): boolean {
  const isSetAside = relative(folder, file)
    .split(sep)
    .some((name) => name.startsWith("_"));
  return !isSetAside && (SCENARIO_FILE.test(file) || isFolder(file) || (!existsSync(file) && extname(file) === ""));
}

function isSnapshot(file: string): boolean {
  return basename(dirname(file)) === SNAPSHOT_FOLDER && file.endsWith(SNAPSHOT_EXTENSION);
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
  const listed = new Map(paths.filter(isFolder).map((folder) => [folder, filesIn(folder).sort()]));
  const found = paths.flatMap((path) => listed.get(path)?.filter((file) => mayBeScenario(path, file)) ?? path);
  const kinds: (FileKind & { file: string })[] = [];
  for (const file of distinct(found)) kinds.push({ file, ...(await fileKindOf(file)) });

  const extended = new Set(kinds.flatMap(({ bases }) => bases));
  const snapshotsOfScenarios = new Set(
    kinds.filter(({ isScenario }) => isScenario).map(({ file }) => snapshotFileOf(file)),
  );
  const candidates: Candidate[] = [];
  const others: string[] = [];
  for (const { file, isScenario, name, looksQuick } of kinds) {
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
  const stored = [...listed.values()].flat().filter(isSnapshot);
  return { candidates, others, orphans: distinct(stored).filter((file) => !owned.has(resolve(file))) };
}
