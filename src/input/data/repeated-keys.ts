import { isScalar, visit, type YAMLMap } from "yaml";
import type { Diagnostic } from "../../model/diagnostics.js";
import { errorAt, quote } from "./file-error.js";
import { parseWithPositions, type ItemSource } from "./locate.js";

interface Repeat {
  key: string;
  offset: number;
  differs: boolean;
}

function repeatsIn({ items }: YAMLMap): Repeat[] {
  const earlier = new Map<string, unknown>();
  return items.flatMap(({ key: written, value }) => {
    if (!isScalar(written)) return [];
    const key = String(written.value);
    const [isRepeat, before] = [earlier.has(key), earlier.get(key)];
    earlier.set(key, value);
    if (!isRepeat) return [];
    return { key, offset: written.range?.[0] ?? 0, differs: JSON.stringify(before) !== JSON.stringify(value) };
  });
}

/** kubectl takes the last value of a repeated key. That is a warning where it differs, and an error where an object is lost. */
export function overriddenKeys(source: ItemSource): Diagnostic[] {
  const parsed = parseWithPositions(source);
  if (!parsed)
    throw errorAt(
      { file: source.file, line: source.line },
      "a key is repeated in this document. Remove one, or put --- between two objects.",
    );
  const warnings: Diagnostic[] = [];
  visit(parsed.document, {
    Map(_, map) {
      const repeats = repeatsIn(map);
      const [first] = repeats;
      const overridden = repeats.filter(({ differs }) => differs);
      if (first && overridden.length > 0 && repeats.some(({ key }) => key === "kind")) {
        const message = "this key is repeated. Remove one, or put --- between two objects.";
        throw errorAt(parsed.positionAt(first.offset), message);
      }
      for (const { key, offset } of overridden) {
        const message = `the key ${quote(key)} is repeated. Its last value counts, as with kubectl. Keep one.`;
        warnings.push({ position: parsed.positionAt(offset), message });
      }
    },
  });
  return warnings;
}
