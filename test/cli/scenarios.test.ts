import { expect, it } from "vitest";
import { runCli } from "../support/cli.js";

it("holds every example and incident to its expectations and its snapshot", async () => {
  const { status, stdout, stderr } = await runCli(["test", "--workers", "1"]);
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(/✓ scenarios\/lunch-rush.yaml +\d+ expectations/);
  expect(stdout.match(/✓ scenarios\/incidents\//g).length).toBeGreaterThanOrEqual(12);
  expect(stderr).not.toContain(".snap");
});
