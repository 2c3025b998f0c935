// Builds dist/: the command line, the library with its types, the worker, the report's browser code and the schema.
// The schema and the types take most of the time, so they are made only with --package.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./licence-notices.js";

const STAMP = "dist/.sources";

function hashOfSources() {
  const inFolders = ["bin", "src", "scripts"].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /\.\w+$/.test(name))
      .map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of [...inFolders.sort(), "package.json", "package-lock.json"].filter(existsSync)) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

async function bundle() {
  const common = { outdir: "dist", bundle: true, metafile: true, logLevel: "warning" };
  const forNode = { ...common, platform: "node", target: "node20", format: "esm", minifySyntax: true };
  const results = await Promise.all([
    // The command line and its worker carry their libraries, since loading those file by file outlasts a small run.
    build({
      ...forNode,
      entryPoints: { cli: "src/cli/main.ts", worker: "src/experiments/worker.ts" },
      external: ["piscina"],
      splitting: true,
      minifyWhitespace: true,
      lineLimit: 200,
      // Bundled CommonJS packages call require() for Node's own modules.
      banner: {
        js: 'import{createRequire as requireFrom}from"node:module";const require=requireFrom(import.meta.url);',
      },
    }),
    build({ ...forNode, entryPoints: { index: "src/index.ts" }, packages: "external" }),
    build({ ...common, entryPoints: { report: "src/output/report/browser/main.ts" }, minify: true, target: "es2022" }),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

function run(script, ...args) {
  return execFileSync(process.execPath, [script, ...args], { stdio: ["ignore", "pipe", "inherit"] });
}

// npx runs `prepare` again whenever the command is used inside a checkout.
const sources = hashOfSources();
if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sources) {
  rmSync("dist", { recursive: true, force: true });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices(await bundle()));

  if (process.argv.includes("--package")) {
    writeFileSync("dist/scenario.schema.json", run("bin/simulate.js", "schema"));
    run(createRequire(import.meta.url).resolve("typescript/bin/tsc"), "--project", "tsconfig.types.json");
    // Each controller's model adds to the public types, which the compiler sees only if they import it.
    for (const name of readdirSync("src/controllers").filter((entry) => !entry.endsWith(".ts")))
      appendFileSync("dist/types/index.d.ts", `import "./controllers/${name}/model/index.js";\n`);
    writeFileSync(STAMP, sources);
  }
}
