import { isRecord } from "../../engine/collections.js";
import type { Place } from "../../input/place.js";
import { manifestFile } from "../schema/scenario.js";
import { mismatch } from "../../input/schema/values.js";
import { fileNamed } from "../../input/sources.js";
import { child, textAt, toPlain } from "../../input/tree/tree.js";

export interface ManifestEntry {
  place: Place;
  /** A file, a folder, a glob or `-`; null for an object that is written inline. */
  pattern: string | null;
  /** For objects that state none. */
  namespace: string;
}

function entryAt(place: Place): ManifestEntry[] {
  const { tree } = place;
  const name = textAt(tree);
  if (tree && name?.trim()) return [{ place, pattern: fileNamed(name, tree), namespace: "default" }];
  const value = tree && toPlain(tree);
  if (!tree || !isRecord(value)) {
    // YAML reads `- -` as a list in a list.
    if (Array.isArray(value) && value.length === 1 && value[0] === null)
      return [{ place, pattern: "-", namespace: "default" }];
    place.error(mismatch(value, 'a file, a folder, a glob, "-", { file, namespace } or a Kubernetes object'));
    return [];
  }
  if (["kind", "apiVersion", "metadata", "items"].some((key) => key in value))
    return [{ place, pattern: null, namespace: "default" }];
  const input = place.parse(manifestFile());
  if (!input) return [];
  return [
    { place, pattern: fileNamed(input.file, child(tree, "file") ?? tree), namespace: input.namespace ?? "default" },
  ];
}

export function manifestEntries(scenario: Place): ManifestEntry[] {
  return scenario.at("manifests").items().flatMap(entryAt);
}
