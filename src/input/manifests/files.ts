import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { errorAt } from "../data/file-error.js";

function entryAt(path: string): Promise<Stats | null> {
  return stat(path).catch(() => null);
}

/** The longest start of a pattern that is a folder. Brackets in its name, as in `shop (copy)`, are only text. */
async function baseOf(pattern: string): Promise<string> {
  const folder = dirname(pattern);
  return folder === pattern || (await entryAt(folder))?.isDirectory() ? folder : baseOf(folder);
}

/** The files that a name stands for, in a fixed order. A folder gives all the YAML and JSON files below it. */
export async function manifestFiles(pattern: string): Promise<string[]> {
  const found = pattern === "-" ? null : await entryAt(pattern);
  if (found?.isDirectory()) {
    const files = await glob("**/*.{yaml,yml,json}", {
      cwd: pattern,
      ignore: ["**/node_modules/**"],
      caseSensitiveMatch: false,
    });
    if (files.length === 0) throw errorAt({ file: pattern }, "this folder holds no .yaml, .yml or .json file.");
    return files.sort().map((file) => join(pattern, file));
  }
  if (found || pattern === "-") return [pattern];
  const base = await baseOf(pattern);
  const rest = relative(base, pattern).replaceAll(sep, "/");
  if (!isDynamicPattern(rest)) return [pattern];
  const files = await glob(rest, { cwd: base, expandDirectories: false });
  if (files.length === 0) throw errorAt({ file: pattern }, "no file matches this pattern.");
  return files.sort().map((file) => join(base, file));
}
