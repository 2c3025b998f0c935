// Installs the package by each route of docs/install.md, from a fresh clone of the last commit.
// Each route builds the package anew, which is too slow for `npm test`.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const manual = readFileSync(join(ROOT, "docs/install.md"), "utf8");
const [pack, ...routes] = manual.match(/(?<=^|\| `)p?npm (pack|install|add) [^`\n]+/gm);
const temporary = mkdtempSync(join(tmpdir(), "autoscale-sim-"));
after(() => rmSync(temporary, { recursive: true, force: true }));

/** An empty project beside a fresh clone. */
function newProject() {
  const parent = mkdtempSync(join(temporary, "route-"));
  const [project, clone, prefix] = ["project", "autoscale-sim", "global"].map((name) => join(parent, name));
  execFileSync("git", ["clone", "--quiet", ROOT, clone], { stdio: "pipe" });
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  const env = { ...process.env, npm_config_prefix: prefix, npm_config_prefer_offline: "true" };
  const run = (command) => execSync(command, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  return { project, clone, prefix, run };
}

let packed;
before(() => {
  packed = newProject();
  packed.run(pack);
});

test("the manual names seven routes", () => assert.equal(routes.length, 7));

for (const route of routes) {
  test(route, () => {
    const { project, clone, prefix, run } = newProject();
    const tarball = readdirSync(packed.project).find((name) => name.endsWith(".tgz"));
    copyFileSync(join(packed.project, tarball), join(project, tarball));
    run(route.replace("URL", pathToFileURL(clone).href).replace(/^pnpm/, "npx --yes pnpm@10"));

    const bin = route.includes("--global") ? join(prefix, "bin") : "node_modules/.bin";
    assert.match(run(`${bin}/simulate ${clone}/scenarios/lunch-rush.yaml`), /web +4 → 8/);
  });
}
