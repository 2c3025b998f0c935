import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Release 1.0, which the budgets of time are stated against. */
const COMMIT = "6036371";

/** Builds that release from this repository's history, and returns the path of its command. */
export function buildRelease(parent) {
  const folder = join(parent, "release");
  const archive = join(parent, "release.tar");
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
  mkdirSync(folder);
  run(fileURLToPath(new URL("../..", import.meta.url)), "git", "archive", "--output", archive, COMMIT);
  run(folder, "tar", "-xf", archive);
  run(folder, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund");
  run(folder, process.execPath, "scripts/build.js");
  return join(folder, "bin/simulate.js");
}
