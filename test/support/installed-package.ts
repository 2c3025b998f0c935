import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const PROJECT_ROOT = resolve(import.meta.dirname, "../..");

function npm(folder: string, ...args: string[]) {
  return execFileSync("npm", args, { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** Installs the package, as `npm pack` makes it, in a new project outside the checkout. Call `remove` afterwards. */
export function installPackage() {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "user-project", private: true, type: "module" }));
  // `npm test` has built dist/ already, and building it again would pull it from under the other tests.
  const packed = npm(PROJECT_ROOT, "pack", "--ignore-scripts", "--silent", "--pack-destination", folder);
  const tarball = join(folder, packed.trim().split("\n").at(-1)!);
  npm(folder, "install", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  return {
    folder,
    /** The installed `simulate`. */
    bin: join(folder, "node_modules/.bin/simulate"),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
