import { InputError, type Diagnostic } from "../../../model/diagnostics.js";
import { displayName } from "../../../input/data/chunks.js";
import { readDocuments } from "../../../input/data/documents.js";
import { manifestFiles } from "../../../input/manifests/files.js";
import { textIn } from "../../../input/manifests/plain.js";

export interface HpaObject {
  name: string;
  namespace: string;
  /** Whole and unchecked, its status included. */
  object: unknown;
}

async function hpasIn(file: string): Promise<HpaObject[]> {
  const hpas: HpaObject[] = [];
  for await (const { value: object } of readDocuments(file)) {
    if (textIn(object, "kind")?.toLowerCase() !== "horizontalpodautoscaler") continue;
    const namespace = textIn(object, "metadata", "namespace") ?? "default";
    hpas.push({ name: textIn(object, "metadata", "name") ?? "", namespace, object });
  }
  return hpas;
}

/** The HPAs in files, folders, globs or `-`. Throws an InputError with every unreadable file, or if there is no HPA. */
export async function readHpaObjects(patterns: readonly string[]): Promise<HpaObject[]> {
  const errors: Diagnostic[] = [];
  const noteError = (error: unknown): never[] => {
    if (!(error instanceof InputError)) throw error;
    errors.push(...error.diagnostics);
    return [];
  };
  const files: string[][] = [];
  for (const pattern of patterns) files.push(await manifestFiles(pattern).catch(noteError));
  const hpas: HpaObject[][] = [];
  for (const file of new Set(files.flat())) hpas.push(await hpasIn(file).catch(noteError));
  if (errors.length > 0) throw new InputError(errors);
  if (hpas.some((found) => found.length > 0)) return hpas.flat();
  const message = "no HorizontalPodAutoscaler here. Export some with: kubectl get hpa -A -o yaml";
  throw new InputError(patterns.map((pattern) => ({ position: { file: displayName(pattern) }, message })));
}
