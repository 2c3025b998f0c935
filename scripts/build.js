// Bundles the command line, the library, the sweep worker and the report's browser code into dist/.
import { existsSync } from "node:fs";
import { build } from "esbuild";

const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file)));

await Promise.all([
  build({
    entryPoints: present({ cli: "src/cli/main.ts", index: "src/index.ts", worker: "src/experiments/worker.ts" }),
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    external: ["piscina"],
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module";const require=requireFrom(import.meta.url);',
    },
    logLevel: "warning",
  }),
  build({
    entryPoints: present({ report: "src/output/report/browser/main.ts" }),
    outdir: "dist",
    bundle: true,
    minify: true,
    target: "es2022",
    logLevel: "warning",
  }),
]);
