import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, ROOT, runCli } from "../support/cli.js";

function blocksOf(page, language) {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, block]) => block);
}

/** A plain `simulate test` plays every scenario, which has a test of its own. */
const COMMAND_LINES = blocksOf("commands.md", "sh")
  .flatMap((block) => block.trim().split("\n"))
  .filter((line) => line !== "simulate test");

it.each(COMMAND_LINES)("runs as docs/commands.md writes it: %s", async (line) => {
  const cwd = folderWith({});
  cpSync(join(ROOT, "scenarios"), join(cwd, "scenarios"), { recursive: true });
  const { status, stdout, stderr } = await runCli(line.replaceAll("'", "").split(" ").slice(1), { cwd });
  expect(status, stderr).toBe(0);
  expect(stdout).not.toBe("");
});

it("meets the expectations and the observation that docs/ci.md shows", async () => {
  const [expectations, observed] = blocksOf("ci.md", "yaml");
  const cwd = folderWith({
    "s.yaml": `extends: ${join(ROOT, "scenarios/lunch-rush.yaml")}\n${expectations}${observed}`,
  });
  const { status, stdout } = await runCli(["s.yaml", "--quiet"], { cwd });
  expect(status, stdout).toBe(0);
  expect(stdout).toContain("9 of 9 met");
});
