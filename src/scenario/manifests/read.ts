import { realpath } from "node:fs/promises";
import { InputError, type Diagnostic } from "../../model/diagnostics.js";
import { LIMITS } from "../../model/limits.js";
import { displayName } from "../../input/data/chunks.js";
import { readDocuments } from "../../input/data/documents.js";
import { errorAt } from "../../input/data/file-error.js";
import { manifestFiles } from "../../input/manifests/files.js";
import type { ManifestFile } from "../../input/manifests/objects.js";
import { Reducer } from "./reduce.js";

/** Beyond these, an object is located by its first line alone, and its text is let go. */
const MOST_OBJECTS_WITH_TEXT = 2000;

function identityOf(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}

async function readManifestFile(name: string): Promise<ManifestFile> {
  const file = displayName(name);
  const reducer = new Reducer(file, await identityOf(name));
  let [hasList, hasItems] = [false, false];
  for await (const { value, line, source, warnings } of readDocuments(name, () => (hasList = true))) {
    hasItems = true;
    const kept = reducer.file.objects.length;
    reducer.add(value, kept < MOST_OBJECTS_WITH_TEXT ? { file, source, path: [] } : { file, line });
    if (reducer.file.objects.length > kept) for (const warning of warnings) reducer.file.warnings.push(warning);
    if (kept > 2 * LIMITS.pods)
      throw errorAt({ file, line }, `this file holds far more than the limit of ${LIMITS.pods} pods.`);
  }
  // This is what kubectl prints for a kind that the cluster has none of.
  if (hasList && !hasItems) reducer.skip("empty List");
  return reducer.file;
}

/** Standard input can be read only once, though several scenarios of one command may name it. */
let standardInput: Promise<ManifestFile> | undefined;

/** Reads a file, a folder, a glob or `-`, keeping of each object only what bears on scaling. */
export async function readManifests(pattern: string, scenarioFile: string): Promise<ManifestFile[]> {
  const scenario = await identityOf(scenarioFile);
  const files: ManifestFile[] = [];
  const errors: Diagnostic[] = [];
  for (const name of await manifestFiles(pattern)) {
    if (name !== pattern && (await identityOf(name)) === scenario) continue;
    try {
      files.push(await (name === "-" ? (standardInput ??= readManifestFile(name)) : readManifestFile(name)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(...error.diagnostics);
    }
  }
  if (errors.length > 0) throw new InputError(errors);
  // Helm's own files have neither a name nor a body.
  const helmFiles = files.flatMap(({ objects }) => objects.filter(({ name, doubt }) => name === "" && doubt));
  const counts = files.map(({ objects, skipped }) => objects.length + skipped.size);
  if (counts.reduce((sum, count) => sum + count, 0) > helmFiles.length) return files;
  const [helmFile] = helmFiles;
  const fix = helmFile ? `It is a ${helmFile.kind}: ${helmFile.doubt}` : "Each one needs a kind, such as Deployment.";
  throw errorAt({ file: displayName(pattern) }, `this holds no Kubernetes object. ${fix}`);
}
