import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as library from "../../src/index.js";
import { folderWith, ROOT, runCli } from "../support/cli.js";

const pageOf = (name) => readFileSync(join(ROOT, "docs", name), "utf8");
const blocksOf = (page, language) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
const LIBRARY_PAGE = pageOf("library.md");
const EXAMPLES = blocksOf(LIBRARY_PAGE, "js");

test.each(EXAMPLES)(
  "library example %# prints what its comments say, from the built package",
  (code) => {
    const cwd = folderWith({ "shop.yaml": blocksOf(LIBRARY_PAGE, "yaml")[0], "example.mjs": code });
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/autoscale-sim"), "junction");
    const printed = execFileSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8", env: { NO_COLOR: "1" } });
    expect(printed.trimEnd().split("\n")).toEqual([...code.matchAll(/; \/\/ (.*)/g)].map(([, line]) => line));
  },
  30_000,
);

test("the library exports exactly what its page describes", () => {
  const imported = EXAMPLES.flatMap((code) => /import \{ (.*) \}/.exec(code)![1].split(", "));
  expect(new Set(Object.keys(library))).toEqual(new Set([...imported, "MetricError"]));
});

test("the HPA page's scenario meets its expectations", async () => {
  const cwd = folderWith({ "web.yaml": blocksOf(pageOf("hpa.md"), "yaml")[0] });
  expect(await runCli(["web.yaml"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});
