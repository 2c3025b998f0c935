// npm runs this when a checkout is packed, or installed from a path or a git URL. It does not always install the
// build's own tools first.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  // The flags undo what the outer install passes down. Standard output is left to `npm pack`'s file name.
  const flags = "--global=false --prefix=. --include=dev --dry-run=false --ignore-scripts --no-audit --no-fund";
  execSync(`npm install ${flags}`, { stdio: ["ignore", 2, 2] });
}
process.argv.push("--package");
await import("./build.js");
