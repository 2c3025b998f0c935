import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const BUNDLE = new URL("../dist/cli.cjs", import.meta.url);
// V8 checks only its own version, and bytecode from another platform could crash it.
export const CODE_CACHE = new URL(
  `../dist/cli-${process.version}-${process.platform}-${process.arch}.cache`,
  import.meta.url,
);

/**
 * Loads the command line's bundle with the bytecode that the build saved, since compiling it would take longer than a
 * small run. Any other Node than the one that built it compiles as usual.
 */
export function loadCli() {
  const cachedData = existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined;
  const source = `(function (module, require, bundleUrl) {${readFileSync(BUNDLE, "utf8")}\n})`;
  const script = new Script(source, { filename: fileURLToPath(BUNDLE), cachedData });
  const module = {};
  script.runInThisContext()(module, createRequire(BUNDLE), BUNDLE.href);
  return { main: module.exports.main, script };
}
