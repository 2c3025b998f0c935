import { expect, it } from "vitest";
import { runCli } from "../support/cli.js";

const FIXTURE = "test/compatibility/fixtures/snapshot-1";

it("opens a scenario and a snapshot of version 1, and finds that they agree", async () => {
  const { stdout } = await runCli(["test", FIXTURE, "--format", "json"]);
  expect(JSON.parse(stdout).scenarios).toMatchObject([{ status: "passed", snapshot: { status: "matched" } }]);
});

it("still notices a change against that snapshot", async () => {
  const { stdout } = await runCli([
    "test",
    FIXTURE,
    "--format",
    "json",
    "--set",
    "workloads.shop/web.hpa.maxReplicas=5",
  ]);
  expect(JSON.parse(stdout).scenarios[0].snapshot.divergence).toMatchObject({
    at: 300,
    snapshot: [{ from: 3, to: 6 }],
  });
});
