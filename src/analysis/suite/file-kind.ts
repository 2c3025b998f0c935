import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { loadAll } from "js-yaml";
import { readText } from "../../input/data/chunks.js";
import { POD_OWNER_LISTS } from "../../input/tree/layout.js";
import { HOUR_MS, parseDuration } from "../../model/duration.js";
import { LIMITS } from "../../model/limits.js";

/** Only a scenario has one of the first; any of the second marks one too, unless the file is plainly data. */
const CHECKING_KEYS = ["expect", "observed"];
const DESCRIBING_KEYS = ["duration", "manifests", "nodeGroups", "nodePools", ...POD_OWNER_LISTS];
/** Of a Kubernetes object, or of what `--format json` prints for a run. */
const DATA_KEYS = ["apiVersion", "kind", "decisions"];
const QUICK = { characters: 20_000, durationMs: 6 * HOUR_MS };

/** What a file's top level tells, without reading what it refers to. */
export interface FileKind {
  isScenario: boolean;
  name: string | null;
  /** The absolute paths of the files that it extends. */
  bases: string[];
  looksQuick: boolean;
}

function hasAny(keys: readonly string[], wanted: readonly string[]): boolean {
  return wanted.some((key) => keys.includes(key));
}

function isData(keys: readonly string[]): boolean {
  return hasAny(keys, DATA_KEYS) && !hasAny(keys, [...CHECKING_KEYS, "extends"]);
}

function isScenario(keys: readonly string[]): boolean {
  return hasAny(keys, [...CHECKING_KEYS, ...DESCRIBING_KEYS]) && !isData(keys);
}

/** Null if the text cannot be parsed. */
function topLevelOf(text: string): Map<string, unknown> | null {
  try {
    const document = loadAll(text, null, { json: true }).find((value) => value !== null);
    return new Map(typeof document === "object" && !Array.isArray(document) ? Object.entries(document) : []);
  } catch {
    return null;
  }
}

function keysIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, key = ""]) => key);
}

/** A broken scenario must fail, not vanish, so a broken file counts as one unless it is plainly a template or JSON data. */
function mayBeBrokenScenario(file: string, text: string, writtenKeys: readonly string[]): boolean {
  if (file.endsWith(".json")) return hasAny(keysIn(text, /"(\w+)"\s*:/g), [...CHECKING_KEYS, "workloads", "manifests"]);
  return isScenario(writtenKeys) || writtenKeys.includes("extends") || !text.includes("{{");
}

/** Many tools' JSON settings have `extends` too, so there it counts only if it leads to YAML or to a scenario. */
async function extendsScenario(file: string, bases: readonly string[], visited: readonly string[]): Promise<boolean> {
  if (!file.endsWith(".json") || bases.some((base) => /\.ya?ml$/.test(base))) return true;
  for (const base of bases.filter((each) => each.endsWith(".json") && existsSync(each) && !visited.includes(each))) {
    if ((await fileKindOf(base, [...visited, base])).isScenario) return true;
  }
  return false;
}

/** `visited` are the bases on the way here, which may form a cycle. */
export async function fileKindOf(file: string, visited: readonly string[] = []): Promise<FileKind> {
  const unread = { isScenario: false, name: null, bases: [], looksQuick: true };
  const text = await readText(file).catch(() => null);
  if (text === null)
    return { ...unread, isScenario: ((await stat(file).catch(() => null))?.size ?? 0) <= LIMITS.documentBytes };
  const writtenKeys = keysIn(text, /^["']?(\w+)["']?\s*:/gm);
  // Spares parsing a large dump.
  if (isData(writtenKeys)) return unread;
  const fields = topLevelOf(text);
  if (!fields) return { ...unread, isScenario: mayBeBrokenScenario(file, text, writtenKeys) };
  const name = fields.get("name");
  const bases = [fields.get("extends")]
    .flat()
    .flatMap((base) => (typeof base === "string" ? resolve(dirname(file), base) : []));
  const duration = fields.get("duration");
  const durationMs = (typeof duration === "string" ? parseDuration(duration) : null) ?? Infinity;
  return {
    isScenario:
      isScenario([...fields.keys()]) || (fields.has("extends") && (await extendsScenario(file, bases, visited))),
    name: typeof name === "string" ? name : null,
    bases,
    looksQuick: text.length <= QUICK.characters && durationMs <= QUICK.durationMs,
  };
}
