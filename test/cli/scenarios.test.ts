import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, ROOT, runCli } from "../support/cli.js";

it("holds every example and incident to its expectations and its snapshot", async () => {
  const { status, stdout, stderr } = await runCli(["test", "--workers", "1"]);
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(/✓ scenarios\/lunch-rush.yaml +\d+ expectations/);
  expect(stdout.match(/✓ scenarios\/incidents\//g).length).toBeGreaterThanOrEqual(12);
  expect(stderr).not.toContain(".snap");
});

const SUGGESTED_COMMANDS = readdirSync(join(ROOT, "scenarios"))
  .filter((file) => file.endsWith(".yaml"))
  .flatMap((file) => readFileSync(join(ROOT, "scenarios", file), "utf8").match(/(?<=^# +simulate ).*/gm));

it.each(SUGGESTED_COMMANDS)("accepts what an example suggests: simulate %s", async (line) => {
  const cwd = folderWith({});
  cpSync(join(ROOT, "scenarios"), join(cwd, "scenarios"), { recursive: true });
  const { status, stderr } = await runCli(line.split(" "), { cwd });
  // Some of them break an expectation on purpose.
  expect([0, 1]).toContain(status);
  expect(stderr).not.toContain("warning");
});
