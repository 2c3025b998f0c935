import { stat } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { errorAt } from "../data/file-error.js";

/** The files that a name stands for, in a fixed order. A folder gives all the YAML and JSON files below it. */
export async function manifestFiles(pattern: string): Promise<string[]> {
  const found = pattern === "-" ? null : await stat(pattern).catch(() => null);
  if (found?.isDirectory()) {
    const files = await glob("**/*.{yaml,yml,json}", {
      cwd: pattern,
      ignore: ["**/node_modules/**"],
      caseSensitiveMatch: false,
    });
    if (files.length === 0) throw errorAt({ file: pattern }, "this folder holds no .yaml, .yml or .json file.");
    return files.sort().map((file) => join(pattern, file));
  }
  if (found || !isDynamicPattern(pattern)) return [pattern];
  const files = await glob(pattern, { absolute: isAbsolute(pattern), expandDirectories: false });
  if (files.length === 0) throw errorAt({ file: pattern }, "no file matches this pattern.");
  return files.sort();
}
