import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parseSnapshot } from "../../src/analysis/snapshots/format.js";
import { findMismatch } from "../../src/analysis/snapshots/mismatch.js";
import { runCli } from "../support/cli.js";

const FIXTURE = "test/compatibility/fixtures/snapshot-1";

it("opens a scenario and a snapshot of version 1, and finds that they agree", async () => {
  const { stdout } = await runCli(["test", FIXTURE, "--format", "json"]);
  expect(JSON.parse(stdout).scenarios).toMatchObject([{ status: "passed", snapshot: { status: "matched" } }]);
});

it("opens the Karpenter, KEDA and workload scenarios of release 1.1, and finds that their snapshots agree", async () => {
  const { stdout } = await runCli(["test", "test/compatibility/fixtures/snapshot-1.1", "--format", "json"]);
  expect(JSON.parse(stdout).scenarios).toMatchObject(
    Array(3).fill({ status: "passed", snapshot: { status: "matched" } }),
  );
});

it("still notices a change against the snapshot of version 1", async () => {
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

it.each([
  ["summary.laterFigure", false],
  ["summary.workloads.shop/web.laterFigure", false],
  ["summary.laterScope.jobs.waitP95", false],
  ["summary.workloads.another.podHours", true],
])("takes the added figure %s for a change: %s", (name, isChange) => {
  const snapshot = parseSnapshot(readFileSync(`${FIXTURE}/__snapshots__/shop.snap`, "utf8"), "shop.snap");
  const figures = [...snapshot.figures, { name, unit: "count", value: 1 }];
  expect(findMismatch(snapshot, snapshot.decisions, figures) !== null).toBe(isChange);
});
